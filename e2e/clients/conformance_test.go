//go:build clients

package clients

import (
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const conformance = "node_modules/@modelcontextprotocol/conformance/dist/index.js"

// conformancePrompt is the one whose arguments the suite has completed.
const conformancePrompt = `
skills: [{name: test_prompt_with_arguments, description: A test., groups: [Sales], instructions: None.}]
`

var somethingPassed = regexp.MustCompile(`Passed: [1-9]`)

func TestServerConformance(t *testing.T) {
	t.Parallel()
	// The suite takes no token, so a proxy adds one. It passes Host and Origin on as they came.
	proxy := httptest.NewUnstartedServer(nil)
	defer proxy.Close()
	public := "http://" + proxy.Listener.Addr().String()
	g := gt.Start(t, salesPolicy+conformancePrompt, func(options *server.Options, _ *odoo.Options) {
		options.PublicURL, options.TrustedProxies = gt.ParseURL(t, public), nil
	})
	key, target := gt.NewKey(t, g.Odoo.NewUser(t)), gt.ParseURL(t, g.URL)
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+key)
	}}
	proxy.Start()

	for version, scenarios := range map[string][]string{
		"2025-11-25": {
			"server-initialize", "ping", "tools-list", "resources-list", "dns-rebinding-protection",
			"completion-complete",
		},
		"2026-07-28": {
			"tools-list", "resources-list", "dns-rebinding-protection", "http-header-validation", "caching",
			"sep-2164-resource-not-found", "input-required-result-unsupported-methods", "server-stateless",
			"completion-complete",
		},
	} {
		for _, scenario := range scenarios {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				output := startNode(t, nil, conformance, "server", "--url", public+"/mcp",
					"--spec-version", version, "--scenario", scenario, "--expected-failures", "baseline.yml").wait()
				if !somethingPassed.MatchString(output) {
					t.Error("the scenario checked nothing")
				}
			})
		}
	}
}
