package odoo

import (
	"context"
	"errors"
	"net/url"
)

// If one host has several databases, Odoo takes a request's database from its session. Odoo 16 to 18 answer a bare HTTP
// 404 both to a session without a database and while the database is down.

var errNoRoute = errors.New("the session leads to no database")

// chooseDatabase gives the gateway's database to a session that has none, or to a new one if sessionID is empty.
func (c *Client) chooseDatabase(ctx context.Context, device Device, sessionID string) (*response, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return nil, err
	}
	// The redirect keeps Odoo from sending the whole web client to a session that is signed in.
	return c.send(ctx, device.request("/web?redirect=/&db="+url.QueryEscape(server.Database), sessionID))
}

// CheckDatabase fails unless Odoo can reach its database. It uses an anonymous session, because Odoo may sign out a
// session that arrives while the database is down.
func (c *Client) CheckDatabase(ctx context.Context) error {
	reply, err := c.chooseDatabase(ctx, Device{}, "")
	if err != nil {
		return err
	}
	anonymous := NewSession(0, reply.sessionID(""), Device{}, nil)
	if err := anonymous.rpcOnce(ctx, c, "/web/session/check", nil, nil); !errors.Is(err, sessionExpired) {
		return err
	}
	return nil
}

// restoreDatabase selects the database again for a session that got HTTP 404, and reports whether it could. Odoo 16 and
// 17 remove the database from a session during an outage, and such a session then works again. For a session that Odoo
// has lost, the next call says that it has expired.
func (s *Session) restoreDatabase(ctx context.Context, client *Client) bool {
	if client.CheckDatabase(ctx) != nil {
		return false
	}
	sent := s.id.Load()
	reply, err := client.chooseDatabase(ctx, s.device, *sent)
	if err == nil && SameSession(reply.sessionID(*sent), *sent) {
		s.followRotation(ctx, sent, reply)
	}
	return err == nil
}
