package tools

import (
	"strings"
	"testing"
)

func TestExcerptsFitAndJoinUp(t *testing.T) {
	for _, piece := range []string{"line of text\n", "日本語", "\x01\""} {
		text := strings.Repeat(piece, 30_000)
		var joined strings.Builder
		for e := (excerpt{HasMore: true}); e.HasMore; joined.WriteString(e.Text) {
			if err := e.cut(text, e.NextOffset); err != nil {
				t.Fatal(err)
			}
			if _, err := resultOf(e); err != nil {
				t.Fatal(err)
			}
		}
		if joined.String() != text {
			t.Errorf("the pages of %q do not add up to the text", piece)
		}
	}
}
