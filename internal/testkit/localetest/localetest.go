// Package localetest recognises a message by its code, in text that has reached a client or a page.
// A test that uses it names no sentence, so it holds when the words change.
package localetest

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
)

var verb = regexp.MustCompile(`%(\.\d+)?(\[\d\])?[sq]`)

// Says reports whether a text has the message of a code, with any arguments. The text may be HTML or XML.
func Says(text string, code locale.Code) bool {
	parts := verb.Split(code.Format(), -1)
	if strings.Trim(strings.Join(parts, ""), " :.") == "" {
		panic("localetest: " + string(code) + " is not a code, or has no words of its own")
	}
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.ReplaceAll(part, "%%", "%"))
	}
	pattern := regexp.MustCompile("(?s)" + strings.Join(parts, ".*"))
	return pattern.MatchString(text) || pattern.MatchString(html.UnescapeString(text))
}

// Want fails the test unless a text has the message of a code, and each of the arguments.
func Want(t testing.TB, text string, code locale.Code, args ...string) {
	t.Helper()
	if !Says(text, code) {
		t.Errorf("got %q, want the message %s", text, code)
	}
	for _, arg := range args {
		if !strings.Contains(text, arg) && !strings.Contains(html.UnescapeString(text), arg) {
			t.Errorf("got %q, want it to name %q", text, arg)
		}
	}
}
