package console

import (
	"net/http"
	"net/url"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

func TestConsoleTakesAccessAwayWhileOdooIsDown(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, oauthtest.Config, tap.Upstream(t))
	const administrators, down = "base.group_system", "Odoo is not answering"
	former, blocked := g.Odoo.NewUser(t, "base.group_user", administrators), g.Odoo.NewUser(t)
	person, admin, demoted, barred := g.SignIn(t, g.Odoo.NewUser(t)), g.SignIn(t, g.Odoo.Admin()), g.SignIn(t,
		former), g.SignIn(t, blocked)
	g.Odoo.RemoveFromGroup(t, former, administrators)
	demoted.Get(t, gt.AppsPath)
	g.Apply(t, "blocked_users: ["+blocked.Login+"]")
	app, keyForm := person.Connect(t, false), person.Get(t, gt.KeysPath)
	key := g.App(gt.KeyPattern.FindString(keyForm.Submit(t, "Make key", url.Values{"name": {"Nightly"}}).Body))
	s := oauthtest.NewClient(t, g, "known")
	consent, kept := person.Get(t, s.AuthorizeURL()), admin.Connect(t, true)
	off := url.Values{"to": {"off"}, "confirmed": {"yes"}}

	tap.BadGateway("/check_object_reference")
	admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, down, "Switch off")

	t.Log("an Odoo that hangs does not hold up the list")
	released := make(chan struct{})
	tap.Inject(func(w http.ResponseWriter, _ *http.Request) {
		<-released
		w.WriteHeader(http.StatusBadGateway)
	})
	list := person.Get(t, gt.AppsPath)
	close(released)
	list.Expect(t, http.StatusOK, down, "Test app", "Not confirmed by Odoo")

	t.Log("nothing is given, and nobody else's is taken")
	person.Get(t, "/mcp/console").ExpectError(t, http.StatusServiceUnavailable,
		"odoo.no_usable_answer", "disconnect an app")
	keyForm.Submit(t, "Make key", url.Values{"name": {"Another"}}).
		ExpectError(t, http.StatusServiceUnavailable, "odoo.no_usable_answer")
	consent.Submit(t, "Allow", nil).ExpectError(t, http.StatusServiceUnavailable, "odoo.no_usable_answer")
	admin.Get(t, gt.AdminPath+"/log").ExpectError(t, http.StatusServiceUnavailable,
		"odoo.no_usable_answer", "switch the server off")
	for _, browser := range []*gt.Browser{person, demoted, barred} {
		browser.Post(t, gt.AdminPath+"/switch", off).Expect(t, http.StatusForbidden)
	}
	admin.Post(t, gt.AdminPath+"/switch", url.Values{"to": {"off"}, "confirmed": {"yes"}, "csrf": {"wrong"}}).
		ExpectError(t, http.StatusForbidden, "signin.form_expired")
	g.Browser(t).Post(t, gt.AdminPath+"/switch", off).Expect(t, http.StatusOK, "Sign in")
	gt.Same(t, g.Config(t).Enabled, true)

	t.Log("apps and keys are disconnected, and the server is switched off but not on")
	list.Submit(t, "Disconnect", nil).Expect(t, http.StatusOK, "Disconnected Test app")
	gt.Lacks(t, person.Get(t, gt.KeysPath).Submit(t, "Disconnect", nil).Expect(t, http.StatusOK,
		"no longer works").Text(), "Make a key")
	for _, ended := range []*gt.App{app, key} {
		ended.Request(t, "tools/list", nil).ExpectError(t, http.StatusUnauthorized, "identity.token_expired")
	}
	admin.Get(t, gt.AdminPath).Submit(t, "Switch off", nil).Submit(t, "Switch off", nil).Expect(t, http.StatusOK,
		"The server is off", down)
	admin.Post(t, gt.AdminPath+"/switch", url.Values{"to": {"on"}}).
		ExpectError(t, http.StatusServiceUnavailable, "admin.switch_on_unconfirmed")
	tap.Inject(nil)
	kept.Request(t, "tools/list", nil).ExpectError(t, http.StatusNotFound, "gateway.switched_off")
	gt.Lacks(t, admin.Get(t, gt.AdminPath).Submit(t, "Switch on", nil).Expect(t, http.StatusOK,
		"The server is on").Text(), down)
	kept.Tools(t)
}

func TestConsoleOnOdoosHostSwitchesOffWhileOdooIsDown(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.StartMounted(t, oauthtest.Config, tap.Upstream(t))
	// With a password, this sign-in would rewrite the web.base.url that all tests share.
	user, admin := g.Odoo.NewUser(t, "base.group_system"), g.Browser(t)
	admin.SignIn(t, user.Login, user.NewAPIKey(t))
	tap.BadGateway("")
	admin.Get(t, gt.AdminPath).Submit(t, "Switch off", nil).Submit(t, "Switch off", nil).Expect(t, http.StatusOK,
		"The server is off")
}
