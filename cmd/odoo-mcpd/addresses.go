package main

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/settings"
)

// urlFlag is a flag that takes the address of a web server.
type urlFlag struct{ url *url.URL }

// UnmarshalText also takes an address copied from a browser's bar or an app's settings, and keeps its origin.
func (s *urlFlag) UnmarshalText(text []byte) error {
	given, err := url.Parse(strings.TrimSpace(string(text)))
	if err != nil || given.Scheme != "http" && given.Scheme != "https" || given.Hostname() == "" {
		return errors.New("give an address that starts with https:// or http://")
	}
	if given.User != nil {
		return errors.New("give the address without a user or password")
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(given.Path, "/"), "/")
	if !slices.Contains([]string{"", "odoo", "web", "mcp"}, first) {
		return fmt.Errorf("give the address without the path %s: neither Odoo nor the gateway can be served below one",
			given.Path)
	}
	s.url, err = url.Parse(settings.Origin(given))
	return err
}

// prefixFlag is a flag that takes a CIDR range or one address.
type prefixFlag struct{ prefix netip.Prefix }

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *prefixFlag) UnmarshalText(text []byte) (err error) {
	given := strings.TrimSpace(string(text))
	if address, notOne := netip.ParseAddr(given); notOne == nil {
		n.prefix = netip.PrefixFrom(address, address.BitLen())
	} else if n.prefix, err = netip.ParsePrefix(given); err != nil {
		return fmt.Errorf("%q is neither an address nor a range such as 10.0.0.0/8", given)
	}
	return nil
}

// localURL is the address of a listener, for a gateway that was given no public one.
func localURL(listening netip.AddrPort) *url.URL {
	if listening.Addr().IsUnspecified() {
		listening = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listening.Port())
	}
	return &url.URL{Scheme: "http", Host: netip.AddrPortFrom(listening.Addr().Unmap(), listening.Port()).String()}
}
