package gateway

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
)

// RequestInfo is what is known of a request before anyone is identified.
type RequestInfo struct {
	Time    time.Time
	Address netip.Addr
	Config  *settings.Config
}

// Accept is the first step of every route that apps call. It checks the host, the master switch and, for a request from
// a web page, its origin. If a check fails, it answers by calling the protocol's own refuse.
func (g *Gateway) Accept(
	w http.ResponseWriter, r *http.Request, refuse func(http.ResponseWriter, error),
) (info RequestInfo, ok bool) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Vary", "Origin")
	info, err := g.Inspect(r)
	switch origin := r.Header.Get("Origin"); {
	case err != nil:
		refuse(w, err)
	case !info.Config.Enabled:
		refuse(w, fault.New(fault.SwitchedOff, "gateway.switched_off", g.origin))
	case origin == "" || origin == g.origin:
		return info, true
	case slices.Contains(info.Config.AllowedOrigins, origin):
		return info, !allowOrigin(w, r, origin)
	default:
		refuse(w, fault.New(fault.Denied, "gateway.origin_not_allowed"))
	}
	return info, false
}

// allowOrigin lets a listed origin read the answer, and reports whether the request was only its preflight,
// which it then answers.
func allowOrigin(w http.ResponseWriter, r *http.Request, origin string) (preflight bool) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After, X-Request-Id")
	if r.Method != http.MethodOptions {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Allow-Headers",
		"Authorization, Content-Type, Accept, Mcp-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id")
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// Inspect checks that a request is meant for this gateway, and finds its client and the configuration in force.
func (g *Gateway) Inspect(r *http.Request) (RequestInfo, error) {
	peer := peerAddress(r)
	info := RequestInfo{Time: time.Now(), Address: g.clientAddress(peer, r.Header)}
	if !g.allowsHost(r.Host) && !g.trusts(peer) {
		return info, fault.New(fault.Denied, "gateway.wrong_host")
	}
	var err error
	if info.Config, err = g.options.Settings.Current(r.Context()); err != nil {
		return info, g.Explain(r.Context(), err)
	}
	g.options.Odoo.SetLimits(odoo.Limits{
		Concurrency: info.Config.OdooConcurrency,
		PerSecond:   info.Config.OdooRequestsPerSecond,
		Timeout:     time.Duration(info.Config.OdooTimeoutSeconds) * time.Second,
	})
	return info, nil
}

// IgnoresProxy reports whether a request names its client, but came through a proxy that is not trusted to say so.
func (g *Gateway) IgnoresProxy(r *http.Request) bool {
	return r.Header.Get("X-Forwarded-For") != "" && !g.trusts(peerAddress(r))
}

func peerAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // always valid on a TCP listener
	return peer.Addr().Unmap()
}

// allowsHost refuses the names that a web page could have pointed at this machine (DNS rebinding).
func (g *Gateway) allowsHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	_, notAnAddress := netip.ParseAddr(name)
	return notAnAddress == nil || strings.EqualFold(name, "localhost") ||
		strings.EqualFold(name, g.options.PublicURL.Hostname())
}

func (g *Gateway) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(g.options.TrustedProxies, func(proxy netip.Prefix) bool {
		return proxy.Contains(address)
	})
}

// clientAddress walks back along X-Forwarded-For for as long as the hop that wrote the entry is trusted.
func (g *Gateway) clientAddress(peer netip.Addr, header http.Header) netip.Addr {
	hops := strings.Join(header.Values("X-Forwarded-For"), ",")
	for hops != "" && g.trusts(peer) {
		comma := strings.LastIndexByte(hops, ',')
		hop := strings.TrimSpace(hops[comma+1:])
		address, err := netip.ParseAddr(hop)
		if withPort, portErr := netip.ParseAddrPort(hop); portErr == nil {
			address = withPort.Addr()
		} else if err != nil {
			break
		}
		peer, hops = address.Unmap().WithZone(""), hops[:max(comma, 0)]
	}
	return peer
}
