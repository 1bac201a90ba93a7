//go:build clients

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const hostPage = `<!doctype html><title>A chat</title>
<style>
  body { margin: 0 } #both { display: flex; width: max-content } #both div { padding: 12px }
  iframe { display: block; width: 700px; height: 0; border: 0 }
  #phone { background: #262624 } #phone iframe { width: 340px }
</style>
<div id="both"><div id="wide"></div><div id="phone"></div></div>
<script src="/host.js"></script>`

// chat is host.ts in Chromium, connected to the gateway as an app.
type chat struct {
	*browsertest.Browser
	t *testing.T
}

// sight is what the wide view shows, and what the views have done.
type sight struct {
	Text, Result            string
	Height                  int
	Methods, Opened, Faults []string
}

func (s sight) resultText(t *testing.T) string {
	t.Helper()
	return gt.Decode[struct{ Content []struct{ Text string } }](t, s.Result).Content[0].Text
}

func startChat(t *testing.T, app *gt.App) *chat {
	t.Helper()
	script := filepath.Join(t.TempDir(), "host.js")
	startNode(t, nil, "--input-type=commonjs", "--eval",
		`require("esbuild").buildSync({entryPoints: ["host.ts"], bundle: true, outfile: process.argv[1]})`,
		script).wait()
	gateway := gt.ParseURL(t, app.Endpoint)
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, hostPage) })
	mux.HandleFunc("/host.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, script) })
	// As in a hosted app, it is the app's server that calls the gateway, and that holds the token.
	mux.Handle("/mcp", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL, r.Out.Host = gateway, gateway.Host
		r.Out.Header.Set("Authorization", app.Header.Get("Authorization"))
		maps.DeleteFunc(r.Out.Header, func(name string, _ []string) bool {
			return name == "Origin" || strings.HasPrefix(name, "Sec-")
		})
	}})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	browser := browsertest.Start(t)
	browser.Open(server.URL)
	return &chat{browser, t}
}

// run runs a subtest in the same browser.
func (c *chat) run(name string, test func(*testing.T)) {
	outer := *c
	c.t.Run(name, func(t *testing.T) {
		c.Browser, c.t = outer.For(t), t
		defer func() { *c = outer }()
		test(t)
	})
}

// scene is a Scene of host.ts with a result of the test's own making. An answer that is a string is sent as it is.
func scene(tool string, hints gt.Args, answer any) gt.Args {
	text, isText := answer.(string)
	if !isText {
		encoded, _ := json.Marshal(answer) // the tests' own plain values
		text = string(encoded)
	}
	return gt.Args{"tool": tool, "result": gt.Args{
		"content": []gt.Args{{"type": "text", "text": text}}, "_meta": gt.Args{"odoo-mcpd/view": hints},
	}}
}

// with leaves the arguments as they are, for the next subtest.
func with(args gt.Args, name string, value any) gt.Args {
	return gt.With(maps.Clone(args), name, value)
}

// call calls a tool, and shows its result. The name is that of the screenshot.
func (c *chat) call(name, tool string, args gt.Args) sight {
	c.t.Helper()
	return c.show(name, gt.Args{"tool": tool, "arguments": args})
}

// show takes a Scene of host.ts.
func (c *chat) show(name string, scene gt.Args) sight {
	c.t.Helper()
	return c.after(name, fmt.Sprintf("show(%s)", gt.JSON(c.t, scene)))
}

// press clicks what a CSS selector matches in the wide view.
func (c *chat) press(name, selector string) sight {
	c.t.Helper()
	middle := gt.Decode[[2]float64](c.t, c.Evaluate(fmt.Sprintf("middleOf(%q)", selector)))
	c.ClickAt(middle[0], middle[1])
	return c.after(name, "")
}

// after runs a script, and fails the test if a view then errs, overflows, or sends anything but what it needs to.
func (c *chat) after(name, script string) sight {
	c.t.Helper()
	got := gt.Decode[sight](c.t, c.Await(fmt.Sprintf("Promise.resolve(%s).then(look)", script)))
	unexpected := slices.DeleteFunc(slices.Clone(got.Methods), func(method string) bool {
		return slices.Contains([]string{
			"ui/initialize", "ui/notifications/initialized", "ui/notifications/size-changed", "ui/open-link",
		}, method)
	})
	if faults := slices.Concat(got.Faults, unexpected); len(faults) > 0 {
		c.t.Errorf("%s: %q\n%s", name, faults, got.Result)
	}
	if name != "" {
		c.ScreenshotOf("#both", "view-"+name)
	}
	return got
}

// each evaluates an expression for every element e that a CSS selector matches in the wide view, and joins the texts.
func (c *chat) each(selector, expression string) string {
	c.t.Helper()
	return c.Evaluate(fmt.Sprintf(`all(%q).map(e => %s).join("|")`, selector, expression))
}

func (c *chat) count(selector string) int {
	c.t.Helper()
	return len(strings.Fields(c.Evaluate(fmt.Sprintf(`all(%q).map(e => e.tagName).join(" ")`, selector))))
}
