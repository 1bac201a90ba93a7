package odoo

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

const (
	codePath = "/web/login/totp"

	// After ten failed sign-ins from an address, Odoo checks none from there for a while after each further failure.
	cooldownText = "Too many login failures"
	cooldownTime = time.Minute
)

// Challenge is a sign-in that waits for a two-factor code. It is a secret.
type Challenge struct {
	SessionID string `json:"session_id"`
	CSRFToken string `json:"csrf_token"`
	Device    Device `json:"device"`
}

// ErrTooManyCodes is the cause of a refusal that Odoo counts as a failed sign-in, though it did not look at the code.
var ErrTooManyCodes = errors.New("too many two-factor codes")

var (
	csrfField = regexp.MustCompile(`name="csrf_token"\s+value="([^"]+)"`)
	alertText = regexp.MustCompile(`<p class="alert alert-danger"[^>]*>([^<]*)<`)
)

// SignIn opens a session with a password, or returns the challenge that must be answered first.
// It may rewrite web.base.url: see MayRewriteBaseURL.
func (c *Client) SignIn(ctx context.Context, login, password string, device Device) (*Session, *Challenge, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return nil, nil, err
	}
	// Where there are several databases, the two-factor page exists only for a session that has chosen one.
	reply, err := c.chooseDatabase(ctx, device, "")
	if err != nil {
		return nil, nil, err
	}
	id := reply.sessionID("")
	params := map[string]any{"db": server.Database, "login": login, "password": password}
	if reply, err = c.sendJSON(ctx, device.request("/web/session/authenticate", id), envelope(params)); err != nil {
		return nil, nil, err
	}
	var info SessionInfo
	if err := reply.decodeRPC(&info); fault.Is(err, fault.Unauthenticated) {
		return nil, nil, fault.New(fault.Unauthenticated, "odoo.wrong_password")
	} else if err != nil {
		return nil, nil, err
	}
	if id = reply.sessionID(id); info.UserID != 0 {
		return NewSession(info.UserID, id, device, nil), nil, nil
	}
	challenge, err := c.challenge(ctx, id, device)
	return nil, challenge, err
}

// challenge opens the two-factor page, once: where codes come by email, each visit sends one.
func (c *Client) challenge(ctx context.Context, sessionID string, device Device) (*Challenge, error) {
	reply, err := c.send(ctx, device.request(codePath, sessionID))
	if err != nil {
		return nil, err
	}
	field := csrfField.FindSubmatch(reply.body)
	if reply.status != http.StatusOK || field == nil {
		return nil, fault.New(fault.OdooRefused, "odoo.second_step_unsupported")
	}
	return &Challenge{SessionID: reply.sessionID(sessionID), CSRFToken: string(field[1]), Device: device}, nil
}

// AwaitsCode reports whether someone has given their password on a session, and still owes the two-factor code.
func (c *Client) AwaitsCode(ctx context.Context, sessionID string, device Device) (bool, error) {
	reply, err := c.send(ctx, device.request(codePath, sessionID))
	if err != nil {
		return false, err
	}
	if reply.status >= http.StatusInternalServerError {
		return false, reply.unexpected(nil)
	}
	return reply.status == http.StatusOK, nil
}

// SubmitCode completes a sign-in. The challenge stays open after a fault.Unauthenticated, but not a fault.NotFound.
func (c *Client) SubmitCode(ctx context.Context, challenge Challenge, code string) (*Session, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return nil, err
	}
	r := challenge.Device.request(codePath, challenge.SessionID)
	r.header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.body = []byte(url.Values{"csrf_token": {challenge.CSRFToken}, "totp_token": {code}}.Encode())
	reply, err := c.send(ctx, r)
	if err != nil {
		return nil, err
	}
	// Every version gives the session a new id when it accepts the code.
	switch id := reply.sessionID(challenge.SessionID); {
	case reply.status >= http.StatusInternalServerError:
		return nil, reply.unexpected(nil)
	case id != challenge.SessionID:
		if session, err := c.Adopt(ctx, id, challenge.Device); !fault.Is(err, fault.Unauthenticated) {
			return session, err
		}
	case reply.status == http.StatusOK && csrfField.Match(reply.body):
		return nil, codeRefusal(server.Version, reply.body)
	}
	return nil, fault.New(fault.NotFound, "odoo.code_not_awaited")
}

// codeRefusal reads why the two-factor page refused a code. Odoo says so only in words, which a website may translate.
func codeRefusal(version Version, page []byte) error {
	var alert string
	if match := alertText.FindSubmatch(page); match != nil {
		alert = cleanMessage(html.UnescapeString(string(match[1])))
	}
	advice := fault.New(fault.Unauthenticated, "odoo.next_code")
	if version.LimitsCodes() {
		advice = fault.New(fault.Unauthenticated, "odoo.next_code_before_lock")
	}
	switch {
	case strings.Contains(alert, "limit of code verifications"):
		locked := fault.New(fault.RateLimited, "odoo.too_many_codes")
		locked.RetryAfter = time.Hour
		return locked.Because(ErrTooManyCodes)
	case strings.Contains(alert, cooldownText):
		return fault.Wait(cooldownTime, "odoo.code_cooldown")
	case alert == "" || strings.HasPrefix(alert, "Verification failed"):
		return fault.New(fault.Unauthenticated, "odoo.wrong_code", advice)
	}
	return fault.New(fault.Unauthenticated, "odoo.code_refused", alert, advice)
}

// Adopt returns the session with an id, if someone is signed in to the gateway's database on it.
func (c *Client) Adopt(ctx context.Context, id string, device Device) (*Session, error) {
	if id == "" {
		return nil, errRejected()
	}
	server, err := c.Server(ctx)
	if err != nil {
		return nil, err
	}
	session := NewSession(0, id, device, nil)
	info, err := c.Renew(ctx, session)
	switch {
	case err != nil:
		return nil, err
	case info.UserID == 0:
		return nil, errRejected()
	case string(info.Database) != server.Database:
		return nil, fault.New(fault.Unauthenticated, "odoo.wrong_database", server.Database)
	}
	session.userID = info.UserID
	return session, nil
}

// CheckSession fails unless someone is logged in on a session. Unlike Renew, it lets the session's idle time run on.
func (c *Client) CheckSession(ctx context.Context, session *Session) error {
	return session.rpc(ctx, c, "/web/session/check", nil, nil)
}

// AnonymousSession opens a session that nobody is logged in on, and returns its id.
func (c *Client) AnonymousSession(ctx context.Context, device Device) (string, error) {
	reply, err := c.chooseDatabase(ctx, device, "")
	if err != nil {
		return "", err
	}
	if id := reply.sessionID(""); id != "" {
		return id, nil
	}
	return "", reply.unexpected(nil)
}

// KeepsSessionID reports whether Odoo goes on with an id. Up to version 15, it replaces one whose session it has lost.
func (c *Client) KeepsSessionID(ctx context.Context, id string, device Device) (bool, error) {
	reply, err := c.sendJSON(ctx, device.request(versionPath, id), envelope(nil))
	if err != nil {
		return false, err
	}
	return SameSession(reply.sessionID(id), id), nil
}

// LoginURL is Odoo's own login page, which sends the person on to a path on Odoo's host.
func (c *Client) LoginURL(ctx context.Context, then string) (string, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return "", err
	}
	return c.URL() + "/web/login?" + url.Values{"db": {server.Database}, "redirect": {then}}.Encode(), nil
}

// SessionPrefix is the part of an id that a periodic rotation keeps. Logging in or out changes it. It is a secret.
func SessionPrefix(id string) string { return fmt.Sprintf("%.40s", id) }

// SameSession reports whether two ids name one session.
func SameSession(a, b string) bool { return SessionPrefix(a) == SessionPrefix(b) }
