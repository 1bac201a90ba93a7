package odoo

import (
	"context"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

// APIKey is an API key that a user made in Odoo.
type APIKey struct {
	userID     int64
	login, key string
	// keyIDs are the ids of all of the user's keys when this one was last verified.
	keyIDs atomic.Pointer[[]int64]
}

var keyFormat = regexp.MustCompile(`^[0-9a-f]{40}$`)

// NewAPIKey returns a key whose user is known. The login may be empty from Odoo 19 on.
func NewAPIKey(userID int64, login, key string) *APIKey {
	return &APIKey{userID: userID, login: login, key: key}
}

// KeyProof lists the ids of a user's API keys at a time when a given key was valid. While all of them still exist, that
// key is still valid. It is nil from Odoo 19 on.
type KeyProof []int64

// Proof returns the key's latest proof. Storing it saves a sign-in after a restart, which Odoo's login cooldown could
// refuse.
func (k *APIKey) Proof() KeyProof {
	if keyIDs := k.keyIDs.Load(); keyIDs != nil {
		return *keyIDs
	}
	return nil
}

// WithProof gives the key an earlier proof.
func (k *APIKey) WithProof(proof KeyProof) *APIKey {
	if len(proof) > 0 {
		k.keyIDs.Store((*[]int64)(&proof))
	}
	return k
}

// IsKey reports whether text has the form of an API key.
func IsKey(text string) bool { return keyFormat.MatchString(text) }

// CheckKeyForm refuses what cannot identify a user on this Odoo, without sending it there.
func (c *Client) CheckKeyForm(ctx context.Context, login, key string) error {
	// Older versions take a password wherever they take a key, so nothing else may reach them.
	if !IsKey(key) {
		return fault.New(fault.Unauthenticated, "odoo.not_an_api_key")
	}
	server, err := c.Server(ctx)
	if err == nil && login == "" && !server.Version.hasJSON2() {
		return fault.New(fault.Unauthenticated, "odoo.login_needed", server.Version.Major)
	}
	return err
}

// IdentifyKey asks Odoo whose key this is.
func (c *Client) IdentifyKey(ctx context.Context, login, key string, from netip.Addr) (*APIKey, error) {
	if err := c.CheckKeyForm(ctx, login, key); err != nil {
		return nil, err
	}
	credential := NewAPIKey(0, login, key)
	conn, err := c.As(ctx, credential, from)
	if err != nil {
		return nil, err
	}
	if conn.server.Version.hasJSON2() {
		var user struct {
			ID int64 `json:"uid"`
		}
		err = conn.Call(ctx, Call{Model: "res.users", Method: "context_get"}, &user)
		credential.userID = user.ID
	} else if credential.userID, err = credential.authenticate(ctx, conn); err == nil {
		err = credential.verify(ctx, conn)
	}
	if err != nil {
		return nil, err
	}
	return credential, nil
}

// UserID implements Credential.
func (k *APIKey) UserID() int64 { return k.userID }

func (k *APIKey) call(ctx context.Context, conn *Conn, call Call, out any) error {
	if body, ok := call.named(); ok && conn.server.Version.hasJSON2() {
		r := conn.request(call.path("/json/2/"))
		r.header = http.Header{"Authorization": {"Bearer " + k.key}, "X-Odoo-Database": {conn.server.Database}}
		reply, err := conn.client.sendJSON(ctx, r, body)
		if err != nil {
			return err
		}
		return reply.decodeJSON2(out)
	}
	return k.execute(ctx, conn, call, out)
}

func (k *APIKey) execute(ctx context.Context, conn *Conn, call Call, out any) error {
	args, kwargs := call.positional()
	return conn.service(ctx, "object", "execute_kw", out, k.userID, k.key, call.Model, call.Method, args, kwargs)
}

// verify notices a deleted or expired key, which /jsonrpc goes on accepting from its cache.
// Signing in would notice too, but hashes a password, so that is done only when one of the user's keys has gone.
func (k *APIKey) verify(ctx context.Context, conn *Conn) error {
	domain := []any{[]any{"user_id", "=", k.userID}}
	if conn.server.Version.keysExpire() {
		now := time.Now().UTC().Format(time.DateTime)
		domain = append(domain, "|", []any{"expiration_date", "=", false}, []any{"expiration_date", ">", now})
	}
	var current []int64
	if err := conn.Call(ctx, Call{Model: "res.users.apikeys", Method: "search", Args: []Arg{{"domain", domain}}},
		&current); err != nil {
		return err
	}
	if len(current) == 0 {
		return errRejected()
	}
	gone := func(id int64) bool { return !slices.Contains(current, id) }
	if before := k.keyIDs.Load(); before != nil && !slices.ContainsFunc(*before, gone) {
		return nil
	}
	if userID, err := k.authenticate(ctx, conn); err != nil {
		return err
	} else if userID != k.userID {
		return errRejected()
	}
	k.keyIDs.Store(&current)
	return nil
}

func (k *APIKey) authenticate(ctx context.Context, conn *Conn) (userID int64, err error) {
	var result any // the user's id, or false
	if err := conn.service(ctx, "common", "authenticate", &result, k.login, k.key, map[string]any{}); err != nil {
		return 0, err
	}
	if id, ok := result.(float64); ok {
		return int64(id), nil
	}
	if k.userID == 0 {
		return 0, errRejected()
	}
	// Odoo also answers false during the login cooldown, which must not end a valid key. A call with a wrong key is
	// never cached, and its error says whether the cooldown is on.
	err = conn.service(ctx, "object", "execute_kw", nil, k.userID, "not-a-key", "res.users", "context_get", []any{})
	if err != nil && !fault.Is(err, fault.Unauthenticated) {
		return 0, err
	}
	return 0, errRejected()
}

// service calls one of the /jsonrpc services on the database.
func (c *Conn) service(ctx context.Context, service, method string, out any, args ...any) error {
	params := map[string]any{"service": service, "method": method, "args": append([]any{c.server.Database}, args...)}
	return c.client.rpc(ctx, c.request("/jsonrpc"), params, out)
}
