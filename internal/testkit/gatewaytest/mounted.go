package gatewaytest

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/testkit/wait"
)

// nginxConfig takes nginx's address, the gateway's and Odoo's.
// Its proxied locations are those of docs/reference/sign-in.md.
const nginxConfig = `
daemon off; master_process off; pid nginx.pid; error_log stderr warn;
events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
  server {
    listen %s;
    client_max_body_size 32m;
    proxy_buffer_size 16k;
    proxy_buffers 8 16k;
    proxy_read_timeout 180s;
    proxy_set_header Host $http_host;
    proxy_set_header X-Forwarded-Host $http_host;
    proxy_set_header X-Forwarded-Proto $scheme;
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
    location ~ ^/(mcp(/|$)|\.well-known/(oauth-|openid-configuration)) { proxy_pass %s; }
    # Chromium asks for this at a time of its own choosing, and Odoo 14 would answer with the session of that time.
    location = /favicon.ico { return 204; }
    location / { proxy_pass %s; }
  }
}
`

// StartMounted is Start for a gateway on Odoo's own host: a real nginx, at Gateway.URL, serves both.
// With [Tap.Upstream], the browser's requests pass the tap too.
// A Settings administrator who signed in there would rewrite the web.base.url that all tests share.
func StartMounted(t testing.TB, config string, options ...Option) *Gateway {
	t.Helper()
	reserved, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	address := reserved.Addr().String()
	front := ParseURL(t, "http://"+address)
	var upstream *url.URL
	g := Start(t, config, append(options, func(s *server.Options, o *odoo.Options) {
		upstream = cmp.Or(o.Upstream, o.URL)
		s.PublicURL, o.URL, o.Upstream = front, front, upstream
	})...)

	dir := t.TempDir()
	Must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, g.URL, upstream),
		0o600))
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on an ordinary user's PATH in Debian
	}
	//nolint:gosec // the test's own folder
	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = g.output
	Must(t, reserved.Close())
	Must(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() }) // the end of the test kills it
	wait.Until(t, "nginx listens", func() bool {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && connection.Close() == nil
	})
	g.URL = front.String()
	return g
}
