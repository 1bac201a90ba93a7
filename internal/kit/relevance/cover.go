package relevance

import (
	"math/bits"
	"slices"
	"strings"
)

// MaxCovered is the most words of a sentence that a Cover looks at.
const MaxCovered = 64

// Cover is the words of a sentence that some phrases account for. The zero value covers none.
type Cover struct {
	places uint64
	// inOrder is true if a phrase of several words stands there just as it is written.
	inOrder bool
}

// Cover finds the phrases whose words are all in the sentence, in any order and with any English ending.
// In a phrase, "best|top" is either word, and "^ship" must be what the sentence starts with, as a command does.
func (s Sentence) Cover(phrases []string) (all Cover) {
	roots := make([]string, min(len(s), MaxCovered))
	for i := range roots {
		roots[i] = root(s[i])
	}
	start := slices.IndexFunc(s, func(word string) bool { return !isPreamble(word) })
	for _, phrase := range phrases {
		all = all.With(coverOf(phrase, roots, start))
	}
	return all
}

func coverOf(phrase string, roots []string, start int) Cover {
	words := strings.Fields(phrase)
	cover, previous := Cover{inOrder: len(words) > 1}, -1
	for i, word := range words {
		choices, first := strings.CutPrefix(word, "^")
		at := slices.IndexFunc(roots, func(found string) bool {
			return slices.ContainsFunc(strings.Split(choices, "|"), func(c string) bool { return root(c) == found })
		})
		if at < 0 || first && at != start {
			return Cover{}
		}
		cover.places |= 1 << at
		cover.inOrder, previous = cover.inOrder && (i == 0 || at == previous+1), at
	}
	return cover
}

var preamble = strings.Fields("please want need like would could should let help i'd now just")

func isPreamble(word string) bool {
	return IsStopWord(word) || slices.Contains(preamble, strings.ToLower(word))
}

// root is what the forms of an English word share, as owe, owes, owed and owing do.
func root(word string) string {
	word = strings.ToLower(word)
	if start, plural := strings.CutSuffix(word, "ies"); plural {
		return start + "y"
	}
	word = Singular(word)
	for _, ending := range []string{"ing", "ed", "e"} {
		if start, found := strings.CutSuffix(word, ending); found && len(start) > 1 && start != "us" {
			word = start
			break
		}
	}
	if last := len(word) - 1; last > 2 && word[last] == word[last-1] { // as in shipped
		return word[:last]
	}
	return word
}

// With adds the words of another cover.
func (c Cover) With(other Cover) Cover {
	return Cover{c.places | other.places, c.inOrder || other.inOrder}
}

// Score is the number of words, and a little more for a phrase in its own order.
func (c Cover) Score() float64 {
	score := float64(bits.OnesCount64(c.places))
	if c.inOrder {
		score += 0.5
	}
	return score
}

// Within reports whether another cover has all of this one's words, and explains them better.
func (c Cover) Within(other Cover) bool {
	return c.places&^other.places == 0 && c.Score() < other.Score()
}
