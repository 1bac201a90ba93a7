package redirect

import (
	"regexp"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

func patterns(t testing.TB, texts ...string) Patterns {
	t.Helper()
	parsed, err := ParsePatterns(texts)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

var matching = []struct{ pattern, allowed, refused string }{
	{
		"https://*", "https://a.example https://a.b.example:443/x?y=1 HTTPS://A.example/",
		"https://a.example:8443/ http://localhost/",
	},
	{"https://*:*", "https://a.example:8443/ https://a.example https://[::1]:1/", "app://a.example/"},
	{
		"https://*.example.com", "https://a.example.com/x https://A.Example.com",
		"https://example.com https://a.b.example.com https://aexample.com https://a.example.com.evil.test " +
			"https://evil.test/.example.com https://evil.test?.example.com",
	},
	{"HTTPS://Example.com:8443", "https://example.com:8443/", "https://example.com/ https://example.com:844/"},
	{"https://example.com:443", "https://example.com/ https://example.com:443/", "https://example.com:80/"},
	{"https://example.com/", "https://example.com https://example.com/", "https://example.com/x"},
	{
		"https://example.com/cb", "https://example.com/cb https://example.com/cb?x=/y", "https://example.com/cb/ " +
			"https://example.com/CB https://example.com/cbx https://example.com/%63b https://example.com",
	},
	{
		"https://example.com/cb/*", "https://example.com/cb https://example.com/cb/ https://example.com/cb/a/b",
		"https://example.com/cbx https://example.com/cb%2Fx https://example.com/",
	},
	{"https://example.com/*", "https://example.com https://example.com/a/b", "https://example.org/"},
	{"https://example.com/*/cb", "https://example.com/*/cb", "https://example.com/a/cb"},
	{"https://example.com/c*", "https://example.com/c*", "https://example.com/cb"},
	{"https://*/cb", "https://a.example/cb", "https://a.example/x/cb"},
	{"http://[::1]:*", "http://[::1]:5/cb http://[::1]/", "http://[::2]:5/ http://localhost/"},
	{"http://localhost", "http://localhost/ http://localhost:80/", "http://localhost:8080/"},
	{
		"http://*:*", "http://localhost:1/ http://127.0.0.1/", "http://example.com/ http://localhost.example.com/ " +
			"http://127.0.0.2/",
	},
	{
		"cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp/oauth/callback",
		"cursor://anysphere.cursor-mcp:1/oauth/callback cursor://other/oauth/callback",
	},
}

func TestPatterns(t *testing.T) {
	for _, c := range matching {
		for _, uri := range strings.Fields(c.allowed) {
			if _, err := patterns(t, c.pattern).Allow(uri); err != nil {
				t.Errorf("%s: %v", c.pattern, err)
			}
		}
		for _, uri := range strings.Fields(c.refused) {
			if _, err := patterns(t, c.pattern).Allow(uri); err == nil {
				t.Errorf("%s allows %s", c.pattern, uri)
			}
		}
	}
}

var invalidURIs = map[locale.Code][]string{
	"redirect.relative":  {"", "/cb", "//a.example/cb", "https:a.example", "https:///cb", "a.example/cb"},
	"redirect.fragment":  {"https://a.example/#x", "https://a.example/#"},
	"redirect.user_info": {"https://me@a.example/", "https://@a.example/", "http://localhost:1@a.example/"},
	"redirect.forbidden_scheme": {
		"javascript://a.example/%0aalert(1)", "JavaScript:alert(1)", "data://a/b", "file://a/b", "vbscript://a/b",
	},
	"redirect.plain_http": {"http://a.example/", "http://localhost.a.example/", "http://0x7f.1/"},
	"redirect.dot_segment": {
		"https://a.example/../x", "https://a.example/x/.", "https://a.example/%2e%2E/x", "https://a.example/x%2f..%2fy",
		"https://a.example/..;/x",
	},
	"redirect.bad_character": {
		" https://a.example/", "https://a.example/a b", "https://a.example/\t", "https://a.example/\u00a0",
		`https://a.example\.b.example/`, "https://а.example/",
	},
	"redirect.bad_host": {
		"https://a.example:/", "https://a.example:0/", "https://a.example:65536/", "https://.example/", "https://a;b/",
		"https://*.example/",
	},
	"redirect.too_long": {"https://a.example/" + strings.Repeat("x", MaxLength-17)},
}

func TestRulesThatNoPatternLifts(t *testing.T) {
	for want, uris := range invalidURIs {
		for _, uri := range uris {
			if _, err := Parse(uri); !fault.Has(err, want) {
				t.Errorf("%.80q: got %v, want %q", uri, err, want)
			}
		}
	}
	if _, err := Parse("https://a.example/" + strings.Repeat("x", MaxLength-18)); err != nil {
		t.Error(err)
	}
}

func TestInvalidPatterns(t *testing.T) {
	for _, text := range strings.Fields(`* example.com https:// *://example.com https://a*.example.com
		https://*.*.com https://*. https://example.com:x https://example.com:70000 https://example.com?x
		https://example.com/#x https://me@example.com javascript://* http://example.com
		https://example.com/../*`) {
		if _, err := ParsePatterns([]string{text}); err == nil {
			t.Errorf("%s passes for a pattern", text)
		}
	}
}

func TestSame(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://a.example/cb", "https://a.example/cb"}:           true,
		{"http://localhost/cb", "http://localhost:5000/cb"}:        true,
		{"http://127.0.0.1:33418/", "http://127.0.0.1:1/"}:         true,
		{"http://[::1]:1/cb", "http://[::1]/cb"}:                   true,
		{"http://localhost/cb", "http://127.0.0.1/cb"}:             false,
		{"http://localhost/cb", "http://localhost:1/cb/"}:          false,
		{"http://localhost/cb", "http://localhost:1/cb?x"}:         false,
		{"http://localhost/cb", "http://localhost:1@a.example/cb"}: false,
		{"https://localhost/cb", "https://localhost:1/cb"}:         false,
		{"https://a.example/cb", "https://a.example:443/cb"}:       false,
		{"https://a.example/cb", "https://A.example/cb"}:           false,
	} {
		if Same(pair[0], pair[1]) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}

// FuzzAllow holds the matcher against expressions that say, on the bare text, what may get through.
func FuzzAllow(f *testing.F) {
	for _, c := range matching {
		for _, uri := range strings.Fields(c.allowed + " " + c.refused) {
			f.Add(c.pattern, uri)
		}
	}
	for _, uris := range invalidURIs {
		f.Add("https://*:*", uris[0])
	}
	fixed := patterns(f, "https://*.example.com/cb/*", "http://localhost:*")
	fixedText := regexp.MustCompile(
		`^((?i:https://[\w-]+\.example\.com)(:443)?/cb|(?i:http://localhost)(:\d+)?)([/?].*)?$`,
	)
	forbidden := regexp.MustCompile(
		`(?i)[^!-~]|[#\\]|^(javascript|data|file|vbscript):|^[^/]*//[^/?]*@|^[^?]*/(\.|%2e){1,2}([/?]|$)`,
	)
	loopback := regexp.MustCompile(`(?i)^http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?([/?]|$)`)
	f.Fuzz(func(t *testing.T, pattern, uri string) {
		if _, err := fixed.Allow(uri); err == nil && !fixedText.MatchString(uri) {
			t.Errorf("%q is outside the patterns", uri)
		}
		if pattern != uri && Same(pattern, uri) && (!loopback.MatchString(pattern) || !loopback.MatchString(uri)) {
			t.Errorf("%q passes for %q", uri, pattern)
		}
		given, err := ParsePatterns([]string{pattern})
		if err != nil {
			return
		}
		if parsed, err := given.Allow(uri); err == nil &&
			(forbidden.MatchString(uri) || parsed.Scheme == "http" && !loopback.MatchString(uri)) {
			t.Errorf("%q allows %q", pattern, uri)
		}
	})
}
