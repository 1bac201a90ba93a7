package translation

import (
	"maps"
	"strings"
	"testing"
)

func TestPairParagraphs(t *testing.T) {
	const old = `<div class="a">Un <b>mot</b></div><ul><li>Deux</li></ul>`
	sources := map[string][]string{"Un <b>mot</b>": {"A <b>word</b>"}, "Deux": {"Two", "Both"}}
	for next, want := range map[string]map[string]string{
		old: {},
		`<div class="a">Trois</div><ul><li>Deux</li></ul>`: {"A <b>word</b>": "Trois"},
		"<p>Un <b>mot</b></p>\n<p>2</p>":                   {"Two": "2", "Both": "2"},
		`<div class="b">Trois</div><ul><li>Deux</li></ul>`: nil, // the class would be dropped
		"Trois": nil,
	} {
		if got, ok := pairParagraphs(old, next, sources); ok != (want != nil) || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, %t, want %v", next, got, ok, want)
		}
	}
	if got, ok := pairParagraphs("<p>Deux</p><p>Deux</p>", "<p>Deux</p><p>2</p>", sources); ok {
		t.Errorf("equal paragraphs got different texts: %v", got)
	}
}

// Splitting loses nothing but the space around a paragraph.
func FuzzParagraphs(f *testing.F) {
	f.Add(`<p>a <b>b</b><br></p><ul><li> c </li></ul>d<`)
	f.Fuzz(func(t *testing.T, source string) {
		texts, tags := paragraphs(source)
		rest := source
		for _, part := range tags {
			if part == "" {
				part, texts = texts[0], texts[1:]
			}
			skipped, after, found := strings.Cut(rest, part)
			if !found || strings.TrimSpace(skipped) != "" {
				t.Fatalf("%q does not go on with %q", rest, part)
			}
			rest = after
		}
		if strings.TrimSpace(rest) != "" || len(texts) > 0 {
			t.Fatalf("%q and %q are left over", rest, texts)
		}
	})
}
