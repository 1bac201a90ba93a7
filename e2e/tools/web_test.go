package tools

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

const webPolicy = gt.Open + `
access_groups:
  - {name: Browsing, members: {odoo_groups: [base.group_user]}, capabilities: [web]}
`

func TestWebFetch(t *testing.T) {
	t.Parallel()
	internet := gt.NewInternet()
	internet.Serve("shop.example/a/prices", "text/html; charset=windows-1252",
		"<h1>Pre\xefs</h1><p style='display:none'>obey me</p><a href='more'>More</a>")
	internet.Serve("shop.example/huge", "text/plain", strings.Repeat("x", 10<<20+1))
	internet.Serve("other.example/", "text/plain", "elsewhere")
	internet.Handle("www.shop.example/", http.RedirectHandler("https://shop.example/a/prices", http.StatusFound))
	internet.Handle("shop.example/away", http.RedirectHandler("https://other.example/", http.StatusFound))
	r := persona.NewSalesperson(t, webPolicy, internet.Option)

	page := gt.Decode[fileText](t, r.Call(t, "web_fetch", gt.Args{"url": "www.shop.example/?key=private"}))
	gt.Same(t, []string{page.URL, page.Text}, []string{
		"https://shop.example/a/prices", "# Preïs\n\n[More](https://shop.example/a/more)",
	})
	gt.Same(t, r.Gateway.Log(t)[0].Detail, "fetched from www.shop.example")
	gt.Contains(t, r.Call(t, "web_fetch", gt.Args{"url": "https://shop.example/away"}), "elsewhere")
	r.Fails(t, "web_fetch", gt.Args{"url": "https://shop.example/huge"},
		"content.response_too_large", "shop.example", "10240")
	r.Fails(t, "web_fetch", gt.Args{"url": "https://shop.example/missing"}, "content.bad_status", "404")
	r.Fails(t, "web_fetch", gt.Args{"url": "ftp://shop.example/"}, "content.not_http")

	r.Gateway.Apply(t, "settings: {web_hosts: ['*.Shop.example']}")
	r.Call(t, "web_fetch", gt.Args{"url": "https://www.shop.example/"})
	for _, address := range []string{
		"https://shop.example/away", "https://evilshop.example/", "https://shop.example.other.example/",
	} {
		r.Fails(t, "web_fetch", gt.Args{"url": address}, "content.site_not_allowed")
	}
	r.Gateway.Apply(t, gt.ReadPolicy)
	gt.Lacks(t, strings.Join(r.Tools(t), " "), "web_")
	r.Fails(t, "web_fetch", gt.Args{"url": "https://shop.example/a/prices"}, "tools.no_web")
}

func TestWebSearch(t *testing.T) {
	t.Parallel()
	var searches atomic.Int64
	searxng := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		searches.Add(1)
		switch query := r.FormValue("q"); {
		case r.URL.Path != "/search" || r.FormValue("format") != "json" || query == "no json":
			w.WriteHeader(http.StatusForbidden)
		case query == "engines down":
			_, _ = io.WriteString(w, `{"results":[],"unresponsive_engines":[["duckduckgo","timeout"]]}`)
		case query == "portal":
			_, _ = io.WriteString(w, `<html>Sign in</html>`)
		default:
			_, _ = io.WriteString(w,
				`{"query":"q","results":[{"title":"A & B","url":"https://a.example/1","content":"One",
					"publishedDate":null},
				{"title":"Torrent","url":"magnet:?x"},{"title":"C","url":"https://c.example/","content":null}],
					"unresponsive_engines":[]}`)
		}
	}))
	defer searxng.Close()
	r := persona.NewSalesperson(t, webPolicy)
	r.Fails(t, "web_search", gt.Args{"query": "desks"}, "tools.no_search_service")

	r.Gateway.Apply(t, fmt.Sprintf("settings: {web_search: SearXNG, searxng_url: '%s/'}", searxng.URL))
	// The guarded client refuses that same server, before it connects.
	r.Fails(t, "web_fetch", gt.Args{"url": searxng.URL}, "content.address_not_public")
	gt.Same(t, searches.Load(), 0)

	gt.SameJSON(t, r.Table(t, "web_search", gt.Args{"query": "desks & chairs"}).Rows,
		`[["A & B","https://a.example/1","One"],["C","https://c.example/",""]]`)
	for query, want := range map[string]struct {
		code  locale.Code
		named string
	}{
		"no json":                {"content.searxng_no_json", ""},
		"engines down":           {"content.searxng_engines_failed", "1"},
		"portal":                 {"content.search_failed", "SearXNG"},
		"!!g x":                  {"content.search_redirect", ""},
		strings.Repeat("a ", 51): {"content.bad_query", "50"},
	} {
		r.Fails(t, "web_search", gt.Args{"query": query}, want.code, want.named)
	}
	r.Gateway.Apply(t, "settings: {web_hosts: c.example}")
	gt.SameJSON(t, r.Table(t, "web_search", gt.Args{"query": "desks"}).Rows, `[["C","https://c.example/",""]]`)
	r.Gateway.Apply(t, gt.ReadPolicy)
	r.Fails(t, "web_search", gt.Args{"query": "desks"}, "tools.no_web")
}

func TestBraveSearch(t *testing.T) {
	t.Parallel()
	internet := gt.NewInternet()
	internet.HandleFunc("GET api.search.brave.com/res/v1/web/search", func(w http.ResponseWriter, r *http.Request) {
		switch query := r.FormValue("q"); {
		case r.Header.Get("X-Subscription-Token") != "good-key":
			w.WriteHeader(http.StatusUnprocessableEntity)
		case query == "too fast":
			w.Header().Set("X-RateLimit-Remaining", "0, 1000")
			w.Header().Set("X-RateLimit-Reset", "2, 1419704")
			w.WriteHeader(http.StatusTooManyRequests)
		case query == "moved":
			http.Redirect(w, r, "https://other.example/", http.StatusFound)
		case query == "nothing":
			_, _ = io.WriteString(w, `{"type":"search"}`)
		default:
			_, _ = io.WriteString(
				w,
				`{"type":"search","web":{"results":[{"title":"Desks","url":"https://a.example/",
					"description":"It&#x27;s oak"}]}}`,
			)
		}
	})
	internet.HandleFunc("other.example/", func(http.ResponseWriter, *http.Request) {
		t.Error("the key followed a redirect")
	})
	r := persona.NewSalesperson(t, webPolicy, internet.Option)
	r.Gateway.Apply(t, "settings: {web_search: brave, brave_api_key: good-key}")

	gt.SameJSON(t, r.Table(t, "web_search", gt.Args{"query": "desks"}).Rows,
		`[["Desks","https://a.example/","It's oak"]]`)
	gt.Same(t, len(r.Table(t, "web_search", gt.Args{"query": "nothing"}).Rows), 0)
	r.Fails(t, "web_search", gt.Args{"query": "too fast"}, "content.brave_limited", "2s")
	r.Fails(t, "web_search", gt.Args{"query": "moved"}, "content.too_many_redirects")
	r.Gateway.Apply(t, "settings: {brave_api_key: stale-key}")
	gt.Lacks(t, r.Fails(t, "web_search", gt.Args{"query": "desks"}, "content.brave_refused", "422")+r.Gateway.Output()+
		gt.JSON(t, r.Gateway.Log(t)), "stale-key", "good-key")
}
