// Package relevance orders short texts by how well they answer a few words, in any language.
package relevance

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxQueryWords = 12

// Query is the significant words of a question.
type Query []string

var stopWords = strings.Fields(`
	a about all an and any are as at be by can did do does find for from give had has have how i in is it many me
	much my of on or our see show since soon tell that the their them there these they this to us was we were what
	when where which who why will with you your`)

// Parse picks the words of a question that are worth searching for.
func Parse(question string) Query {
	var query Query
	all := words(question)
	for _, word := range all {
		if !slices.Contains(stopWords, word) && !slices.Contains(query, word) && len(query) < maxQueryWords {
			query = append(query, word)
		}
	}
	if query == nil {
		return all[:min(len(all), maxQueryWords)]
	}
	return query
}

// words splits a text, without letter case and accents.
func words(text string) []string {
	folded := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.FieldsFunc(folded, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// similarity is 1 for the same word, and less for one with another ending, which stands in for a stemmer per language.
func similarity(asked, word string) float64 {
	if asked == word {
		return 1
	}
	shared := 0
	for shared < min(len(asked), len(word)) && asked[shared] == word[shared] {
		shared++
	}
	first, _ := utf8.DecodeRuneInString(asked)
	switch shorter, longer := min(len(asked), len(word)), max(len(asked), len(word)); {
	case shared >= 3 && shared == shorter && longer-shorter <= 2:
		return 0.95
	case shared >= 5 && longer-shared <= 4, shared >= 4 && shorter-shared <= 1 && longer-shared <= 3:
		return 0.7
	// unpaid is a matter of "Not Paid", and overdue of "Due Date"
	case len(word) >= 3 && (asked == "un"+word || asked == "over"+word):
		return 0.9
	case first >= 0x0e00 && strings.Contains(word, asked): // scripts that put no spaces between words
		return 0.9
	case len(asked) >= 4 && strings.HasPrefix(word, asked), len(asked) >= 6 && strings.HasSuffix(word, asked):
		return 0.5
	}
	return 0
}

// Match says how well a document answers each word of a query.
type Match []float64

// Part is a text of a document, and how much a match in it counts.
type Part struct {
	Text   string
	Weight float64
}

// Match compares the query with a document. A word counts for a little more in a short text than in a long one.
func (q Query) Match(document ...Part) Match {
	match := make(Match, len(q))
	for _, part := range document {
		found := words(part.Text)
		weight := part.Weight * (0.7 + 0.3/float64(max(1, len(found))))
		for i, asked := range q {
			for _, word := range found {
				match[i] = max(match[i], weight*similarity(asked, word))
			}
		}
	}
	return match
}

// Found reports whether any word matched.
func (m Match) Found() bool {
	return slices.ContainsFunc(m, func(score float64) bool { return score > 0 })
}

// Complete reports whether every word matched.
func (m Match) Complete() bool { return len(m) > 0 && !slices.Contains(m, 0) }

// Best returns the items that match, best first, and otherwise in their order.
// Rare words count for more than common ones, and matching more of the words counts most.
func Best[T any](items []T, matchOf func(T) Match) []T {
	type scored struct {
		item  T
		match Match
		score float64
	}
	var found []scored
	documentCounts := map[int]float64{}
	for _, item := range items {
		if match := matchOf(item); match.Found() {
			found = append(found, scored{item: item, match: match})
			for word, score := range match {
				documentCounts[word] += math.Ceil(min(score, 1))
			}
		}
	}
	for i := range found {
		matched := 0.0
		for word, score := range found[i].match {
			if score > 0 {
				matched++
				found[i].score += score * math.Log(2+float64(len(items))/documentCounts[word])
			}
		}
		found[i].score *= math.Sqrt(matched)
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	best := make([]T, len(found))
	for i, entry := range found {
		best[i] = entry.item
	}
	return best
}
