// Package suggest finds the name a caller probably meant.
package suggest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/locale"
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
		name       string
		similarity similarity
		edits      int
	}
	var near []scored
	typed := normalize(word)
	for _, name := range candidates {
		if similarity, edits := compare(typed, normalize(name)); similarity != unrelated {
			near = append(near, scored{name, similarity, edits})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(
			cmp.Compare(a.similarity, b.similarity), cmp.Compare(a.edits, b.edits), cmp.Compare(a.name, b.name),
		)
	})
	near = slices.Compact(near)

	var names []string
	for _, candidate := range near[:min(len(near), maxSuggestions)] {
		names = append(names, candidate.name)
	}
	return names
}

// Hint returns a sentence to append to a failure about word. It names the nearest candidates,
// or else all of them if they are few. Otherwise it is empty.
func Hint(word string, candidates []string) locale.Message {
	names := Nearest(word, candidates)
	if len(names) == 0 {
		if len(candidates) == 0 || len(candidates) > maxListed {
			return locale.Message{}
		}
		return Valid(candidates)
	}
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	last := len(names) - 1
	choice := locale.Text(names[last])
	if last > 0 {
		choice = locale.New("suggest.or", strings.Join(names[:last], ", "), choice)
	}
	return locale.New("suggest.did_you_mean", choice)
}

// Valid returns the hint that lists every candidate.
func Valid(candidates []string) locale.Message {
	return locale.New("suggest.valid", strings.Join(candidates, ", "))
}

// Match returns the candidate that is word, or else the only one that differs from it
// in nothing but letter case, white space and the separators "_", "-" and ".".
func Match(word string, candidates []string) (string, bool) {
	if slices.Contains(candidates, word) {
		return word, true
	}
	typed := normalize(word).joined
	if typed == "" {
		return "", false
	}
	match := ""
	for _, name := range candidates {
		if name == match || normalize(name).joined != typed {
			continue
		}
		if match != "" {
			return "", false
		}
		match = name
	}
	return match, match != ""
}
