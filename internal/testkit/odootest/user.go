package odootest

import (
	"errors"
	"fmt"
	"sync"
	"testing"
)

// User acts in Odoo as one person, over a web session that opens on first use.
type User struct {
	ID       int64
	Login    string
	Password string

	odoo    *Odoo
	browser *browser
	totp    authenticator

	mu       sync.Mutex
	signedIn bool
}

func (o *Odoo) user(login, password string) *User {
	return &User{Login: login, Password: password, odoo: o, browser: newBrowser(o.URL)}
}

// Call runs a model method and decodes its result into out, which may be nil.
// Odoo sees no language or time zone unless kwargs has a "context" that names them.
func (u *User) Call(t testing.TB, out any, model, method string, args []any, kwargs map[string]any) {
	t.Helper()
	if err := u.Try(t, out, model, method, args, kwargs); err != nil {
		t.Fatalf("%s.%s as %s: %v", model, method, u.Login, err)
	}
}

// Try is Call for a method that Odoo may refuse; the refusal is an [*Error].
// Any other failure ends the test, so that a dead server cannot pass for a refusal.
func (u *User) Try(t testing.TB, out any, model, method string, args []any, kwargs map[string]any) error {
	t.Helper()
	if args == nil {
		args = []any{}
	}
	if kwargs == nil {
		kwargs = map[string]any{}
	}
	err := u.signIn()
	if err == nil {
		params := map[string]any{"model": model, "method": method, "args": args, "kwargs": kwargs}
		err = u.browser.rpc("/web/dataset/call_kw/"+model+"/"+method, params, out)
	}
	var refusal *Error
	if err != nil && !errors.As(err, &refusal) {
		t.Fatalf("%s.%s as %s: %v", model, method, u.Login, err)
	}
	return err
}

// Create makes one record and returns its id.
func (u *User) Create(t testing.TB, model string, values map[string]any) int64 {
	t.Helper()
	var id int64
	u.Call(t, &id, model, "create", []any{values}, nil)
	return id
}

// Write changes one record.
func (u *User) Write(t testing.TB, model string, id int64, values map[string]any) {
	t.Helper()
	u.Call(t, nil, model, "write", []any{[]int64{id}, values}, nil)
}

// Read returns fields of one record as Odoo sends them: numbers are float64, and empty is false.
func (u *User) Read(t testing.TB, model string, id int64, fields ...string) map[string]any {
	t.Helper()
	var records []map[string]any
	u.Call(t, &records, model, "read", []any{[]int64{id}, fields}, nil)
	if len(records) == 0 {
		t.Fatalf("%s %d does not exist", model, id)
	}
	return records[0]
}

// Search returns the ids of the records that match, in the model's own order. A nil domain matches all.
func (u *User) Search(t testing.TB, model string, domain []any) []int64 {
	t.Helper()
	if domain == nil {
		domain = []any{}
	}
	var ids []int64
	u.Call(t, &ids, model, "search", []any{domain}, nil)
	return ids
}

func (u *User) signIn() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.signedIn {
		return nil
	}

	var session struct{ UID int64 }
	credentials := map[string]any{"db": u.odoo.DB, "login": u.Login, "password": u.Password}
	err := u.browser.rpc("/web/session/authenticate", credentials, &session)
	if err == nil && session.UID == 0 {
		if err = u.submitTOTP(); err == nil {
			err = u.browser.rpc("/web/session/get_session_info", map[string]any{}, &session)
		}
	}
	if err != nil {
		return fmt.Errorf("signing in as %s: %w", u.Login, err)
	}
	if u.ID == 0 {
		u.ID = session.UID
	}
	u.signedIn = true
	return nil
}
