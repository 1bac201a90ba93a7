package domain

import (
	"strings"
	"unicode"

	"odoo-mcpd/internal/kit/locale"
)

const (
	// maxBrackets leaves room for maxDepth sub-domains: each opens a list and a condition,
	// and the last may hold a list of values.
	maxBrackets = 2*maxDepth + 1
	// maxEncodings is how many times over a domain may have been written as text.
	maxEncodings = 3

	domainExample = `[["name", "ilike", "acme"], ["active", "=", true]]`
)

// Parse reads a domain in JSON or Python spelling. It forgives slips that leave the meaning clear,
// such as a bare condition, extra brackets, a code fence or a second encoding, and refuses the rest.
// Blank text, null and an empty list mean no filter: an empty [And].
//
// It takes at most 1 MiB of text, 32 levels of nesting, 1,000 conditions and 8 segments in a path.
func Parse(text string) (Node, error) {
	if len(text) > maxTextBytes {
		return nil, tooLong()
	}
	value, err := decode(text)
	if err != nil {
		return nil, err
	}
	if value == nil {
		return And{}, nil
	}
	return new(parser).domain(value, 1)
}

// decode reads text as a literal, and again while the result is text. Blank text is nil.
func decode(text string) (any, error) {
	for range maxEncodings {
		text = strings.TrimSpace(text)
		if text == "" {
			return nil, nil //nolint:nilnil // nil is the value of null
		}
		value, err := scanLiteral(trimCodeFence(text), maxBrackets)
		inner, isText := value.(string)
		if !isText {
			return value, err
		}
		text = inner
	}
	return nil, invalid("domain.text_in_text", domainExample)
}

// trimCodeFence takes off a Markdown code fence and the name of its language.
func trimCodeFence(text string) string {
	if !strings.HasPrefix(text, "`") || !strings.HasSuffix(text, "`") {
		return text
	}
	code := strings.Trim(text, "`")
	if rest := strings.TrimSpace(strings.TrimLeftFunc(code, unicode.IsLetter)); strings.IndexAny(rest, `[("'`) == 0 {
		return rest
	}
	return code
}

// parser builds the tree of one domain, its sub-domains included.
type parser struct {
	conditions int
	// anyName lets a condition start with any text, and not only with a field's name.
	anyName bool
}

// domain reads a whole domain or sub-domain, the only place where an empty list is not a mistake.
func (p *parser) domain(value any, depth int) (Node, error) {
	items, ok := value.([]any)
	if !ok {
		return nil, invalid("domain.not_a_list", describe(value), domainExample)
	}
	if isEmpty(items) || len(items) == 1 && isEmpty(items[0]) {
		return And{}, nil
	}
	if isCondition(items) {
		items = []any{items}
	}
	return p.group(items, depth)
}

func isEmpty(value any) bool {
	list, ok := value.([]any)
	return ok && len(list) == 0
}

// isCondition tells a condition from a group, which starts with a list or a connective.
func isCondition(items []any) bool {
	_, nested := items[0].([]any)
	return !nested && connective(items[0]) == ""
}

// group reads a list in prefix notation, whose terms must all hold.
func (p *parser) group(items []any, depth int) (Node, error) {
	list := &cursor{items: items}
	var terms []Node
	for !list.done() {
		// Odoo defines [A, "|", B, C] as A and (B or C). With a word, (A or B) and C is as likely meant.
		if next := list.peek(); len(terms) > 0 && connective(next) == prefixOr && next != prefixOr {
			return nil, invalid("domain.ambiguous_item", describe(next), list.taken+1, prefixAdvice(prefixOr))
		}
		term, err := p.term(list, depth)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return join[And](terms), nil
}

// term reads a condition, a group, or a connective with its operands.
func (p *parser) term(list *cursor, depth int) (Node, error) {
	if depth > maxDepth {
		return nil, tooDeep()
	}
	item := list.take()
	if prefix := connective(item); prefix != "" {
		return p.operation(prefix, list, depth+1)
	}
	items, ok := item.([]any)
	switch {
	case !ok:
		return nil, invalid("domain.bad_item", list.taken, describe(item), domainExample)
	case len(items) == 0:
		return nil, invalid("domain.empty_item", list.taken)
	case isCondition(items):
		return p.condition(items, depth)
	default:
		return p.group(items, depth+1)
	}
}

// operation reads the operands of the connective just taken.
func (p *parser) operation(prefix string, list *cursor, depth int) (Node, error) {
	position := list.taken
	missing := 2
	if prefix == prefixNot {
		missing = 1
	}
	var operands []Node
	for missing > 0 {
		if list.done() {
			return nil, invalid("domain.too_few_operands", prefix, position, prefixAdvice(prefix))
		}
		// A repeated "|" or "&" widens the junction; a long chain costs no depth.
		if prefix != prefixNot && connective(list.peek()) == prefix {
			list.take()
			missing++
			continue
		}
		operand, err := p.term(list, depth)
		if err != nil {
			return nil, err
		}
		operands = append(operands, operand)
		missing--
	}
	switch prefix {
	case prefixAnd:
		return join[And](operands), nil
	case prefixOr:
		return join[Or](operands), nil
	default:
		return negate(operands[0]), nil
	}
}

func prefixAdvice(prefix string) locale.Message {
	if prefix == prefixNot {
		return locale.New("domain.hint_not")
	}
	return locale.New("domain.hint_and_or", prefix)
}

// cursor walks the items of one list.
type cursor struct {
	items []any
	taken int
}

func (c *cursor) done() bool { return c.taken == len(c.items) }
func (c *cursor) peek() any  { return c.items[c.taken] }

func (c *cursor) take() any {
	c.taken++
	return c.items[c.taken-1]
}
