package linktoken

import (
	"strings"
	"testing"
)

func TestLikeOutsideTokens(t *testing.T) {
	const text = "Café PO 4711, 5% off:\n/my/orders/7?access_token=dde4-face&x=1"
	for pattern, want := range map[string]bool{
		"%po 4711%": true, "cafe%": true, `%5\% off%`: true, "%47_1%orders%": true, "%token=%&x=1": true,
		`%access\_token=%`: true,
		"po 4711%":         false, `%4\%%`: false, "%4.11%": false,
		"%face%": false, "%dde%": false, "%token=d%": false, "%token=_%": false, "%token=h%": false, "%e&x%": false,
	} {
		matches, err := LikeOutsideTokens(pattern, true)
		if err != nil || matches(text) != want {
			t.Errorf("%s: got %v, %v", pattern, !want, err)
		}
	}
	if matches, _ := LikeOutsideTokens("%po 4711%", false); matches(text) {
		t.Error("LIKE ignored letter case")
	}
}

// Odoo alone decides on a pattern that stops before tokens, so blanking must leave each of its matches in place.
func FuzzStopsBeforeTokens(f *testing.F) {
	for _, link := range linksWithTokens {
		for _, length := range []uint{3, 12, 30} {
			f.Add(link.text, length)
		}
	}
	f.Fuzz(func(t *testing.T, text string, length uint) {
		pattern := text[:min(length, uint(len(text)))]
		if blank := Redact(" " + text); StopsBeforeTokens(pattern) && !strings.HasPrefix(blank, " "+pattern) {
			t.Errorf("%q reaches into the token of %q", pattern, blank)
		}
	})
}
