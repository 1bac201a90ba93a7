package relevance

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Sentence is the words of a question as they were written. An email address or a number such as INV/2026/00001 is one
// word.
type Sentence []string

// Split takes a question apart, and drops its punctuation.
func Split(question string) (sentence Sentence) {
	for _, word := range strings.FieldsFunc(question, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`,;:?!"“”„«»()[]<>|`, r)
	}) {
		word = strings.TrimFunc(word, func(r rune) bool { return unicode.IsPunct(r) && r != '%' || r == '`' })
		if word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"); word != "" {
			sentence = append(sentence, word)
		}
	}
	return sentence
}

// Index returns the place at which a phrase starts, or -1. Letter case and English plurals do not matter.
func (s Sentence) Index(phrase Sentence) int {
	for at := 0; len(phrase) > 0 && at+len(phrase) <= len(s); at++ {
		if s[at : at+len(phrase)].Equal(phrase) {
			return at
		}
	}
	return -1
}

// Equal reports whether two sentences have the same words, but for letter case and English plurals.
func (s Sentence) Equal(other Sentence) bool {
	return slices.EqualFunc(s, other, func(a, b string) bool { return stem(a) == stem(b) })
}

func (s Sentence) String() string { return strings.Join(s, " ") }

var pluralEnding = regexp.MustCompile(`(?i)^(\pL{3,})ies$|^(\pL+(?:x|ch|sh|ss))es$|^(\pL{2,}[^\PLs])s$`)

// Singular is the start that an English plural shares with its singular: "box" of boxes, and "batter" of batteries.
func Singular(word string) string {
	if !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "S") {
		return word
	}
	return pluralEnding.ReplaceAllString(word, "$1$2$3")
}

func stem(word string) string { return strings.TrimSuffix(strings.ToLower(Singular(word)), "y") }

// IsStopWord reports whether an English word is too common to search for.
func IsStopWord(word string) bool { return slices.Contains(stopWords, strings.ToLower(word)) }
