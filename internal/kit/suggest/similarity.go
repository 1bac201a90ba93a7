package suggest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// similarity is the way in which two names resemble each other, strongest first.
type similarity int

const (
	sameLetters similarity = iota // recordId, record_id
	oneTypo                       // sales.order, sale.order
	wholeWords                    // customer_email, email
	fewTypos                      // quantaty_dne, quantity_done
	fragment                      // desc, description
	unrelated
)

const (
	maxTypos = 3
	// minPart keeps "id" from resembling every name that contains it.
	minPart = 3
)

// normalized is a name in lower case, in the forms that are compared.
type normalized struct {
	joined string // "saleorder"
	spaced string // " sale order ", so that a substring is a run of whole words
}

func normalize(name string) normalized {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r == '_' || r == '-' || r == '.' || unicode.IsSpace(r)
	})
	return normalized{joined: strings.Join(words, ""), spaced: " " + strings.Join(words, " ") + " "}
}

// compare returns how name resembles what was typed, and the edit distance between them.
func compare(typed, name normalized) (similarity, int) {
	edits := distance(typed.joined, name.joined)
	length := utf8.RuneCountInString(typed.joined)
	short, long := typed, name
	if len(short.joined) > len(long.joined) {
		short, long = long, short
	}
	longEnough := len(short.joined) >= minPart

	switch {
	case edits == 0:
		return sameLetters, edits
	case edits == 1 && length > 1:
		return oneTypo, edits
	case longEnough && strings.Contains(long.spaced, short.spaced):
		return wholeWords, edits
	case edits <= min(length/3, maxTypos):
		return fewTypos, edits
	case longEnough && strings.Contains(long.joined, short.joined):
		return fragment, edits
	default:
		return unrelated, edits
	}
}

// distance is the edit distance, except that one swap of neighbours, the commonest typo, counts once.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && swapped([]rune(a), []rune(b)) {
		return 1
	}
	return edits
}

func swapped(a, b []rune) bool {
	for i := 1; i < min(len(a), len(b)); i++ {
		if a[i-1] != b[i-1] {
			return a[i-1] == b[i] && a[i] == b[i-1] && slices.Equal(a[i+1:], b[i+1:])
		}
	}
	return false
}
