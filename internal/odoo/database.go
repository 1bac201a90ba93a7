package odoo

import (
	"context"
	"errors"
	"net/url"
)

// Where one host has several databases, Odoo finds a request's database in its session. A session that names none
// has no routes, and neither has any while the database is down: from 16 to 18, both are a bare HTTP 404.

var errNoRoute = errors.New("the session leads to no database")

// chooseDatabase gives the gateway's database to a session that has none, or to a new one if sessionID is empty.
func (c *Client) chooseDatabase(ctx context.Context, device Device, sessionID string) (*response, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return nil, err
	}
	// With somewhere to go, a session that is signed in is not sent the whole web client.
	return c.send(ctx, device.request("/web?redirect=/&db="+url.QueryEscape(server.Database), sessionID))
}

// CheckDatabase fails unless Odoo can reach its database.
// It puts no one's session at stake: Odoo may sign out one that comes while it cannot.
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

// restoreDatabase gives a session that found no route its database again, and reports whether it could. If Odoo has lost the
// session, it then says so. If it only struck the database from it, as 16 and 17 do in an outage,
// the session works again.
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
