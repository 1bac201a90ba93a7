package linktoken

import (
	"slices"
	"strings"
	"testing"
)

const testUUID = "5f0c2a9e-7b1d-4c3e-9a8f-0123456789ab"

var linksWithTokens = []struct{ text, want string }{
	{
		`<a href="/my/orders/7?access_token=9f-3c&amp;x=1">a token</a>`,
		`<a href="/my/orders/7?access_token=hidden&amp;x=1">a token</a>`,
	},
	{"/x?ACCESS_TOKEN=9f", "/x?ACCESS_TOKEN=hidden"},
	{"/web/login?redirect=%2Fmy%3Faccess_token%3D9f", "/web/login?redirect=%2Fmy%3Faccess_token%3Dhidden"},
	{
		`<a href="https://x.example/fr/rate/0123456789abcdef0123456789abcdef/5">`,
		`<a href="https://x.example/fr/rate/hidden/5">`,
	},
	{"Answer /survey/" + testUUID + "/" + testUUID + ", please", "Answer /survey/hidden/hidden, please"},
	{"/survey/get_background_image/" + testUUID, "/survey/get_background_image/hidden"},
	{"/chat/12/abcdefghij?x=1", "/chat/12/hidden?x=1"},
	{"/odoo/documents/x7Kq-2_mZp0aB3cD4eF5gAo1f", "/odoo/documents/hidden"},
}

func TestRedact(t *testing.T) {
	for _, link := range linksWithTokens {
		if got := Redact(link.text); got != link.want {
			t.Errorf("got %s, want %s", got, link.want)
		}
	}
	for _, text := range []string{
		"INV/2026/00001", "https://git.example/commit/0123456789abcdef0123456789abcdef01234567",
		"https://x.example/survey/customer-satisfaction-2026",
		"https://x.example/rating/Restaurants", "/dashboard/share/12",
	} {
		if got := Redact(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

// A filter keeps guesses away from tokens by their marks, so whatever is redacted must have one.
func FuzzRedact(f *testing.F) {
	for _, link := range linksWithTokens {
		f.Add(link.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		marked := slices.ContainsFunc(Markers(), func(mark string) bool {
			return strings.Contains(strings.ToLower(text), strings.ToLower(mark))
		})
		if got := Redact(text); got != text && !marked {
			t.Errorf("%q has no mark, and became %q", text, got)
		}
	})
}
