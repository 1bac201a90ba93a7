package redact

import (
	"regexp"
	"strings"
)

var (
	htmlTag       = regexp.MustCompile(`</?[a-zA-Z][^>]*>`)
	shownInTag    = regexp.MustCompile(`\b(?:href|src|alt|title)="[^"]*"`)
	spaceEntities = strings.NewReplacer("&nbsp;", "\u00a0", "&#160;", "\u00a0", "&#8239;", "\u202f")

	dottedDate = regexp.MustCompile(`^\d{1,4}\.\d{1,2}\.\d{1,4}$`)
	// Odoo ties a currency's symbol, which may be any word, to its amount with a no-break space.
	currencyBefore = regexp.MustCompile(`(?:(?:\p{Sc}|\b[A-Z]{3})[\s\x00]*|[^\s\x00]\x00*\x{a0}\x00*)[-−\x{feff}]*$`)
	currencyAfter  = regexp.MustCompile(`^(?:[\s\x00]*(?:\p{Sc}|[A-Z]{3}\b)|\x00*\x{a0}\x00*[^\s\x00])`)
)

// maxCurrencyGap is how many bytes of markup may lie between an amount and its currency.
const maxCurrencyGap = 200

// Amounts redacts whatever looks like an amount in some HTML: a number with a separator, or one beside a currency.
// It compares with no value, so it also finds a total that has since changed, and cannot confirm a caller's guess.
func Amounts(markup string) string {
	markup = htmlTag.ReplaceAllStringFunc(spaceEntities.Replace(markup), func(tag string) string {
		return shownInTag.ReplaceAllStringFunc(tag, func(attribute string) string {
			return replaceAmounts(attribute, attribute)
		})
	})
	text := htmlTag.ReplaceAllStringFunc(markup, func(tag string) string { return strings.Repeat("\x00", len(tag)) })
	return replaceAmounts(markup, text)
}

// replaceAmounts finds the amounts in text, which is the markup with zero bytes in place of its tags.
func replaceAmounts(markup, text string) string {
	var redacted strings.Builder
	done := 0
	for _, at := range numeral.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		number := text[start:end]
		before, after := text[max(0, start-maxCurrencyGap):start], text[end:min(len(text), end+maxCurrencyGap)]
		separated := strings.Trim(number, "0123456789") != "" && !dottedDate.MatchString(number)
		if separated || currencyBefore.MatchString(before) || currencyAfter.MatchString(after) {
			redacted.WriteString(markup[done:start] + Mark)
			done = end
		}
	}
	return redacted.String() + markup[done:]
}
