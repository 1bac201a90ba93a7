// Package localetest recognises a message by its code, in an error or in text that has reached a client or a page.
// A test that uses it names no sentence, so it holds when the words change.
package localetest

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

var (
	verb        = regexp.MustCompile(`%(\.\d+)?(\[\d\])?[sq]`)
	space       = regexp.MustCompile(`\s+`)
	jsonEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
)

// Says reports whether a text has the message of a code, with any arguments. The text may be HTML, XML or JSON.
// Nothing says an unknown code, nor one that has no words of its own.
func Says(text string, code locale.Code) bool {
	parts := verb.Split(code.Format(), -1)
	if strings.Trim(strings.Join(parts, ""), " :.") == "" {
		return false
	}
	for i, part := range parts {
		// A page breaks its lines elsewhere, and has one space where an empty argument left two.
		parts[i] = space.ReplaceAllString(regexp.QuoteMeta(strings.ReplaceAll(part, "%%", "%")), `(\s+|\b|$$)`)
	}
	return slices.ContainsFunc(spellings(text), regexp.MustCompile("(?s)"+strings.Join(parts, ".*")).MatchString)
}

// Want fails the test unless a text has the message of a code, and names each of the arguments. The message's own
// words do not count as naming one, since such a check could never fail.
func Want(t testing.TB, text string, code locale.Code, args ...string) {
	t.Helper()
	if !Says(text, code) {
		t.Errorf("got %.1500q, want the message %s, which is %q", text, code, code.Format())
		return
	}
	own := verb.ReplaceAllString(code.Format(), "\x00")
	for _, arg := range args {
		names := func(spelling string) bool { return strings.Count(spelling, arg) > strings.Count(own, arg) }
		if arg != "" && !slices.ContainsFunc(spellings(text), names) {
			t.Errorf("got %.1500q, want %s to name %q", text, code, arg)
		}
	}
}

// WantError fails the test unless err is a failure of a kind and with a code, and names each of the arguments.
func WantError(t testing.TB, err error, kind fault.Kind, code locale.Code, args ...string) {
	t.Helper()
	if !fault.Is(err, kind) || !fault.Has(err, code) {
		t.Errorf("got %.1500v, want a failure of the kind %s with the code %s", err, kind, code)
		return
	}
	Want(t, fault.From(err).Error(), code, args...)
}

// spellings are a text as it stands, and without the escapes of HTML and of JSON.
func spellings(text string) []string {
	return []string{text, html.UnescapeString(text), jsonEscapes.Replace(text)}
}
