// Package replicas tests gateways that share a PostgreSQL database, against a real Odoo.
package replicas

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/storetest"
)

const policy = gt.Open + `
access_groups:
  - name: Everyone
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models:
      res.partner: {allow: [read, create, write]}
`

// pair is two replicas, and a person who has signed in and connected an app at the first.
type pair struct {
	gateways [2]*gt.Gateway
	// apps hold one token, and each calls one replica.
	apps    [2]*gt.App
	user    *odootest.User
	browser *gt.Browser
}

func startPair(t *testing.T, database string, options ...gt.Option) *pair {
	t.Helper()
	options = append(options, gt.OnPostgres(t, database))
	p := &pair{gateways: [2]*gt.Gateway{gt.Start(t, policy, options...), gt.Start(t, "", options...)}}
	p.user = p.gateways[0].Odoo.NewUser(t, "base.group_partner_manager")
	p.browser = p.gateways[0].SignIn(t, p.user)
	p.apps[0] = p.browser.Connect(t, false)
	p.apps[1] = p.apps[0].At(p.gateways[1].URL + "/mcp")
	return p
}

// browserAt is the person's browser, sent to one replica. Cookies do not tell ports apart.
func (p *pair) browserAt(t *testing.T, replica int) *gt.Browser {
	t.Helper()
	b := p.gateways[replica].Browser(t)
	b.Jar, b.Header = p.browser.Jar, p.browser.Header
	return b
}

func whoAmI(t *testing.T, app *gt.App) gt.Response {
	t.Helper()
	return app.Request(t, "tools/call", gt.Args{"name": "get_current_context"})
}

// together makes calls at once, at each replica in turn.
func together(calls int, call func(replica int)) {
	var running sync.WaitGroup
	for i := range calls {
		running.Go(func() { call(i % 2) })
	}
	running.Wait()
}

type change struct {
	Status string
	ID     string `json:"proposal_id"`
}

func (c change) page() string { return "/mcp/console/approvals/" + c.ID }

func (p *pair) proposeContact(t *testing.T) (proposed change, name string) {
	t.Helper()
	name = rand.Text()
	return gt.Decode[change](t,
		p.apps[0].Call(t, "create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": name}})), name
}

func (p *pair) status(t *testing.T, proposed change) string {
	t.Helper()
	return gt.Decode[change](t, p.apps[1].Call(t, "get_proposal", gt.Args{"proposal_id": proposed.ID})).Status
}

func (p *pair) contactsNamed(t *testing.T, name string) int {
	t.Helper()
	return len(p.apps[1].Table(t, "search_records", gt.Args{
		"model": "res.partner", "domain": [][]string{{"name", "=", name}},
	}).Rows)
}

func TestReplicasActAsOne(t *testing.T) {
	t.Parallel()
	p := startPair(t, storetest.Postgres(t))

	t.Run("a change is applied once", func(t *testing.T) {
		proposed, name := p.proposeContact(t)
		var pages [2]chan gt.Page
		for i := range 2 {
			pages[i] = make(chan gt.Page, 3)
			for range 3 {
				pages[i] <- p.browserAt(t, i).Get(t, proposed.page())
			}
		}
		together(6, func(replica int) { (<-pages[replica]).Submit(t, "Approve", nil) })
		gt.Same(t, p.status(t, proposed), "applied")
		gt.Same(t, p.contactsNamed(t, name), 1)
	})

	t.Run("of two updates to one field, the later is stale", func(t *testing.T) {
		id := p.user.Create(t, "res.partner", gt.Args{"name": "Contested"})
		var proposed [2]change
		var pages [2]gt.Page
		for i, app := range p.apps {
			proposed[i] = gt.Decode[change](t, app.Call(t, "update_record", gt.Args{
				"model": "res.partner", "record_id": id, "values": gt.Args{"city": rand.Text()},
			}))
			pages[i] = p.browserAt(t, i).Get(t, proposed[i].page())
		}
		together(2, func(replica int) { pages[replica].Submit(t, "Approve", nil) })
		gt.Same(t, map[string]int{
			p.status(t, proposed[0]): 1, p.status(t, proposed[1]): 1,
		}, map[string]int{"applied": 1, "stale": 1})
	})

	t.Run("settings and the rate limit", func(t *testing.T) {
		p.gateways[0].Apply(t, `settings: {requests_per_minute: 2}`)
		defer p.gateways[1].Apply(t, `settings: {requests_per_minute: 0}`)
		var admitted atomic.Int64
		together(10, func(replica int) {
			if answer := whoAmI(t, p.apps[replica]); answer.Status == http.StatusOK {
				admitted.Add(1)
			} else {
				answer.ExpectError(t, http.StatusTooManyRequests, "gateway.too_many_requests")
			}
		})
		gt.Same(t, admitted.Load(), 2)
	})

	t.Run("wrong guesses", func(t *testing.T) {
		browsers := [2]*gt.Browser{p.gateways[0].Browser(t), p.gateways[1].Browser(t)}
		browsers[1].Header = browsers[0].Header
		for i := range 5 {
			gt.Lacks(t, browsers[i%2].SignIn(t, p.user.Login, "wrong").Body, "Too many")
		}
		gt.Contains(t, browsers[1].SignIn(t, p.user.Login, "wrong").Body, "Too many wrong passwords")
	})

	t.Run("jobs", func(t *testing.T) {
		g := p.gateways[0]
		pruned := func(run func()) bool {
			old := time.Now().AddDate(-20, 0, 0)
			gt.Must(t, g.Store.AppendLog(t.Context(), store.LogEntry{Time: old, Event: "error"}))
			run()
			page, err := g.Store.SearchLog(t.Context(), store.LogQuery{Until: old.Add(time.Hour)}, 1)
			gt.Must(t, err)
			return len(page.Entries) == 0
		}
		gt.Same(t, pruned(func() { g.Server.RunDueJobs(t.Context()) }), true)
		gt.Same(t, pruned(func() { p.gateways[1].Server.RunDueJobs(t.Context()) }), false)
		gt.Lacks(t, g.Output(), "a job failed")
	})

	t.Run("revocation", func(t *testing.T) {
		whoAmI(t, p.apps[0]).Expect(t, http.StatusOK, p.user.Login)
		p.browserAt(t, 1).Get(t, "/mcp/console/apps").Submit(t, "Disconnect", nil)
		whoAmI(t, p.apps[0]).ExpectError(t, http.StatusUnauthorized, "identity.token_expired")
	})
}

func TestALostDatabaseFailsClosedAndComesBack(t *testing.T) {
	t.Parallel()
	link, tap := storetest.NewLink(t, storetest.Postgres(t)), gt.NewTap(t)
	p := startPair(t, link.URL, tap.Upstream(t))
	proposed, name := p.proposeContact(t)
	page := p.browser.Get(t, proposed.page())
	recovered := func() {
		t.Helper()
		link.Mend()
		link.AwaitStaleConnections()
		together(4, func(replica int) { whoAmI(t, p.apps[replica]).Expect(t, http.StatusOK, p.user.Login) })
		gt.Same(t, p.contactsNamed(t, name), 0)
	}

	for _, lose := range []func(){link.Cut, link.Silence} {
		lose()
		before := tap.Requests.Load()
		var calls sync.WaitGroup
		calls.Go(func() {
			page.Submit(t, "Approve", nil).
				ExpectError(t, http.StatusInternalServerError, "fault.internal")
		})
		// Not 401, on which an app would throw its token away.
		together(4, func(replica int) {
			whoAmI(t, p.apps[replica]).ExpectError(t, http.StatusInternalServerError, "fault.internal")
		})
		calls.Wait()
		gt.Same(t, tap.Requests.Load(), before)
		recovered()
	}

	// The database goes while Odoo answers. A read that cannot be logged is not handed out.
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "search_read") {
			link.Cut()
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	p.apps[0].Fails(t, "search_records", gt.Args{
		"model": "res.partner", "domain": fmt.Sprintf(`[["email","=",%q]]`, name),
	}, "fault.internal")
	tap.Inject(nil)
	recovered()

	// The database goes once a change has been sent. Its claim stands, so it is not sent again.
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/create") {
			link.Cut()
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	page.Submit(t, "Approve", nil)
	tap.Inject(nil)
	link.Mend()
	link.AwaitStaleConnections()
	page.Submit(t, "Approve", nil)
	gt.Same(t, p.contactsNamed(t, name), 1)
}
