package odoo

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// SettingsGroup is the group of Settings administrators.
const SettingsGroup = "base.group_system"

var (
	// carrierNAT is also the range of mesh VPNs.
	carrierNAT     = netip.MustParsePrefix("100.64.0.0/10")
	privateDomains = []string{
		"localhost", "local", "localdomain", "internal", "intranet", "lan", "home", "corp", "private", "arpa", "svc",
		"consul", "docker", "test",
	}
)

// privateHost reports whether a host's name or address means something only inside one network.
func privateHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		address = address.Unmap()
		return !address.IsGlobalUnicast() || address.IsPrivate() || carrierNAT.Contains(address)
	}
	labels := strings.Split(strings.ToLower(strings.TrimSuffix(host, ".")), ".")
	last := labels[len(labels)-1]
	return len(labels) == 1 || slices.Contains(privateDomains, last) || strings.Trim(last, "0123456789") == ""
}

// MayRewriteBaseURL reports whether SignIn needs CheckBaseURL before it. When a Settings administrator signs in,
// Odoo sets web.base.url, the start of every link that it mails out, to the address that was called.
func (c *Client) MayRewriteBaseURL() bool {
	return c.options.Upstream == nil && privateHost(c.options.URL.Hostname())
}

// CheckBaseURL refuses a sign-in that might change web.base.url. current is its value, or "" if that is not known.
func (c *Client) CheckBaseURL(ctx context.Context, current, login, password string, from netip.Addr) error {
	if c.isBaseURL(current) {
		return nil
	}
	// The external API takes a password in place of a key, and leaves web.base.url alone.
	user := NewAPIKey(0, login, password)
	conn, err := c.As(ctx, externalAPI{user}, from)
	if err != nil {
		return err
	}
	if user.userID, err = user.authenticate(ctx, conn); fault.Is(err, fault.Unauthenticated) {
		// It refuses a two-factor user's password exactly as it does a wrong one.
		return fault.New(fault.Unauthenticated, "odoo.wrong_password_or_key", c.baseURLAdvice(current))
	} else if err != nil {
		return err
	}
	if administrator, err := conn.HasGroup(ctx, SettingsGroup); !administrator || err != nil {
		return err
	}
	frozen, err := conn.parameter(ctx, "web.base.url.freeze")
	if frozen != "" || err != nil {
		return err
	}
	if current, err = conn.parameter(ctx, "web.base.url"); c.isBaseURL(current) || err != nil {
		return err
	}
	return fault.New(fault.Barred, "odoo.admin_password_unsafe", c.baseURLAdvice(current))
}

func (c *Client) isBaseURL(value string) bool {
	return strings.EqualFold(strings.TrimSuffix(value, "/"), c.URL())
}

// baseURLAdvice is for the operator, so the log may hold all of it.
func (c *Client) baseURLAdvice(current string) *fault.Error {
	var public any = fault.Safe(current)
	if current == "" {
		public = fault.New(fault.Invalid, "odoo.base_url_unknown")
	}
	return fault.New(fault.Invalid, "odoo.base_url_advice", public, fault.Safe(c.URL()))
}

func (c *Conn) parameter(ctx context.Context, key string) (string, error) {
	var value Text
	err := c.Call(ctx, Call{Model: "ir.config_parameter", Method: "get_param", Args: []Arg{{"key", key}}}, &value)
	return string(value), err
}

// externalAPI is a credential that keeps to /jsonrpc.
type externalAPI struct{ *APIKey }

func (e externalAPI) call(ctx context.Context, conn *Conn, call Call, out any) error {
	return e.execute(ctx, conn, call, out)
}
