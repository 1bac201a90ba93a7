package operating

import (
	"crypto/rand"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// example is a file under packaging, with the test's addresses in place of its own.
func (i *installation) example(t *testing.T, file string, replacements ...string) string {
	text, err := os.ReadFile(filepath.Join("../../packaging", file))
	gt.Must(t, err)
	return strings.NewReplacer(append(replacements, "127.0.0.1:8070", i.listen,
		"127.0.0.1:8069", gt.ParseURL(t, i.Odoo.URL).Host)...).Replace(string(text))
}

func startNginx(t *testing.T, i *installation, layout, address string) {
	chain, key := issue(t, "nginx", 90)
	dir := t.TempDir()
	write(t, filepath.Join(dir, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
			uwsgi_temp_path uwsgi; scgi_temp_path scgi;
		`+i.example(t, "nginx/"+layout+".conf", "listen 443", "listen "+address,
		"/etc/ssl/example/fullchain.pem", chain, "/etc/ssl/example/privkey.pem", key)+"}")
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on an ordinary user's PATH in Debian
	}
	start(t, exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr"))
}

// startCaddy gives Caddy a certificate, and turns off all that could make it order one.
func startCaddy(t *testing.T, i *installation, layout, address string) {
	chain, key := issue(t, "caddy", 90)
	dir, site := t.TempDir(), "https://"+address+" {\nbind 127.0.0.1\ntls "+chain+" "+key
	file := write(t, filepath.Join(dir, "Caddyfile"), "{\nadmin off\nauto_https off\nocsp_stapling off\n}\n"+
		i.example(t, "caddy/"+layout+".Caddyfile", "mcp.example.com {", site, "erp.example.com {", site))
	command := exec.CommandContext(t.Context(), "caddy", "run", "--config", file, "--adapter", "caddyfile")
	command.Env = append(os.Environ(), "XDG_CONFIG_HOME="+dir, "XDG_DATA_HOME="+dir)
	start(t, command)
}

func TestProxyExamples(t *testing.T) {
	t.Parallel()
	user := install(t, contactsPolicy).Odoo.NewUser(t, "base.group_partner_manager")
	key := gt.NewKey(t, user)
	for proxy, startProxy := range map[string]func(*testing.T, *installation, string, string){
		"nginx": startNginx, "Caddy": startCaddy,
	} {
		for _, layout := range []string{"own-host", "mounted"} {
			t.Run(proxy+" "+layout, func(t *testing.T) {
				address := freeAddress(t)
				i := install(t, contactsPolicy, "--public-url", "https://"+address, "--trusted-proxy", "127.0.0.1")
				if i.URL = "https://" + address; layout == "mounted" {
					i.flags = append(i.flags, "--odoo", i.URL, "--odoo-upstream", i.Odoo.URL)
				}
				startProxy(t, i, layout, address)
				awaitListener(t, address)
				expectFindings(t, i.run(t, false, "doctor"), "FAIL public URL The proxy answers HTTP 502")

				i.serve(t)
				report := i.run(t, true, "doctor", "--odoo-key", key)
				expectFindings(t, report, "ok discovery", "ok TLS")
				gt.Lacks(t, report, "Fix:")

				app, name := i.App(key), "Proxy "+rand.Text()
				app.Request(t, "ping", gt.Args{"_meta": gt.Args{"padding": strings.Repeat("x", 2<<20)}}).Expect(t,
					http.StatusOK)
				proposed := gt.Decode[change](t,
					app.Call(t, "create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": name}}))
				i.SignIn(t, user).Get(t, proposed.ApproveURL).Submit(t, "Approve", nil).Expect(t, http.StatusOK,
					"Applied")
				gt.Contains(t, app.Call(t, "search_records", gt.Args{"model": "res.partner", "query": name}), name)
				if layout == "mounted" {
					get(t, i.URL+"/web/login").Expect(t, http.StatusOK, "csrf_token")
					gt.Same(t, get(t, i.URL+"/mcpherson").Header.Get("X-Request-Id"), "")
				}
			})
		}
	}
}
