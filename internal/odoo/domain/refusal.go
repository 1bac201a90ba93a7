package domain

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

const (
	maxTextBytes    = 1 << 20
	maxDepth        = 32
	maxConditions   = 1000
	maxPathSegments = 8
	maxQuotedRunes  = 40
)

func invalid(code locale.Code, args ...any) error {
	return fault.New(fault.Invalid, code, args...)
}

func tooLong() error {
	return invalid("domain.too_long", maxTextBytes>>20)
}

func tooDeep() error {
	return invalid("domain.too_deep", maxDepth)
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
