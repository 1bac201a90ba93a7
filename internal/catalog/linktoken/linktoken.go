// Package linktoken finds the access tokens in links to Odoo's pages, such as a portal link in an email.
// Whoever has such a link can open the page without signing in, so no token may reach an app.
package linktoken

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"odoo-mcpd/internal/catalog"
)

var (
	tokenInQuery = regexp.MustCompile(`(?i)(token=|token%3D)[\w.~%+-]+`)
	// routedPath is the path of a page of Odoo that takes a token. Other paths are left alone:
	// there, a long number is as likely to be a commit or a parcel, and people need it.
	routedPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + strings.Join(catalog.TokenRoutes(), "|") + `)[\w/-]+`)
	})
	// pathToken is a UUID or a digest, or else ten or more characters with a capital that does not start a word.
	pathToken = regexp.MustCompile(`^(?:[0-9a-f-]{20,}|[\w-]*[[:alnum:]][A-Z][\w-]*)$`)
)

const (
	redacted      = "hidden"
	shortestToken = 10
)

// Markers are texts of which every link with a token holds one, in some letter case.
func Markers() []string { return append([]string{"token=", "token%3D"}, catalog.TokenRoutes()...) }

// Redact blanks the tokens of links inside a text, such as a portal link in a mailed message.
func Redact(text string) string { return replaceTokens(text, redacted) }

func replaceTokens(text, with string) string {
	holds := func(part string) bool { return strings.Contains(text, part) }
	if holds("oken") || holds("OKEN") {
		text = tokenInQuery.ReplaceAllString(text, "${1}"+with)
	}
	if holds("/") && slices.ContainsFunc(catalog.TokenRoutes(), holds) {
		text = routedPath().ReplaceAllStringFunc(text, func(path string) string {
			return replacePathTokens(path, with)
		})
	}
	return text
}

func replacePathTokens(path, with string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		// The short token of an invitation to a channel may look like a word.
		invitation := i == 3 && segments[1] == "chat" && len(segment) == shortestToken
		if invitation || len(segment) >= shortestToken && pathToken.MatchString(segment) {
			segments[i] = with
		}
	}
	return strings.Join(segments, "/")
}
