package doctor

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

const (
	// newestKnown is the last version of Odoo that the tests run against.
	newestKnown = 19
	timeout     = 10 * time.Second
)

// odoo checks that Odoo answers, its version and the database, and reports whether it can be used.
func (d checker) odoo(ctx context.Context) bool {
	c := d.check("odoo")
	version, err := d.Odoo.Version(ctx)
	if err != nil && !fault.Is(err, fault.Invalid) {
		c.fail(cause(err), "Start Odoo, and check that this machine reaches it at --odoo, or at --odoo-upstream if "+
			"that is given, without a redirect.")
		return false
	}
	c.ok("%s answers.", d.Odoo.URL())

	switch c = d.check("version"); {
	case err != nil:
		c.fail(err.Error(), "Upgrade Odoo.")
		return false
	case version.Major > newestKnown:
		c.warn(fmt.Sprintf("Odoo %s is newer than %d, the last that was tested.", version.Name, newestKnown),
			"Look for a newer odoo-mcpd, and try changes on a copy of the database first.")
	default:
		c.ok("Odoo %s.", version.Name)
	}

	c = d.check("database")
	found, err := d.Odoo.Server(ctx)
	if err != nil {
		c.fail(cause(err), "Give --db a database that Odoo's dbfilter allows at this address.")
		return false
	}
	if d.Odoo.ListsDatabases(ctx) {
		c.ok("%s.", found.Database)
	} else {
		c.skip("Odoo does not list its databases, so the name "+found.Database+" is taken on trust.",
			"A sign-in proves it, and so does the check of the groups.")
	}
	return true
}

func (d checker) proxyMode(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	const fix = "Set `proxy_mode = True` in Odoo's configuration, and let the gateway dial Odoo's own port with " +
		"--odoo-upstream."
	c := d.check("proxy_mode")
	switch trusted, err := d.Odoo.TrustsForwardedHeaders(ctx); {
	case err != nil:
		c.skip("It cannot be told from here: "+err.Error()+".", fix)
	case !trusted:
		c.warn("It is off, or a proxy replaces the gateway's headers. Odoo may count everyone's wrong passwords "+
			"together, and make all wait.", fix)
	default:
		c.ok("Odoo learns each person's address from the gateway.")
	}
}

// groups checks that the Odoo groups which the configuration names exist. Only a user can ask.
func (d checker) groups(ctx context.Context, config *settings.Config) {
	c := d.check("groups")
	if d.OdooKey == "" {
		c.skip("Odoo shows its groups only to a user.",
			"Give an internal user's Odoo API key, as LOGIN:KEY, in ODOO_MCPD_ODOO_KEY.")
		return
	}
	missing, err := d.missingGroups(ctx, append([]string{config.UserGroup}, policy.OdooGroups(config.AccessGroups)...))
	if err != nil {
		c.fail("They cannot be looked up. "+cause(err),
			"Check ODOO_MCPD_ODOO_KEY, which must be an internal user's, and --db.")
		return
	}
	if missing == nil {
		c.ok("The user group, %s, and those that policy names exist.", config.UserGroup)
	}
	for _, group := range missing {
		if group == config.UserGroup {
			c.fail("Odoo has no group "+group+", so only administrators get in.",
				"Let the console's setup create it, or set `user_group` to the external id of a group that exists.")
		} else {
			c.fail("Policy names "+group+", which Odoo does not have.",
				"Correct it under the access group's `odoo_groups`, or install the app that brings it.")
		}
	}
}

func (d checker) missingGroups(ctx context.Context, groups []string) (missing []string, err error) {
	colon := strings.LastIndexByte(d.OdooKey, ':')
	key, err := d.Odoo.IdentifyKey(ctx, d.OdooKey[:max(colon, 0)], d.OdooKey[colon+1:], netip.Addr{})
	var conn *odoo.Conn
	if err == nil {
		conn, err = d.Odoo.As(ctx, key, netip.Addr{})
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(groups)
	for _, group := range slices.Compact(groups) {
		if id, err := conn.Ref(ctx, group); err != nil {
			return nil, err
		} else if id == 0 {
			missing = append(missing, group)
		}
	}
	return missing, nil
}
