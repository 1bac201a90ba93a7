// Package odootest arranges and inspects a real Odoo for tests.
//
// It shares no code with the gateway, so what it reports is an independent account of what
// Odoo holds and allows. Everything here is safe for parallel tests, which share one database:
// a test should change only users, groups and records that it created.
package odootest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Odoo is the server that scripts/lab started.
type Odoo struct {
	URL   string
	DB    string
	Major int

	admin *User
	refs  sync.Map // external id to id
}

var connect = sync.OnceValues(func() (*Odoo, error) {
	o, err := fromEnvironment(os.Getenv)
	if err != nil {
		return nil, err
	}
	o.admin = o.user("admin", "admin")
	if err := o.admin.signIn(); err != nil {
		return nil, fmt.Errorf("the Odoo at %s is not usable: %w", o.URL, err)
	}
	return o, nil
})

// Open returns the test Odoo. Without one the test fails, because a skip would look like a pass.
// Only -short, which `make test-unit` gives, skips it.
func Open(t testing.TB) *Odoo {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out what needs Odoo")
	}
	o, err := connect()
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func fromEnvironment(getenv func(string) string) (*Odoo, error) {
	o := &Odoo{URL: getenv("ODOO_TEST_URL"), DB: getenv("ODOO_TEST_DB")}
	var err error
	o.Major, err = strconv.Atoi(getenv("ODOO_TEST_VERSION"))
	if err != nil || o.URL == "" || o.DB == "" {
		return nil, errors.New("this test needs a real Odoo, named by ODOO_TEST_URL, ODOO_TEST_DB and " +
			"ODOO_TEST_VERSION: " +
			"run `make test`, or `scripts/lab run 19 -- go test PACKAGE`")
	}
	return o, nil
}

// Admin returns the Settings administrator, whom all tests share.
func (o *Odoo) Admin() *User { return o.admin }

// SignIn opens a new web session for an existing user. Odoo 19 lets the seeded "totp" user in
// only once in 30 s, so a test of two-factor sign-in wants [Odoo.NewUser] and [User.EnableTOTP].
func (o *Odoo) SignIn(t testing.TB, login, password string) *User {
	t.Helper()
	u := o.user(login, password)
	if login == "totp" {
		u.totp.secret = seededTOTPSecret
	}
	if err := u.signIn(); err != nil {
		t.Fatal(err)
	}
	return u
}

// NewUser creates a user in the given groups, with the time zone Europe/Bucharest.
// The user is internal unless base.group_portal is among the groups.
func (o *Odoo) NewUser(t testing.TB, groupXMLIDs ...string) *User {
	t.Helper()
	var groups []int64
	internal := true
	for _, xmlid := range groupXMLIDs {
		groups = append(groups, o.Ref(t, xmlid))
		internal = internal && xmlid != "base.group_portal"
	}
	if internal {
		groups = append(groups, o.Ref(t, "base.group_user"))
	}

	u := o.user(uniqueName("user"), rand.Text())
	values := map[string]any{
		"name":          "Test " + u.Login,
		"login":         u.Login,
		"password":      u.Password,
		"email":         u.Login + "@example.com",
		"tz":            "Europe/Bucharest",
		o.groupsField(): []any{[]any{commandSet, 0, groups}},
	}
	o.admin.Call(t, &u.ID, "res.users", "create", []any{values}, withContext("no_reset_password", true))
	return u
}

// NewGroup creates a group with no rights and no members, and returns its external id.
func (o *Odoo) NewGroup(t testing.TB) (xmlid string) {
	t.Helper()
	name := uniqueName("group")
	xmlid = "odootest." + name
	// An import reports its failures in the result instead of raising them.
	var result struct{ Messages []any }
	o.admin.Call(t, &result, "res.groups", "load", []any{[]string{"id", "name"}, [][]string{{xmlid, name}}}, nil)
	if len(result.Messages) > 0 {
		t.Fatalf("creating the group %s: %v", xmlid, result.Messages)
	}
	return xmlid
}

// AddToGroup makes u a member of the group.
func (o *Odoo) AddToGroup(t testing.TB, u *User, xmlid string) {
	t.Helper()
	o.changeMembership(t, u, commandLink, xmlid)
}

// RemoveFromGroup ends u's direct membership of the group.
func (o *Odoo) RemoveFromGroup(t testing.TB, u *User, xmlid string) {
	t.Helper()
	o.changeMembership(t, u, commandUnlink, xmlid)
}

// Ref returns the id of the record with an external id such as "base.EUR".
func (o *Odoo) Ref(t testing.TB, xmlid string) int64 {
	t.Helper()
	if id, ok := o.refs.Load(xmlid); ok {
		return id.(int64)
	}
	module, name, _ := strings.Cut(xmlid, ".")
	domain := []any{[]any{"module", "=", module}, []any{"name", "=", name}}
	var rows []struct {
		ID int64 `json:"res_id"`
	}
	o.admin.Call(t, &rows, "ir.model.data", "search_read", []any{domain, []string{"res_id"}}, nil)
	if len(rows) == 0 {
		t.Fatalf("Odoo has no record with the external id %q", xmlid)
	}
	o.refs.Store(xmlid, rows[0].ID)
	return rows[0].ID
}

// Odoo's commands for many2many fields.
const (
	commandUnlink = 3
	commandLink   = 4
	commandSet    = 6
)

func (o *Odoo) changeMembership(t testing.TB, u *User, command int, xmlid string) {
	t.Helper()
	o.admin.Write(t, "res.users", u.ID, map[string]any{o.groupsField(): []any{[]any{command, o.Ref(t, xmlid)}}})
}

func (o *Odoo) groupsField() string {
	if o.Major >= 19 {
		return "group_ids"
	}
	return "groups_id"
}

// uniqueName is random because each package's tests run in a process of their own.
func uniqueName(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:10]) }

func withContext(key string, value any) map[string]any {
	return map[string]any{"context": map[string]any{key: value}}
}
