package suggest

import (
	"slices"
	"strings"
)

// Matches reports whether one of the texts holds the query, whatever the letter case.
func Matches(query string, texts ...string) bool {
	query = strings.ToLower(query)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), query) })
}
