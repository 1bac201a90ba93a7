// Package suggest finds the name a caller probably meant.
package suggest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxSuggestions = 3
	maxListed      = 12
	// maxWordBytes is well past any real name, and bounds the quadratic edit distance.
	maxWordBytes = 128
)

// Nearest returns up to three candidates that resemble word, best first.
// The result does not depend on the order of the candidates.
func Nearest(word string, candidates []string) []string {
	word = strings.TrimSpace(word)
	if word == "" || len(word) > maxWordBytes {
		return nil
	}
	type scored struct {
		name     string
		likeness likeness
		edits    int
	}
	var near []scored
	typed := spell(word)
	for _, name := range candidates {
		if likeness, edits := compare(typed, spell(name)); likeness != unrelated {
			near = append(near, scored{name, likeness, edits})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(cmp.Compare(a.likeness, b.likeness), cmp.Compare(a.edits, b.edits), cmp.Compare(a.name, b.name))
	})
	near = slices.Compact(near)

	var names []string
	for _, candidate := range near[:min(len(near), maxSuggestions)] {
		names = append(names, candidate.name)
	}
	return names
}

// Hint returns a sentence, with a leading space, to append to an error about word:
// the nearest candidates, or else all of them if they are few, or else nothing.
func Hint(word string, candidates []string) string {
	names := Nearest(word, candidates)
	if len(names) == 0 {
		if len(candidates) == 0 || len(candidates) > maxListed {
			return ""
		}
		return " Valid: " + strings.Join(candidates, ", ") + "."
	}
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	last := len(names) - 1
	choice := names[last]
	if last > 0 {
		choice = strings.Join(names[:last], ", ") + " or " + choice
	}
	return " Did you mean " + choice + "?"
}

// Match returns the candidate that is word, or else the only one that differs from it
// in nothing but letter case, white space and the separators "_", "-" and ".".
func Match(word string, candidates []string) (string, bool) {
	if slices.Contains(candidates, word) {
		return word, true
	}
	typed := spell(word).joined
	if typed == "" {
		return "", false
	}
	match := ""
	for _, name := range candidates {
		if name == match || spell(name).joined != typed {
			continue
		}
		if match != "" {
			return "", false
		}
		match = name
	}
	return match, match != ""
}
