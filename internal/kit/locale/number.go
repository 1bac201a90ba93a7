package locale

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// numeric is the code of what Number returns. Its argument is the digits, as in "2640.00".
const numeric Code = "number"

// Number returns a message that each reader gets with their own separators. It has at least so many decimals.
func Number(value float64, decimals int) Message {
	digits := strconv.FormatFloat(withoutNoise(value), 'f', -1, 64)
	if decimalsOf(digits) < decimals {
		digits = strconv.FormatFloat(withoutNoise(value), 'f', decimals, 64)
	}
	return Message{code: numeric, args: []Message{Text(digits)}}
}

// Amount is a Number with its currency, as in "2,640.00 USD". The currency may be empty.
func Amount(value float64, currency string) Message {
	return Join(" ", Number(value, currencyDecimals(currency)), Text(currency))
}

// HasNumber reports whether the message, or one among its arguments, is a Number.
func (m Message) HasNumber() bool { return m.Has(numeric) }

// RoundAmount rounds to the smallest unit of a currency. A half goes away from zero, as in Odoo.
func RoundAmount(value float64, currency string) float64 {
	scale := math.Pow10(currencyDecimals(currency))
	return math.Round(withoutNoise(value*scale)) / scale
}

func currencyDecimals(code string) int {
	unit, err := currency.ParseISO(code)
	if err != nil {
		return 2
	}
	decimals, _ := currency.Standard.Rounding(unit)
	return decimals
}

// withoutNoise drops what binary fractions add to a decimal one, and the sign of a zero.
func withoutNoise(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64) // parses what was just formatted
	return value + 0
}

func decimalsOf(digits string) int {
	_, decimals, _ := strings.Cut(digits, ".")
	return len(decimals)
}

func formatNumber(reader language.Tag, digits string) string {
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return digits
	}
	return message.NewPrinter(reader).Sprint(number.Decimal(value, number.Scale(decimalsOf(digits))))
}

// Tag reads the code of one of Odoo's languages, such as "de_CH" or "sr@latin".
func Tag(lang string) language.Tag {
	lang, _, _ = strings.Cut(lang, "@")
	return language.Make(lang)
}
