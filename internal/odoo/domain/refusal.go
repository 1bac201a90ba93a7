package domain

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
)

const (
	maxTextBytes    = 1 << 20
	maxDepth        = 32
	maxConditions   = 1000
	maxPathSegments = 8
	maxQuotedRunes  = 40
)

func invalid(format string, args ...any) error {
	return fault.New(fault.Invalid, format, args...)
}

func tooLong() error {
	return invalid("The text is longer than %d MiB. Split the work over several calls.", maxTextBytes>>20)
}

func tooDeep() error {
	return invalid("The nesting is more than %d levels deep. Write it flatter.", maxDepth)
}

// describe names a piece of input in a few words, however large it is.
func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		if utf8.RuneCountInString(value) > maxQuotedRunes {
			value = fmt.Sprintf("%.*s…", maxQuotedRunes, value)
		}
		return strconv.Quote(value)
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	default:
		return fmt.Sprint(value)
	}
}
