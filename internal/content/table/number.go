package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"odoo-mcpd/internal/content/extract"
)

// DecimalSign stands between a number's whole part and its fraction.
type DecimalSign string

// The decimal signs.
const (
	Point DecimalSign = "point"
	Comma DecimalSign = "comma"
)

// DecimalSigns lists them.
var DecimalSigns = []DecimalSign{Point, Comma}

var (
	// notation has the digits of a number for each decimal sign. Groups have three digits or, in India, two.
	notation = map[DecimalSign]*regexp.Regexp{
		Point: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?([eE][+-]?\d+)?$`),
		Comma: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d*)?([eE][+-]?\d+)?$`),
	}
	plainDigits = map[DecimalSign]*strings.Replacer{
		Point: strings.NewReplacer(",", "", " ", "", "'", ""),
		Comma: strings.NewReplacer(".", "", " ", "", "'", "", ",", "."),
	}
	// decorated is a number with a sign, a currency or a percent sign around it.
	decorated = regexp.MustCompile(`^([+-]?) ?(` + unit + `)? ?([+-]?)([\d.,' ]*\d[.,]?(?:[eE][+-]?\d+)?) ?(` + unit +
		`|%)?(-?)$`)
	signSpellings = strings.NewReplacer("−", "-", "’", "'", ",-", "", ".-", "")
)

const unit = `[A-Z]{0,2}\p{Sc}|[A-Za-z]{3}|[Kk]r\.?|zł|Kč|Ft|Fr\.?`

// Number is the value of a cell, and the currency that stands beside it.
type Number struct {
	Value    float64
	Currency string
}

// ParseNumber reads a cell with a decimal sign, which does not matter to a workbook's own numbers.
func ParseNumber(cell Cell, sign DecimalSign) (_ Number, ok bool) {
	if cell.Kind == extract.NumberCell {
		value, err := strconv.ParseFloat(cell.Text, 64)
		return Number{Value: value}, err == nil
	}
	text := signSpellings.Replace(width.Narrow.String(cell.Text))
	if inner, opened := strings.CutPrefix(text, "("); opened && strings.HasSuffix(inner, ")") { // as accountants write
		text = "-" + strings.TrimSuffix(inner, ")")
	}
	parts := decorated.FindStringSubmatch(text)
	if parts == nil || cell.Kind != extract.TextCell {
		return Number{}, false
	}
	signs, digits, unit := parts[1]+parts[3]+parts[6], strings.TrimSpace(parts[4]), parts[2]+parts[5]
	value, err := strconv.ParseFloat(signs+plainDigits[sign].Replace(digits), 64)
	ok = err == nil && !math.IsInf(value, 0) && notation[sign].MatchString(digits) &&
		(parts[2] == "" || parts[5] == "") && isUnit(unit)
	return Number{value + 0, strings.TrimSuffix(unit, "%")}, ok
}

// isUnit tells a currency's code from other words of three letters, which may change what the number means.
func isUnit(unit string) bool {
	if len(unit) != 3 || strings.ContainsFunc(unit, func(r rune) bool { return r < 'A' || r > 'z' }) {
		return true
	}
	_, err := currency.ParseISO(unit)
	return err == nil && unit == strings.ToUpper(unit) || unit == "lei"
}

func isNumber(cell Cell) bool {
	_, withPoint := ParseNumber(cell, Point)
	_, withComma := ParseNumber(cell, Comma)
	return withPoint || withComma
}
