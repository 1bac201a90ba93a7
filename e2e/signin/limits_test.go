package signin

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/storetest"
)

func TestSignInChecksAPageInOneRoundTrip(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	b := g.SignIn(t, g.Odoo.NewUser(t))
	var checks atomic.Int64
	both := make(chan struct{})
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "has_group") {
			if checks.Add(1) == 2 {
				close(both)
			}
			select {
			case <-both:
			case <-time.After(30 * time.Second):
				t.Error("one check waited for the other")
			}
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	b.Get(t, "/mcp/console/admin").ExpectError(t, http.StatusForbidden, "signin.administrators_only")
	gt.Same(t, checks.Load(), 2)
}

func TestSignInBoundsWhatOnePersonHolds(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	g.Apply(t, "settings: {requests_per_minute: 0}")
	user := g.Odoo.NewUser(t)
	b, script := g.SignIn(t, user), oauthtest.NewClient(t, g, "known")
	// fill gives the person further connections of a kind, on the credential of their first sign-in.
	fill := func(kind string, count int) {
		_, err := g.SQL(t).ExecContext(t.Context(),
			fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO connections (id, credential_id, kind, app_id, app, read_only, created)
			SELECT '%[2]s' || i, id, '%[2]s', '', 'Filler', is_session, i FROM n, credentials`, count, kind))
		gt.Must(t, err)
	}

	fill("oauth", 99)
	script.ExpectWorking(script.Connect(b))
	b.Get(t, script.AuthorizeURL()).Submit(t, "Allow", nil).
		ExpectError(t, http.StatusBadRequest, "identity.too_many_apps", "100")
	b.Post(t, gt.AppsPath+"/oauth1/disconnect", nil).Expect(t, http.StatusOK)
	script.ExpectWorking(script.Connect(b))

	fill("personal_key", 24)
	b.MakeKey(t, "last", "read")
	b.Post(t, gt.KeysPath, url.Values{"name": {"too many"}, "days": {"7"}}).
		ExpectError(t, http.StatusBadRequest, "identity.too_many_keys", "25")

	fill("console", 99)
	g.SignIn(t, user)
	gt.Same(t, []int{
		g.CountRows(t, "connections WHERE kind = 'console'"), g.CountRows(t, "connections WHERE id = 'console1'"),
	}, []int{100, 0})
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Filler")
}

// spendForms uses up the rate limit of all who have sent a form. Only a shared store keeps it where a test can do so.
func spendForms(t *testing.T, database string) {
	t.Helper()
	db, err := sql.Open("pgx", database)
	gt.Must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `UPDATE buckets SET full_at = full_at + $1 WHERE name LIKE 'forms of %'`,
		time.Hour.Nanoseconds())
	gt.Must(t, err)
}

func TestSignInLimitsThePagesThatAskOdooForAnyone(t *testing.T) {
	t.Parallel()
	database, tap := storetest.Postgres(t), gt.NewTap(t)
	g := gt.StartMounted(t, gt.ContactsPolicy, gt.OnPostgres(t, database), tap.Upstream(t))
	g.Apply(t, "settings: {requests_per_minute: 1}")
	b := g.Browser(t)
	login := b.Get(t, gt.SignInPath).Submit(t, useOdoosPage, nil)
	b.Get(t, gt.SignInPath+"/odoo").Expect(t, http.StatusOK)

	spendForms(t, database)
	before := tap.Requests.Load()
	for _, path := range []string{gt.SignInPath + "/odoo", login.Field("redirect")} {
		b.Get(t, path).ExpectError(t, http.StatusTooManyRequests, "signin.too_many_forms")
	}
	gt.Same(t, tap.Requests.Load(), before)
	g.Browser(t).Get(t, gt.SignInPath+"/odoo").Expect(t, http.StatusOK)
}

func TestSignInLimitsFormsApartFromApps(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	g := gt.Start(t, gt.ContactsPolicy, gt.OnPostgres(t, database))
	g.Apply(t, "settings: {requests_per_minute: 1}")
	user := g.Odoo.NewUser(t)
	b := g.SignIn(t, user)
	app := b.Connect(t, false)
	app.ExpectStatus(t, http.StatusOK)
	app.ExpectStatus(t, http.StatusTooManyRequests)
	b.Get(t, gt.AppsPath).Submit(t, "Disconnect", nil).Expect(t, http.StatusOK, "No app is connected")
	b.MakeKey(t, "first", "read")

	spendForms(t, database)
	b.Post(t, gt.KeysPath, url.Values{"name": {"second"}, "days": {"7"}}).
		ExpectError(t, http.StatusTooManyRequests, "signin.too_many_forms")
	g.ExpectLogged(t, "rate_limit", user.Login, "")
	gt.Lacks(t, b.Get(t, gt.KeysPath).Expect(t, http.StatusOK, "first").Text(), "second")
	b.SignIn(t, user.Login, user.Password).ExpectError(t, http.StatusTooManyRequests, "signin.too_many_forms")
	g.SignIn(t, user)
}
