// Package redact takes hidden values out of text that Odoo wrote, such as an error or an email. It does no I/O.
package redact

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/odoo"
)

const (
	// Mark stands in the place of a value.
	Mark = "[hidden]"
	// minLength keeps a hidden "A" or 7 from redacting half a message.
	minLength = 3
)

// numeral is a number with the separators of any language.
var numeral = regexp.MustCompile(`\d+(?:[ \x{a0}\x{2009}\x{202f}'’]\d{3}\b|[.,]\d+)*`)

// Values is a set of hidden values. The zero value is empty.
type Values struct {
	// names are those of linked records, and numbers holds the significant digits of each number.
	texts, names, numbers []string
}

// Add adds a field's value as Odoo sends it: a text, a number or a many2one.
func (v *Values) Add(value any) {
	switch value := value.(type) {
	case string:
		if len(value) >= minLength {
			v.texts = append(v.texts, value)
		}
	case float64:
		if value != 0 {
			v.numbers = append(v.numbers, significantDigits(strconv.FormatFloat(value, 'f', 2, 64)),
				significantDigits(strconv.FormatFloat(value, 'f', -1, 64)))
		}
	case []any:
		if name := odoo.LinkOf(value).Name; len(name) >= minLength {
			v.names = append(v.names, name)
		}
	}
}

// All redacts the texts, the names and the numbers in plain text, however a number is written.
func (v *Values) All(text string) string {
	text = replaceEach(text, slices.Concat(v.texts, v.names))
	return numeral.ReplaceAllStringFunc(text, func(number string) string {
		if len(number) >= minLength && slices.Contains(v.numbers, significantDigits(number)) {
			return Mark
		}
		return number
	})
}

// TextsInHTML redacts only the texts, both as they are and as HTML escapes them.
func (v *Values) TextsInHTML(markup string) string {
	var spellings []string
	for _, text := range v.texts {
		spellings = append(spellings, text, html.EscapeString(text))
	}
	return replaceEach(markup, spellings)
}

// significantDigits is what stays of a number however it is written: 1,250.50 and 1 250,5 both give 12505.
func significantDigits(number string) string {
	groups := strings.FieldsFunc(number, func(r rune) bool { return r < '0' || r > '9' })
	return strings.Trim(strings.Join(groups, ""), "0")
}

// replaceEach redacts the longest value first, since one may hold another.
func replaceEach(text string, values []string) string {
	for _, value := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.ReplaceAll(text, value, Mark)
	}
	return text
}
