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

// Inspect checks that a request is meant for this gateway, and finds its sender and the configuration in force.
func (g *Gateway) Inspect(r *http.Request) (RequestInfo, error) {
	peer := peerAddress(r)
	info := RequestInfo{Time: time.Now(), Address: g.clientAddress(peer, r.Header)}
	if !g.answersTo(r.Host) && !g.trusts(peer) {
		return info, fault.New(fault.Denied, "gateway.wrong_host")
	}
	var err error
	if info.Config, err = g.parts.Settings.Current(r.Context()); err != nil {
		return info, g.Explain(r.Context(), err)
	}
	g.parts.Odoo.SetLimits(odoo.Limits{
		Concurrency: info.Config.OdooConcurrency,
		PerSecond:   info.Config.OdooRequestsPerSecond,
		Timeout:     time.Duration(info.Config.OdooTimeoutSeconds) * time.Second,
	})
	return info, nil
}

// IgnoresProxy reports whether a request names its sender, but came through a proxy that is not trusted to say so.
func (g *Gateway) IgnoresProxy(r *http.Request) bool {
	return r.Header.Get("X-Forwarded-For") != "" && !g.trusts(peerAddress(r))
}

func peerAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // always valid on a TCP listener
	return peer.Addr().Unmap()
}

// answersTo refuses the names that a web page could have pointed at this machine (DNS rebinding).
func (g *Gateway) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	_, notAnAddress := netip.ParseAddr(name)
	return notAnAddress == nil || strings.EqualFold(name, "localhost") ||
		strings.EqualFold(name, g.parts.PublicURL.Hostname())
}

func (g *Gateway) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(g.parts.TrustedProxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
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
