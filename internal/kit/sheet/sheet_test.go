package sheet

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for cell, want := range map[string]string{
		"": "", "plain": "plain", "a=b": "a=b", "x@example.com": "x@example.com", "2026-07-14": "2026-07-14",
		"=1+1": "'=1+1", "+40 21": "'+40 21", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1",
		" \t=1": " \t'=1", "a;=1;+2": "a;'=1;'+2", "a\n=1": "a\n'=1", `a;"=1`: `a;"'=1`,
	} {
		if got := Text(cell); got != want {
			t.Errorf("Text(%q) = %q, want %q", cell, got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("=1;\t=2\r\n @3")
	f.Fuzz(func(t *testing.T, cell string) {
		safe := Text(cell)
		for part := range strings.FieldsFuncSeq(safe, func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) }) {
			if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@") == 0 {
				t.Errorf("Text(%q) = %q", cell, safe)
			}
		}
		if strings.ReplaceAll(safe, "'", "") != strings.ReplaceAll(cell, "'", "") {
			t.Errorf("Text(%q) = %q lost something", cell, safe)
		}
	})
}
