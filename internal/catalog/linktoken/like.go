package linktoken

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainWords has no wildcard, and nothing that a database which ignores accents could take for one of the Markers.
var plainWords = regexp.MustCompile(`^[a-zA-Z\d /.,:#'()-]+$|^[\pL\d ]+$`)

// StopsBeforeTokens reports whether a match of a LIKE pattern that starts outside a link cannot reach into its token.
func StopsBeforeTokens(pattern string) bool {
	lower := strings.ToLower(pattern)
	return plainWords.MatchString(pattern) &&
		!slices.ContainsFunc(Markers(), func(mark string) bool { return strings.Contains(lower, mark) })
}

// placeholder stands for a token while a text is matched. PostgreSQL stores no such character, and only % passes over
// it. With a word in its place, Odoo's match and ours together would tell whether the token shares that word's letters.
const placeholder = "\x00"

// LikeOutsideTokens compiles a pattern of SQL's LIKE into a test whose result does not depend on a text's tokens.
// With fold it ignores letter case, and accents too, as some databases do.
func LikeOutsideTokens(pattern string, fold bool) (func(text string) bool, error) {
	prepare := func(text string) string { return text }
	if fold {
		prepare = foldCaseAndAccents
	}
	var expression strings.Builder
	escaped := false
	for _, r := range prepare(pattern) {
		switch {
		case escaped || !strings.ContainsRune(`\%_`, r):
			expression.WriteString(regexp.QuoteMeta(string(r)))
		case r == '%':
			expression.WriteString(".*")
		case r == '_':
			expression.WriteString("[^" + placeholder + "]")
		}
		escaped = r == '\\' && !escaped
	}
	compiled, err := regexp.Compile("(?s)^" + expression.String() + "$")
	return func(text string) bool { return compiled.MatchString(prepare(replaceTokens(text, placeholder))) }, err
}

func foldCaseAndAccents(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text)))
}
