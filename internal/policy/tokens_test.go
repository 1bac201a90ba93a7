package policy

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const testUUID = "5f0c2a9e-7b1d-4c3e-9a8f-0123456789ab"

var linksWithTokens = map[string]string{
	`<a href="/my/orders/7?access_token=9f-3c&amp;x=1">a token</a>`: `<a href="/my/orders/7?access_token=hidden&amp;x=1">a token</a>`,
	"/x?ACCESS_TOKEN=9f":                                                      "/x?ACCESS_TOKEN=hidden",
	"/web/login?redirect=%2Fmy%3Faccess_token%3D9f":                           "/web/login?redirect=%2Fmy%3Faccess_token%3Dhidden",
	`<a href="https://x.example/fr/rate/0123456789abcdef0123456789abcdef/5">`: `<a href="https://x.example/fr/rate/hidden/5">`,
	"Answer /survey/" + testUUID + "/" + testUUID + ", please":                "Answer /survey/hidden/hidden, please",
	"/survey/get_background_image/" + testUUID:                                "/survey/get_background_image/hidden",
	"/chat/12/abcdefghij?x=1":                                                 "/chat/12/hidden?x=1",
	"/odoo/documents/x7Kq-2_mZp0aB3cD4eF5gAo1f":                               "/odoo/documents/hidden",
}

func TestWithoutTokens(t *testing.T) {
	for text, want := range linksWithTokens {
		if got := WithoutTokens(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, text := range []string{
		"INV/2026/00001", "https://git.example/commit/0123456789abcdef0123456789abcdef01234567",
		"https://x.example/survey/customer-satisfaction-2026",
		"https://x.example/rating/Restaurants", "/dashboard/share/12",
	} {
		if got := WithoutTokens(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

// A filter keeps guesses away from tokens by their marks, so whatever is redacted must have one.
func FuzzWithoutTokens(f *testing.F) {
	for text := range linksWithTokens {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		marked := slices.ContainsFunc(TokenMarks(), func(mark string) bool {
			return strings.Contains(strings.ToLower(text), strings.ToLower(mark))
		})
		if got := WithoutTokens(text); got != text && !marked {
			t.Errorf("%q has no mark, and became %q", text, got)
		}
	})
}

func TestScrubbed(t *testing.T) {
	got := Scrubbed([]any{map[string]any{"url": []any{7.0, "/x?token=9f"}, "access_token": "9f", "token_count": 2.0}},
		SecretMember)
	if want := []any{
		map[string]any{"url": []any{7.0, "/x?token=hidden"}, "token_count": 2.0},
	}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
