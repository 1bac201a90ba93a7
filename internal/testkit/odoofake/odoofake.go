// Package odoofake is a small Odoo in memory, for quick tests of the gateway's own rules. It stands in for *odoo.Conn.
//
//	fake := odoofake.New(t)
//	acme := fake.Add("res.partner", odoo.Values{"name": "Acme", "credit_limit": 500})
//	caller := fake.Caller(`models: {res.partner: {allow: [read], hide: [credit_limit]}}`)
//
// Its field definitions are recorded from Odoo 19; see e2e/odoofake. It computes no field, and has no rights, record
// rules or business logic of its own. How Odoo behaves is for the end-to-end tests to judge.
package odoofake

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// The records that a new Odoo starts with.
const (
	CompanyID  int64 = 1
	CurrencyID int64 = 1
	UserID     int64 = 1
	// UserPartnerID is the user's own contact.
	UserPartnerID int64 = 1
)

// Odoo is one database, as its only user sees it. Set its fields before the code under test runs.
type Odoo struct {
	Version odoo.Version
	// Fail, if set, sees each request first. An error from it is the answer, and nothing is changed.
	Fail func(Request) error
	// Denies, if set, decides what May refuses. The operation is create, write or unlink.
	Denies func(model, operation string, ids []int64) bool
	// Methods answer Call, by "model.method". They may use Add, Set and Row.
	Methods map[string]func(odoo.Call) (any, error)
	// Forms has the XML of a model's form view. Any other model has an empty form.
	Forms map[string]string
	// DefaultValues has, by model, what new records start with.
	DefaultValues map[string]odoo.Values
	// UserGroups are the external ids of the user's groups.
	UserGroups []string

	t        testing.TB
	mu       sync.Mutex
	schemas  map[string]*odoo.Schema
	tables   map[string]*table
	requests []Request
}

// New returns an Odoo 19 with one company, its currency USD, and the user Ann with her contact.
func New(t testing.TB) *Odoo {
	o := &Odoo{
		Version: odoo.Version{Name: "19.0", Major: 19},
		Methods: map[string]func(odoo.Call) (any, error){}, Forms: map[string]string{},
		DefaultValues: map[string]odoo.Values{},
		t:             t, schemas: recordedSchemas(), tables: map[string]*table{},
	}
	o.Add("res.currency", odoo.Values{"name": "USD"})
	o.Add("res.company", odoo.Values{"name": "My Company", "currency_id": CurrencyID})
	o.Add("res.partner", odoo.Values{"name": "Ann"})
	o.Add("res.users", odoo.Values{"name": "Ann", "login": "ann", "partner_id": UserPartnerID, "company_id": CompanyID})
	return o
}

// Caller returns the user as a member of one access group, which is given in the YAML of the configuration, without
// a name or members. The settings are the defaults, and the time zone is UTC. A test may change either.
func (o *Odoo) Caller(group string) *identity.Caller {
	o.t.Helper()
	access := policy.Group{Name: "Test", Members: policy.Members{Logins: []string{"ann"}}}
	err := yaml.Unmarshal([]byte(group), &access)
	if err == nil {
		err = access.Normalize()
	}
	if err != nil {
		o.t.Fatalf("odoofake: the access group: %v", err)
	}
	config := &settings.Config{Settings: settings.Defaults()}
	config.AccessGroups = []policy.Group{access}
	return &identity.Caller{
		Odoo: odoo.NewHandle(o), Grant: access.Grant(), Config: config,
		Connection: identity.Connection{
			ID: "test", Kind: identity.PersonalKey, App: "Test", UserID: UserID, Login: "ann",
		},
		User: &odoo.Profile{
			ID: UserID, Login: "ann", Name: "Ann", Lang: odoo.SourceLang, Zone: time.UTC,
			Company: odoo.Link{ID: CompanyID, Name: "My Company"}, CompanyIDs: []int64{CompanyID},
		},
	}
}

// Request is a call that the fake was sent. The parts that its method does not take are zero.
type Request struct {
	odoo.Search
	// Method is Odoo's name for it, such as search_read or write.
	Method string
	IDs    []int64
	// Fields are those that were read, or a grouping's keys and then its aggregates.
	Fields []string
	// Values are those of each new record, or the one set that was written, or a method's keyword arguments.
	Values []odoo.Values
	// Changes is true for a request that writes, and for any method sent through Call.
	Changes bool
}

// Requests lists the requests so far, failed ones too. Those for definitions, which a real connection caches, are left
// out.
func (o *Odoo) Requests() []Request {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.requests)
}

// Writes lists the requests so far that change something.
func (o *Odoo) Writes() []Request {
	return slices.DeleteFunc(o.Requests(), func(request Request) bool { return !request.Changes })
}

// serve records a request and, unless Fail refuses it, answers it with the database locked.
func serve[T any](o *Odoo, request Request, answer func() (T, error)) (result T, err error) {
	o.mu.Lock()
	o.requests = append(o.requests, request)
	o.mu.Unlock()
	if o.Fail != nil {
		if err := o.Fail(request); err != nil {
			return result, err
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return answer()
}

// unsupported fails the test, since an answer that is made up could let it pass.
func (o *Odoo) unsupported(format string, args ...any) error {
	err := fmt.Errorf("odoofake: "+format, args...)
	o.t.Error(err)
	return err
}

func on(model string, in odoo.Context) odoo.Search { return odoo.Search{Model: model, Context: in} }
