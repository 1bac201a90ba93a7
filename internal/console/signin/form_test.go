package signin

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"odoo-mcpd/internal/console/web"
)

var (
	keptNext = []string{
		"/mcp/console/keys", "/mcp/console/",
		"/mcp/oauth/authorize?redirect_uri=https%3A%2F%2Fapp.example%2F..%2Fcb&state=a+b",
	}
	refusedNext = []string{
		"", "/", "/web", "/mcpx/console", "https://elsewhere.example/mcp/console", "//elsewhere.example/mcp/",
		`/\elsewhere.example`,
		"/mcp/../web/login", "/mcp/%2e%2e/web", "/mcp/.%2E//elsewhere.example", `/mcp/..\web`,
		"/mcp//elsewhere.example", "/mcp/a\r\nSet-Cookie: a=b",
		"/mcp/.\t./web", "javascript:alert(1)", signInPath, returnPath + "?state=x", signOutPath,
		"/mcp/" + strings.Repeat("a", maxNextLength),
	}
)

func TestNextIsAPageOfTheGateway(t *testing.T) {
	for _, next := range keptNext {
		if got := safeNext(next); got != next {
			t.Errorf("%q became %q", next, got)
		}
	}
	for _, next := range refusedNext {
		if got := safeNext(next); got != web.Root {
			t.Errorf("%.80q became %.80q", next, got)
		}
	}
}

func FuzzNext(f *testing.F) {
	for _, next := range append(keptNext, refusedNext...) {
		f.Add(next)
	}
	home := &url.URL{Scheme: "https", Host: "gateway.example"}
	f.Fuzz(func(t *testing.T, next string) {
		location := safeNext(next)
		location, _, _ = strings.Cut(location, "?")
		reached, err := home.Parse(strings.ReplaceAll(location, `\`, "/"))
		if err != nil || reached.Host != home.Host || !strings.HasPrefix(path.Clean(reached.Path)+"/", "/mcp/") {
			t.Errorf("%q leads to %v (%v)", next, reached, err)
		}
	})
}
