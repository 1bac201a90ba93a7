package operating

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// expectFindings checks that a report has each finding, however it is spaced, and a fix for all that is not well.
func expectFindings(t *testing.T, report string, findings ...string) {
	t.Helper()
	gt.Contains(t, strings.Join(strings.Fields(report), " "), findings...)
	lines := strings.Split(report, "\n")
	for n, line := range lines {
		if verdict, _, _ := strings.Cut(line, " "); verdict == "FAIL" || verdict == "warn" || verdict == "skip" {
			gt.Contains(t, lines[n+1], "Fix: ")
		}
	}
}

func TestDoctorOnOdoo(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	i := install(t, contactsPolicy, "--odoo-upstream", tap.URL)
	i.serve(t)
	key := gt.NewKey(t, i.Odoo.NewUser(t))
	expectFindings(t, i.run(t, true, "doctor", "--odoo-key", key),
		"ok store", "ok sealing key", "ok settings", "ok odoo", "ok version", "ok database "+i.Odoo.DB, "ok proxy_mode",
		"ok groups", "ok public URL", "warn TLS", "ok discovery")
	expectFindings(t, i.run(t, true, "doctor"), "skip groups")
	expectFindings(t, i.run(t, false, "doctor", "--odoo-key", "admin:password"), "FAIL groups They cannot be looked up")
	expectFindings(t, i.run(t, false, "doctor", "--db", "typo"), `FAIL database Odoo has no database "typo"`, i.Odoo.DB)
	expectFindings(t, i.run(t, false, "doctor", "--odoo-upstream", "http://"+freeAddress(t)), "FAIL odoo",
		"connection refused",
		"ok public URL")

	answer := func(path, body string) {
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == path {
				_, _ = io.WriteString(w, body)
			} else {
				tap.Odoo.ServeHTTP(w, r)
			}
		})
	}
	answer("/web/webclient/version_info", `{"jsonrpc": "2.0", "result": {"server_version": "13.0"}}`)
	expectFindings(t, i.run(t, false, "doctor"), "ok odoo", "FAIL version", "14 or later")
	answer("/web/webclient/version_info", `{"jsonrpc": "2.0", "result": {"server_version": "saas~23.1"}}`)
	expectFindings(t, i.run(t, true, "doctor"), "warn version")
	answer("/web/database/list", `{"jsonrpc": "2.0", "error": {"data": {"name": "odoo.exceptions.AccessDenied"}}}`)
	expectFindings(t, i.run(t, true, "doctor"), "skip database")
	answer("/web//login", "")
	expectFindings(t, i.run(t, true, "doctor"), "skip proxy_mode")
	// Without this header Odoo does as it does without proxy_mode.
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("X-Forwarded-Host")
		tap.Odoo.ServeHTTP(w, r)
	})
	expectFindings(t, i.run(t, true, "doctor"), "warn proxy_mode", "proxy_mode = True")

	i.apply(t, "{settings: {user_group: base.no_users}, access_groups: [{name: Sales, members: {odoo_groups: "+
		"[base.group_user, base.no_sellers]}}]}")
	report := i.run(t, false, "doctor", "--odoo-key", key)
	expectFindings(t, report, "FAIL groups Odoo has no group base.no_users", "FAIL groups Policy names base.no_sellers",
		"warn settings No access group")
	gt.Lacks(t, report, "base.group_user", key)
}

func TestDoctorOnThePublicURL(t *testing.T) {
	t.Parallel()
	i := install(t, contactsPolicy)
	expectFindings(t, i.run(t, false, "doctor"), "FAIL public URL", "Start `odoo-mcpd serve`", "skip sealing key")
	i.serve(t)

	gateway := httputil.NewSingleHostReverseProxy(gt.ParseURL(t, i.URL))
	through := func(prefix string) string {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, prefix) {
				gateway.ServeHTTP(w, r)
			}
		}))
		defer proxy.Close()
		return i.run(t, false, "doctor", "--public-url", proxy.URL)
	}
	expectFindings(t, through("/elsewhere"), "FAIL public URL", "not as the gateway does")
	expectFindings(t, through("/mcp"), "ok public URL", "warn proxy", "--trusted-proxy", "FAIL discovery",
		"/.well-known/oauth-protected-resource/mcp answers")
	expectFindings(t, through("/"), `FAIL discovery The gateway calls itself "`+i.URL, "--public-url")

	stranger := httptest.NewTLSServer(gateway)
	defer stranger.Close()
	expectFindings(t, i.run(t, false, "doctor", "--public-url", stranger.URL), "FAIL public URL", "whole chain")

	i.apply(t, "settings: {oauth: false}")
	expectFindings(t, i.run(t, true, "doctor"), "skip discovery")
	i.apply(t, "settings: {enabled: false}")
	expectFindings(t, i.run(t, false, "doctor"), "FAIL settings The server is switched off")
}

func TestDoctorOnTheStoreAndItsKey(t *testing.T) {
	t.Parallel()
	i := install(t, contactsPolicy)
	i.serve(t)
	i.SignIn(t, i.Odoo.NewUser(t))

	key := filepath.Join(i.Data, "sealing.key")
	gt.Must(t, os.Chmod(key, 0o644))
	expectFindings(t, i.run(t, true, "doctor"), "warn sealing key", "chmod 600")
	write(t, key, strings.Repeat("ab", 32))
	expectFindings(t, i.run(t, false, "doctor"), "FAIL sealing key", "not the key")
	gt.Must(t, os.Remove(key))
	expectFindings(t, i.run(t, false, "doctor"), "FAIL sealing key", "key replace")

	elsewhere := filepath.Join(t.TempDir(), "typo")
	expectFindings(t, i.run(t, false, "doctor", "--data", elsewhere), "FAIL store The data folder")
	for _, path := range []string{key, elsewhere} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("doctor made %s", path)
		}
	}
	damaged := t.TempDir()
	write(t, filepath.Join(damaged, "odoo-mcpd.db"), strings.Repeat("not a database", 100))
	expectFindings(t, i.run(t, false, "doctor", "--data", damaged), "FAIL store", "restore a backup")
}
