package odoo

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

const (
	// SessionCookie is the cookie that names a web session.
	SessionCookie = "session_id"

	sessionExpired     = pythonError("SessionExpiredException")
	sessionRewriteTime = 250 * time.Millisecond
)

// Device is where a session was opened. Odoo may end a session that seems to move, so every request repeats it.
type Device struct {
	Address netip.Addr `json:"address,omitzero"`
	// UserAgent is empty for a session that the gateway opened itself.
	UserAgent string `json:"user_agent,omitzero"`
}

// request is a request from the device, in a session if sessionID is not empty.
func (d Device) request(path, sessionID string) request {
	r := request{path: path, from: d.Address, header: http.Header{}}
	if sessionID != "" {
		r.header.Set("Cookie", SessionCookie+"="+sessionID)
	}
	if d.UserAgent != "" {
		r.header.Set("User-Agent", d.UserAgent)
	}
	return r
}

// sessionID is the session that the answer tells a client to go on with, after it sent the given one.
func (a *response) sessionID(sent string) string {
	for _, cookie := range slices.Backward(a.cookies) {
		if cookie.Name == SessionCookie && cookie.Value != "" {
			return cookie.Value
		}
	}
	return sent
}

// Session is a web session of the gateway's own. It follows Odoo's rotation of the session id.
type Session struct {
	userID  int64
	id      atomic.Pointer[string]
	device  Device
	watcher RotationWatcher
}

// RotationWatcher keeps a stored session's id up to date.
type RotationWatcher interface {
	// Rotated is told of each new id.
	Rotated(ctx context.Context, from, to string)
	// AnswerLost is told of each answer that did not arrive, and may have carried one.
	AnswerLost()
}

// NewSession returns a user's session. watcher may be nil.
func NewSession(userID int64, id string, device Device, watcher RotationWatcher) *Session {
	session := &Session{userID: userID, device: device, watcher: watcher}
	session.id.Store(&id)
	return session
}

// UserID implements Credential.
func (s *Session) UserID() int64 { return s.userID }

// ID is the current session id. It is a secret.
func (s *Session) ID() string { return *s.id.Load() }

// Device is where the session was opened.
func (s *Session) Device() Device { return s.device }

// request is a request in the session, and the id that it carries, for follow.
func (s *Session) request(path string) (r request, sent *string) {
	sent = s.id.Load()
	r = s.device.request(path, *sent)
	r.userID = s.userID
	return r, sent
}

func (s *Session) call(ctx context.Context, conn *Conn, call Call, out any) error {
	args, kwargs := call.positional()
	params := map[string]any{"model": call.Model, "method": call.Method, "args": args, "kwargs": kwargs}
	return s.rpc(ctx, conn.client, call.path("/web/dataset/call_kw/"), params, out)
}

// rpc calls a JSON-RPC route in the session.
func (s *Session) rpc(ctx context.Context, client *Client, path string, params map[string]any, out any) error {
	err := s.rpcOnce(ctx, client, path, params, out)
	if errors.Is(err, errNoRoute) && s.restoreDatabase(ctx, client) {
		err = s.rpcOnce(ctx, client, path, params, out)
	}
	if !errors.Is(err, sessionExpired) {
		return err
	}
	// After a rotation, Odoo 19 deletes a session's file and writes it anew.
	// A call in between finds no session, and has not run.
	time.Sleep(sessionRewriteTime)
	if again := s.rpcOnce(ctx, client, path, params, out); !errors.Is(again, errNoRoute) {
		return again
	}
	return err // Odoo has since dropped the session altogether
}

func (s *Session) rpcOnce(
	ctx context.Context, client *Client, path string, params map[string]any, out any,
) (err error) {
	server, err := client.Server(ctx)
	if err != nil {
		return err
	}
	defer s.reportLostAnswer(&err)
	r, sent := s.request(path)
	if s.userID != 0 {
		// Where there are several databases, an unknown session has none, and so no routes. From 19, this gives it one.
		r.header.Set("X-Odoo-Database", server.Database)
	}
	reply, err := client.sendJSON(ctx, r, envelope(params))
	if err != nil {
		return err
	}
	switch err = reply.decodeRPC(out); {
	case reply.replacesSession(*sent):
		return errRejected()
	case reply.status == http.StatusNotFound && fault.Is(err, fault.Unavailable):
		return fault.New(fault.Unavailable, "odoo.http_404").Because(errNoRoute)
	case !fault.Is(err, fault.Unauthenticated, fault.Unavailable, fault.Unanswered):
		s.followRotation(ctx, sent, reply) // a refusal comes with a new, anonymous session, which is not ours to keep
	}
	return err
}

// replacesSession reports whether Odoo did not know the session, and answered with a new one that has no database. Odoo
// does so up to version 15.
func (a *response) replacesSession(sent string) bool {
	return a.status == http.StatusNotFound && !SameSession(a.sessionID(sent), sent)
}

func (s *Session) followRotation(ctx context.Context, sent *string, reply *response) {
	if next := reply.sessionID(*sent); next != *sent && s.id.CompareAndSwap(sent, &next) && s.watcher != nil {
		s.watcher.Rotated(context.WithoutCancel(ctx), *sent, next)
	}
}

// reportLostAnswer, when deferred, tells the watcher if a request ends without Odoo's own answer.
func (s *Session) reportLostAnswer(err *error) {
	if s.watcher != nil && MayHaveActed(*err) {
		s.watcher.AnswerLost()
	}
}

// SessionInfo is what Odoo tells a session about itself.
type SessionInfo struct {
	// UserID is zero while a two-factor code is due.
	UserID   int64 `json:"uid"`
	Database Text  `json:"db"`
	BaseURL  Text  `json:"web.base.url"`
}

// Renew restarts the idle time after which Odoo ends a session. Ordinary calls do not.
func (c *Client) Renew(ctx context.Context, session *Session) (info SessionInfo, err error) {
	err = session.rpc(ctx, c, "/web/session/get_session_info", nil, &info)
	if fault.Is(err, fault.Unanswered) {
		// Odoo 14 crashes here on a session without a database. A model's route tells whether this is one.
		if probeErr := session.call(ctx, &Conn{client: c}, Call{
			Model: "res.users", Method: "context_get",
		}, nil); fault.Is(probeErr, fault.Unauthenticated) {
			err = probeErr
		}
	}
	return info, err
}

// Destroy ends a session in Odoo.
func (c *Client) Destroy(ctx context.Context, session *Session) error {
	r, _ := session.request("/web/session/destroy")
	if err := c.rpc(ctx, r, nil, nil); !fault.Is(err, fault.Unauthenticated) {
		return err
	}
	return nil
}
