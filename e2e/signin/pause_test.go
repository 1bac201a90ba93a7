package signin

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/odootest"
)

const (
	firefox = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"
	safari  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 " +
		"Safari/604.1"
)

// startWithUser runs a gateway on which an OAuth app can change the contacts of a new user.
func startWithUser(t *testing.T, options ...gt.Option) (*gt.Gateway, *odootest.User) {
	t.Helper()
	g := gt.Start(t, oauthtest.Config, options...)
	g.Apply(t, gt.ContactsPolicy)
	return g, g.Odoo.NewUser(t, "base.group_partner_manager")
}

// proposeMove has an app propose to move a new contact to Lyon.
func proposeMove(t *testing.T, g *gt.Gateway, app *gt.App) (change gt.Change, city func() any) {
	t.Helper()
	id := g.Odoo.Admin().Create(t, "res.partner", gt.Args{"name": gt.Unique("Contact"), "city": "Ghent"})
	change = gt.Decode[gt.Change](t, app.Call(t, "update_record", gt.Args{
		"model": "res.partner", "record_id": id, "values": gt.Args{"city": "Lyon"},
	}))
	gt.Same(t, change.Status, "pending")
	return change, func() any { return g.Odoo.Admin().Read(t, "res.partner", id, "city")["city"] }
}

func connectionID(t *testing.T, g *gt.Gateway, app *gt.App) string {
	t.Helper()
	connection, err := g.Server.Identity().FindByToken(t.Context(), app.Token())
	gt.Must(t, err)
	return connection.ID
}

func TestOneSignInResumesAllAfterOdooLosesItsSessionsInChromium(t *testing.T) {
	t.Parallel()
	g, user := startWithUser(t)
	before, s := g.SignIn(t, user), oauthtest.NewClient(t, g, "known")
	before.Header.Set("User-Agent", firefox)
	tokens := s.Connect(before)
	app, key := g.App(tokens.Access), g.App(before.MakeKey(t, "Nightly report", "read"))
	key.ExpectStatus(t, http.StatusOK, user.Login)
	change, city := proposeMove(t, g, app)

	user.WipeSessions(t)
	tokens = s.ExpectTokens(s.Refresh(tokens.Refresh)) // which is the first to notice
	tokens = s.ExpectTokens(s.Refresh(tokens.Refresh))
	usedFrom := app.Header.Get("X-Forwarded-For")
	app = g.App(tokens.Access)
	gt.ExpectPaused(t, app, key)
	before.ExpectSignedOut(t)
	g.Server.RunJobs(t.Context())

	b := browsertest.Start(t)
	b.Open(g.URL + "/mcp/console")
	b.SignIn(user.Login, user.Password)
	b.See("2 connections paused", "1 change waiting")
	b.Screenshot("paused-home")
	gt.ExpectPaused(t, app, key)
	b.Open(change.ApproveURL)
	b.Click("Approve")
	b.See("paused", "Resume")
	b.Screenshot("paused-proposal")
	gt.Same(t, city(), "Ghent")

	b.Open(g.URL + gt.AppsPath)
	b.See("Nightly report", "Firefox on Windows", "from "+usedFrom, "from "+key.Header.Get("X-Forwarded-For"))
	b.Screenshot("paused-apps")
	b.Click("Resume")
	b.See("Resumed the key Nightly report")
	key.ExpectStatus(t, http.StatusOK, user.Login)
	gt.ExpectPaused(t, app)
	b.Click("Resume")
	app.ExpectStatus(t, http.StatusOK, user.Login)
	b.Screenshot("paused-resumed")
	g.ExpectLogged(t, "auth_success", user.Login, "resume")
	gt.Same(t, g.CountRows(t, "credentials"), 1)

	b.Open(change.ApproveURL)
	b.Click("Approve")
	b.See("Applied.")
	gt.Same(t, city(), "Lyon")
	gt.Contains(t, app.Call(t, "get_proposal", gt.Args{"proposal_id": change.ID}), `"status":"applied"`)
}

func TestPagesNeverListADeadConnectionAsWorking(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g, user := startWithUser(t, tap.Upstream(t))
	admin := g.SignIn(t, g.Odoo.Admin())
	for path, shown := range map[string]string{
		"/mcp/console": "1 connection paused", gt.AppsPath: "Resume", gt.KeysPath: "Resume", gt.AdminPath +
			"/connections": "Paused",
	} {
		g.SignIn(t, user).MakeKey(t, "idle", "read")
		user.WipeSessions(t)
		viewer := admin
		if !strings.HasPrefix(path, gt.AdminPath) {
			viewer = g.Browser(t)
			form := viewer.Get(t, gt.SignInPath+"?form&next=/mcp/console/connect")
			form.Submit(t, "Sign in", url.Values{"login": {user.Login}, "password": {user.Password}})
		}
		viewer.Get(t, path).Expect(t, http.StatusOK, shown)
		gt.Must(t, g.Server.Identity().EndUser(t.Context(), user.ID))
	}

	owner := g.SignIn(t, user)
	owner.Connect(t, false)
	list := func() gt.Page { return admin.Get(t, gt.AdminPath+"/connections") }
	gt.Lacks(t, list().Expect(t, http.StatusOK, "Test app").Text(), "Paused", "Not ")
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Forwarded-For") == owner.Header.Get("X-Forwarded-For") {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			tap.Odoo.ServeHTTP(w, r)
		}
	})
	list().Expect(t, http.StatusOK, "Not confirmed by Odoo")
	tap.Inject(nil)
	g.Apply(t, "blocked_users: ["+user.Login+"]")
	list().Expect(t, http.StatusOK, "Not allowed now")
}

func TestAPageLearnsOfAPauseBeforeTheAppDoes(t *testing.T) {
	t.Parallel()
	g, user := startWithUser(t)
	const notice = "The app that proposed this is paused"
	before := g.SignIn(t, user)
	app := g.Connect(t, user)
	change, _ := proposeMove(t, g, app)
	gt.Lacks(t, g.SignIn(t, user).Get(t, change.ApproveURL).Expect(t, http.StatusOK, "Approve").Text(), notice)
	gt.Lacks(t, before.Get(t, change.ApproveURL).Expect(t, http.StatusOK, "Approve").Text(), notice)
	user.WipeSessions(t)
	g.SignIn(t, user).Get(t, change.ApproveURL).Expect(t, http.StatusOK, notice, "Resume the app Approve Reject")
}

func TestOnlyItsOwnerResumesAConnectionAndOnlyInTime(t *testing.T) {
	t.Parallel()
	g, user := startWithUser(t)
	before, s := g.SignIn(t, user), oauthtest.NewClient(t, g, "known")
	revoked, forgotten, disconnected := s.Connect(before), s.Connect(before), before.Connect(t, false)
	app := g.App(forgotten.Access)
	change, _ := proposeMove(t, g, app)
	resume := gt.AppsPath + "/" + connectionID(t, g, app) + "/resume"
	user.WipeSessions(t)
	gt.ExpectPaused(t, app)

	g.SignIn(t, g.Odoo.Admin()).Post(t, resume, nil).ExpectError(t, http.StatusNotFound, "identity.no_such_connection")
	before.Post(t, resume, nil).Expect(t, http.StatusOK, "Sign in")
	g.Apply(t, "blocked_users: ["+user.Login+"]")
	expectAppRefused(t, app, http.StatusForbidden, "identity.blocked")
	s.Refresh(forgotten.Refresh).ExpectError(t, http.StatusBadRequest, "identity.blocked", "invalid_grant")
	g.Apply(t, "blocked_users: []")

	s.Revoke(revoked.Refresh)
	s.ExpectRevoked(revoked)
	b := g.SignIn(t, user)
	b.Get(t, change.ApproveURL).Expect(t, http.StatusOK, "The app that proposed this is paused")
	b.Post(t, gt.AppsPath+"/"+connectionID(t, g, disconnected)+"/disconnect", nil).Expect(t, http.StatusOK,
		"Disconnected Test app")
	disconnected.ExpectStatus(t, http.StatusUnauthorized)

	pass := func(d time.Duration) {
		_, err := g.SQL(t).ExecContext(t.Context(), `UPDATE connections SET paused = paused - $1`, d.Milliseconds())
		gt.Must(t, err)
	}
	pass(store.PauseLimit - time.Hour)
	forgotten = s.ExpectTokens(s.Refresh(forgotten.Refresh))
	gt.ExpectPaused(t, app)
	b.Get(t, change.ApproveURL).Expect(t, http.StatusOK, "Approve")
	pass(time.Hour)
	s.ExpectRevoked(forgotten)
	b.Get(t, change.ApproveURL).Expect(t, http.StatusOK, "Expired")
	b.Post(t, resume, nil).ExpectError(t, http.StatusNotFound, "identity.no_such_connection")
	g.Server.RunJobs(t.Context())
	gt.Same(t, g.CountRows(t, "connections WHERE kind <> 'console'"), 0)
}

func TestAProposalWaitsOnWhenItsSessionDiesDuringApproval(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g, user := startWithUser(t, tap.Upstream(t))
	b := g.SignIn(t, user)
	change, city := proposeMove(t, g, b.Connect(t, false))
	var wipe sync.Once
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "res.partner/write") {
			wipe.Do(func() { user.WipeSessions(t) })
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	b.Get(t, change.ApproveURL).Submit(t, "Approve", nil).ExpectError(t, http.StatusConflict, "changes.proposer_paused")
	gt.Same(t, city(), "Ghent")

	b = g.SignIn(t, user)
	b.Get(t, gt.AppsPath).Submit(t, "Resume", nil).Expect(t, http.StatusOK, "Resumed Test app")
	b.Get(t, change.ApproveURL).Submit(t, "Approve", nil).Expect(t, http.StatusOK, "Applied.")
	gt.Same(t, city(), "Lyon")
}

func TestTwoConnectionsOfOneAppAreToldApart(t *testing.T) {
	t.Parallel()
	g, user := startWithUser(t)
	s, laptop, phone := oauthtest.NewClient(t, g, "known"), g.SignIn(t, user), g.SignIn(t, user)
	laptop.Header.Set("User-Agent", firefox)
	phone.Header.Set("User-Agent", safari)
	kept, lost := s.Connect(laptop), s.Connect(phone)
	onLaptop, onPhone := laptop.Header.Get("X-Forwarded-For"), phone.Header.Get("X-Forwarded-For")
	s.ExpectWorking(kept)
	elsewhere := g.App(kept.Access)
	elsewhere.ExpectStatus(t, http.StatusOK)

	page := laptop.Get(t, gt.AppsPath).Expect(t, http.StatusOK,
		"Firefox on Windows", "Safari on iPhone", onLaptop, onPhone, elsewhere.Header.Get("X-Forwarded-For"))
	page = page.Submit(t, "Disconnect", nil).Expect(t, http.StatusOK,
		"Disconnected", "in Safari on iPhone from "+onPhone+".")
	gt.Same(t, strings.Count(page.Text(), "iPhone"), 1)
	s.ExpectRevoked(lost)
	s.ExpectWorking(kept)
}
