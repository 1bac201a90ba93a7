package tools

import (
	"strings"
	"testing"
)

func TestTooWideCountsValuesNotBytes(t *testing.T) {
	many := strings.Repeat("0,", MaxTokens) + "0"
	for text, want := range map[string]bool{
		"[" + many + "]":            true,
		`" (` + many + `)"`:         true,
		`"\u005b` + many + `]"`:     true,
		"[" + many[10:] + "]":       false,
		`"id,amount\n` + many + `"`: false,
	} {
		if TooManyTokens([]byte(text)) != want {
			t.Errorf("TooWide(%.20s…) is not %t", text, want)
		}
	}
}
