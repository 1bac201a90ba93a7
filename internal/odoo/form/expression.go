package form

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/odoo/domain"
)

// maxExpressionBytes is several times the longest condition in Odoo's own forms.
const maxExpressionBytes = 2000

var (
	always domain.Node = domain.And{}
	never  domain.Node = domain.Or{}
	// unknown stands for what only the browser can work out, such as a call or a key of the context.
	unknown domain.Node = domain.Condition{}
)

const namePattern = `((?:parent\.)?[a-z_]\w*)`

var (
	bareName   = regexp.MustCompile(`^` + namePattern + `$`)
	comparison = regexp.MustCompile(`(?s)^` + namePattern + `\s*(==|!=|<=|>=|<|>|\bnot\s+in\b|\bin\b)(.+)$`)
	negation   = regexp.MustCompile(`(?s)^not\b(.+)$`)
	// token matches a text in quotes, a bracket or a word.
	token = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[][(){}]|[\w.]+`)
)

// parseExpression reads a condition as Odoo writes it from version 17: a Python expression over the record's fields.
func parseExpression(text string) domain.Node {
	text = strings.TrimSpace(text)
	if len(text) > maxExpressionBytes || len(splitAt(text, "if")) > 1 {
		return unknown
	}
	if parts := splitAt(text, "or"); len(parts) > 1 {
		return parseEach[domain.Or](parts)
	}
	if parts := splitAt(text, "and"); len(parts) > 1 {
		return parseEach[domain.And](parts)
	}
	if negated := negation.FindStringSubmatch(text); negated != nil {
		return domain.Not{Node: parseExpression(negated[1])}
	}
	return parseOperand(text)
}

func parseEach[J domain.And | domain.Or](parts []string) J {
	nodes := make(J, len(parts))
	for i, part := range parts {
		nodes[i] = parseExpression(part)
	}
	return nodes
}

func parseOperand(text string) domain.Node {
	if constant, err := domain.ParseLiteral(text); text == "" || err == nil && isEmpty(constant) {
		return never
	} else if err == nil {
		return always
	}
	if bareName.MatchString(text) {
		return domain.Condition{Path: text, Operator: domain.NotEqual, Value: false}
	}
	if parts := comparison.FindStringSubmatch(text); parts != nil {
		if value, err := domain.ParseLiteral(parts[3]); err == nil {
			operator := strings.Replace(strings.Join(strings.Fields(parts[2]), " "), "==", "=", 1)
			return domain.Condition{Path: parts[1], Operator: domain.Operator(operator), Value: value}
		}
	}
	if outer := outermost(text); text[0] == '(' && len(outer) == 2 && outer[1][0] == len(text)-1 {
		return parseExpression(text[1 : len(text)-1])
	}
	return unknown
}

// outermost finds the tokens that no bracket encloses.
func outermost(text string) (spans [][]int) {
	depth := 0
	for _, span := range token.FindAllStringIndex(text, -1) {
		if strings.ContainsRune(")]}", rune(text[span[0]])) {
			depth--
		}
		if depth == 0 {
			spans = append(spans, span)
		}
		if strings.ContainsRune("([{", rune(text[span[0]])) {
			depth++
		}
	}
	return spans
}

// splitAt cuts a text at a keyword, outside brackets and quotes.
func splitAt(text, keyword string) (parts []string) {
	start := 0
	for _, span := range outermost(text) {
		if text[span[0]:span[1]] == keyword {
			parts, start = append(parts, text[start:span[0]]), span[1]
		}
	}
	return append(parts, text[start:])
}

// parseModifier reads a condition as Odoo writes it up to version 16: a flag or a domain.
func parseModifier(value jsontext.Value) domain.Node {
	if value.Kind() != '[' {
		return parseExpression(string(value))
	}
	filter, err := domain.Parse(string(value))
	if err != nil || string(value) == "[]" {
		return unknown
	}
	return filter
}

func either(a, b domain.Node) domain.Node {
	switch {
	case evaluatesTo(a, nil, false):
		return b
	case evaluatesTo(b, nil, false):
		return a
	}
	return domain.Or{a, b}
}

// ofParent restates a record's condition for its lines.
func ofParent(condition domain.Node) domain.Node {
	restated, _ := domain.Rewrite(condition, func(leaf domain.Node) (domain.Node, error) { // fails only if this does
		own, ok := leaf.(domain.Condition)
		if !ok || own.Path == "" {
			return unknown, nil
		}
		own.Path = Parent + own.Path
		return own, nil
	})
	return restated
}
