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
func describe(value any) locale.Message {
	switch value := value.(type) {
	case nil:
		return locale.Text("null")
	case string:
		if utf8.RuneCountInString(value) > maxQuotedRunes {
			value = fmt.Sprintf("%.*s…", maxQuotedRunes, value)
		}
		return locale.Text(strconv.Quote(value))
	case []any:
		return locale.New("domain.a_list")
	case map[string]any:
		return locale.New("domain.an_object")
	default:
		return locale.Text(fmt.Sprint(value))
	}
}
