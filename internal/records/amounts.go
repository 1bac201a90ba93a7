package records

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

// currencyReach is how many bytes of markup may lie between an amount and its currency.
const currencyReach = 200

// blankAmounts blanks whatever has the form of an amount in some HTML: a number with a separator, or beside a currency.
// It looks at no value, so it finds a total that has since changed, and a guess learns nothing from it.
func blankAmounts(markup string) string {
	markup = htmlTag.ReplaceAllStringFunc(spaceEntities.Replace(markup), func(tag string) string {
		return shownInTag.ReplaceAllStringFunc(tag, func(attribute string) string {
			return blankAmountsOf(attribute, attribute)
		})
	})
	return blankAmountsOf(
		markup,
		htmlTag.ReplaceAllStringFunc(markup, func(tag string) string { return strings.Repeat("\x00", len(tag)) }),
	)
}

// blankAmountsOf finds the amounts in text, which is the markup with zero bytes in place of its tags.
func blankAmountsOf(markup, text string) string {
	var blanked strings.Builder
	done := 0
	for _, at := range numeral.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		number := text[start:end]
		before, after := text[max(0, start-currencyReach):start], text[end:min(len(text), end+currencyReach)]
		if !isDigits(number) && !dottedDate.MatchString(number) || currencyBefore.MatchString(before) ||
			currencyAfter.MatchString(after) {
			blanked.WriteString(markup[done:start] + hiddenMark)
			done = end
		}
	}
	return blanked.String() + markup[done:]
}
