package domain

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/locale"
)

var numberPattern = regexp.MustCompile(`^[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?$`)

// ParseLiteral reads one JSON or Python literal of at most 1 MiB and 32 levels. The result is nil, a bool,
// an int64, a float64, a string, a []any (from a list or a tuple) or a map[string]any. Nothing is evaluated.
func ParseLiteral(text string) (any, error) {
	if len(text) > maxTextBytes {
		return nil, tooLong()
	}
	return scanLiteral(text, maxDepth)
}

func scanLiteral(text string, levels int) (any, error) {
	s := &scanner{text: text, rest: text}
	value, err := s.value(levels)
	if err != nil {
		return nil, err
	}
	if s.skipSpace(); s.rest != "" {
		return nil, s.expected(locale.New("domain.end_of_text"))
	}
	return value, nil
}

// scanner consumes a literal from the left.
type scanner struct {
	text string
	rest string // the part of text not yet read
}

// value reads a literal that may open so many more levels of brackets.
func (s *scanner) value(levels int) (any, error) {
	switch {
	case s.accept("["):
		return s.list("]", levels-1)
	case s.accept("("):
		return s.list(")", levels-1)
	case s.accept("{"):
		return s.object(levels - 1)
	case s.atString():
		return s.quoted()
	default:
		return s.word()
	}
}

func (s *scanner) list(closer string, levels int) (any, error) {
	items := []any{}
	commas, err := s.sequence(closer, levels, func() error {
		item, err := s.value(levels)
		items = append(items, item)
		return err
	})
	if err != nil {
		return nil, err
	}
	if closer == ")" && len(items) == 1 && commas == 0 {
		return items[0], nil // in Python it is the comma that makes a tuple
	}
	return items, nil
}

func (s *scanner) object(levels int) (any, error) {
	members := map[string]any{}
	_, err := s.sequence("}", levels, func() error {
		if !s.atString() {
			return s.expected(locale.New("domain.a_key"))
		}
		key, err := s.quoted()
		if err != nil {
			return err
		}
		if !s.accept(":") {
			return s.expected(locale.Text(`":"`))
		}
		members[key], err = s.value(levels)
		return err
	})
	if err != nil {
		return nil, err
	}
	return members, nil
}

// sequence calls element for each comma-separated element up to closer.
func (s *scanner) sequence(closer string, levels int, element func() error) (commas int, err error) {
	if levels < 0 {
		return 0, tooDeep()
	}
	for ; !s.accept(closer); commas++ {
		if err := element(); err != nil {
			return 0, err
		}
		if s.accept(closer) {
			break
		}
		if !s.accept(",") {
			return 0, s.expected(locale.New("domain.comma_or", closer))
		}
	}
	return commas, nil
}

// word reads a number or a constant.
func (s *scanner) word() (any, error) {
	after := strings.TrimLeftFunc(s.rest, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.+-", r)
	})
	word := s.rest[:len(s.rest)-len(after)]
	var value any
	switch word {
	case "":
		return nil, s.expected(locale.New("domain.a_value"))
	case "null", "None":
	case "true", "True":
		value = true
	case "false", "False":
		value = false
	default:
		if !numberPattern.MatchString(word) {
			return nil, invalid("domain.not_a_literal", describe(word), s.position())
		}
		var err error
		if value, err = parseNumber(word); err != nil {
			return nil, invalid("domain.number_too_large", describe(word), s.position())
		}
	}
	s.rest = after
	return value, nil
}

func parseNumber(word string) (any, error) {
	if integer, err := strconv.ParseInt(word, 10, 64); err == nil {
		return integer, nil
	}
	return strconv.ParseFloat(word, 64)
}

func (s *scanner) skipSpace() {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
}

// accept consumes token if it comes next.
func (s *scanner) accept(token string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

// position counts from the start of the text, so it is for errors only.
func (s *scanner) position() int {
	return utf8.RuneCountInString(s.text[:len(s.text)-len(s.rest)]) + 1
}

func (s *scanner) expected(what locale.Message) error {
	found := locale.New("domain.text_ends")
	if s.rest != "" {
		found = locale.New("domain.found", describe(s.rest))
	}
	return invalid("domain.syntax", what, s.position(), found)
}
