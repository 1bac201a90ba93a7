package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/requestid"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/settings"
)

const (
	// renewalOverdue is well after the time at which ACME clients renew.
	renewalOverdue = 7 * 24 * time.Hour
	routingFix     = "Make the proxy pass /mcp, /mcp/… and /.well-known/oauth-… to the gateway unchanged, " +
		"with their headers."
)

// reply is a response from the public URL, with its body read.
type reply struct {
	status int
	header http.Header
	tls    *tls.ConnectionState
	body   []byte
}

// send makes a request as an app would.
func (d checker) send(ctx context.Context, method, path string) (*reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, d.PublicURL.String()+path, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // reading reports what matters
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return &reply{response.StatusCode, response.Header, response.TLS, body}, err
}

// decode reports whether the answer is the gateway's own JSON, and decodes it.
func (a *reply) decode(out any) bool {
	return a.header.Get(requestid.Header) != "" && json.Unmarshal(a.body, out) == nil
}

// publicURL checks the way from an app to the gateway, and reports whether there is one.
func (d checker) publicURL(ctx context.Context) bool {
	c := d.check("public URL")
	got, err := d.send(ctx, http.MethodGet, server.ReadyPath)
	var readiness server.Readiness
	switch _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); {
	case untrusted:
		c.fail(err.Error(),
			"Serve a current certificate for this name, with its whole chain, from an authority that the apps trust.")
		return false
	case err != nil:
		c.fail(err.Error(),
			"Start `odoo-mcpd serve` and its proxy, and check --public-url, its DNS name and the firewall.")
		return false
	case got.status == http.StatusBadGateway || got.status == http.StatusGatewayTimeout:
		c.fail(fmt.Sprintf("The proxy answers HTTP %d: it does not reach the gateway.", got.status),
			"Start `odoo-mcpd serve`, and point the proxy at its --listen.")
		return false
	case !got.decode(&readiness) || readiness.Status == "":
		c.fail(fmt.Sprintf("%s%s answers HTTP %d, but not as the gateway does.",
			d.PublicURL, server.ReadyPath, got.status), routingFix)
		return false
	case got.status != http.StatusOK:
		c.fail("The gateway is not ready: "+readiness.Status+".", "Read the server's log, and check its store.")
		return false
	}
	c.ok("The gateway answers at %s.", d.PublicURL)
	if readiness.UntrustedProxy {
		d.check("proxy").warn("The gateway does not trust its proxy, so all people share one address in the log and "+
			"in the limit on wrong passwords.",
			"Give serve the proxy's address with --trusted-proxy.")
	}
	d.encryption(got.tls)
	return true
}

func (d checker) encryption(state *tls.ConnectionState) {
	const fix = "Put a proxy with TLS in front, or use --acme or --tls-cert; then give --public-url the https address."
	switch c, host := d.check("TLS"), d.PublicURL.Hostname(); {
	case state != nil && time.Until(state.PeerCertificates[0].NotAfter) < renewalOverdue:
		c.warn("The certificate expires on "+state.PeerCertificates[0].NotAfter.Format(time.DateOnly)+".",
			"Renew it, unless it is meant to be short-lived.")
	case state != nil:
		c.ok("The certificate is valid until %s.", state.PeerCertificates[0].NotAfter.Format(time.DateOnly))
	case host == "localhost" || net.ParseIP(host).IsLoopback():
		c.warn("The address is plain HTTP on loopback, so only apps on this machine can connect.", fix)
	default:
		c.fail("Passwords and tokens travel unencrypted, and most apps refuse to connect.", fix)
	}
}

// discovery follows the path of an app that knows only the MCP URL.
func (d checker) discovery(ctx context.Context, config *settings.Config) {
	c, origin := d.check("discovery"), settings.Origin(d.PublicURL)
	if !config.OAuthOn {
		c.skip("OAuth is switched off, so apps need a key.", "To let people connect by signing in, set `oauth: true`.")
		return
	}
	const resourcePath = "/.well-known/oauth-protected-resource/mcp"
	const serverPath = "/.well-known/oauth-authorization-server"
	var names struct {
		Resource string `json:"resource"`
		Issuer   string `json:"issuer"`
	}
	for _, path := range []string{resourcePath, serverPath} {
		if got, err := d.send(ctx, http.MethodGet, path); err != nil {
			c.fail(err.Error(), routingFix)
			return
		} else if got.status != http.StatusOK || !got.decode(&names) {
			c.fail(fmt.Sprintf("%s%s answers HTTP %d, without the gateway's document.", origin, path, got.status),
				routingFix)
			return
		}
	}
	if names.Issuer != origin || names.Resource != origin+"/mcp" {
		c.fail(fmt.Sprintf("The gateway calls itself %q, so apps that come by %s refuse it.", names.Issuer, origin),
			"Start serve with --public-url "+origin+".")
		return
	}
	switch got, err := d.send(ctx, http.MethodPost, "/mcp"); {
	case err != nil:
		c.fail(err.Error(), routingFix)
	case got.status != http.StatusUnauthorized ||
		!strings.Contains(got.header.Get("WWW-Authenticate"), origin+resourcePath):
		c.fail(fmt.Sprintf("%s/mcp answers HTTP %d, without the WWW-Authenticate header that starts a sign-in.",
			origin, got.status), routingFix)
	default:
		c.ok("An app finds its way from %s/mcp to the sign-in.", origin)
	}
}
