package odoo

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

// versionPath answers anyone, with or without a database.
const versionPath = "/web/webclient/version_info"

// serverTTL is how long an upgrade of Odoo can go unnoticed.
const serverTTL = 10 * time.Minute

// Server is what Odoo says about itself.
type Server struct {
	Version Version
	// VersionInfo is all that Odoo says of its version.
	VersionInfo Record
	Database    string
	loadedAt    time.Time
}

// Server returns Odoo's version and the database to use. A fault.Invalid means that the options must change.
func (c *Client) Server(ctx context.Context) (*Server, error) {
	known := c.server.Load()
	if known != nil && time.Since(known.loadedAt) < serverTTL {
		return known, nil
	}
	server, err := c.version(ctx)
	if err != nil {
		return nil, err
	}
	if known != nil {
		server.Database = known.Database // a database made since then must not change the choice
	} else if server.Database, err = c.database(ctx); err != nil {
		return nil, err
	}
	c.server.Store(server)
	return server, nil
}

func (c *Client) version(ctx context.Context) (*Server, error) {
	var info exactValue
	if err := c.rpc(ctx, request{path: versionPath}, nil, &info); err != nil {
		// The route that 19 added, and that later versions may have alone.
		if reply, newErr := c.send(ctx, request{path: "/web/version"}); newErr != nil ||
			reply.decodeJSON2(&info) != nil {
			return nil, err
		}
	}
	values, _ := info.any.(map[string]any)
	version, err := parseVersion(cmp.Or(Record(values).Text("server_version"), Record(values).Text("version")))
	if err != nil {
		return nil, err
	}
	return &Server{Version: version, VersionInfo: values, loadedAt: time.Now()}, nil
}

func (c *Client) database(ctx context.Context) (string, error) {
	var names []string
	err := c.rpc(ctx, request{path: "/web/database/list"}, nil, &names)
	listed := err == nil
	switch wanted := c.options.Database; {
	case wanted != "" && (!listed || slices.Contains(names, wanted)):
		return wanted, nil
	case wanted != "":
		return "", fault.New(fault.Invalid, "odoo.no_such_database", wanted, strings.Join(names, ", "))
	case fault.Is(err, fault.Unauthenticated, fault.OdooDenied, fault.OdooFailed, fault.NotFound):
		return "", fault.New(fault.Invalid, "odoo.databases_unlisted")
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", fault.New(fault.Invalid, "odoo.no_database")
	case len(names) > 1:
		return "", fault.New(fault.Invalid, "odoo.several_databases", strings.Join(names, ", "))
	}
	return names[0], nil
}
