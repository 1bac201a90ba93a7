// Package console tests the administration pages, against a real Odoo.
package console

import (
	"crypto/rand"
	"net/http"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/console/admin/odoosetup"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// muxPatterns reads the patterns out of the server's mux, which has no method that lists them.
// A list kept anywhere else could miss the very route that someone forgot to guard.
func muxPatterns(v reflect.Value) (patterns []string) {
	switch v.Kind() {
	case reflect.Pointer:
		return muxPatterns(v.Elem())
	case reflect.Struct:
		if text := v.FieldByName("str"); text.IsValid() {
			return []string{text.String()}
		}
		for _, field := range v.Fields() {
			patterns = append(patterns, muxPatterns(field)...)
		}
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			patterns = append(patterns, muxPatterns(item)...)
		}
	}
	return patterns
}

func TestConsoleRefusesEveryAdministrationRoute(t *testing.T) {
	t.Parallel()
	g := gt.Start(t,
		`settings: {enabled: true, portal: true, user_group: base.group_user, requests_per_minute: 0}`)
	routes := slices.DeleteFunc(muxPatterns(
		reflect.ValueOf(g.Server).Elem().FieldByName("mux").Elem().FieldByName("tree"),
	),
		func(pattern string) bool { return !strings.Contains(pattern, gt.AdminPath) })
	gt.Contains(t, strings.Join(routes, "\n"), "POST "+gt.AdminPath+"/settings",
		"GET "+gt.AdminPath+"/log.csv", "POST "+gt.AdminPath+"/skills")

	ordinary, portal := g.SignIn(t, g.Odoo.NewUser(t)), g.SignIn(t, g.Odoo.NewUser(t, "base.group_portal"))
	stranger, administrator := g.Browser(t), g.SignIn(t, g.Odoo.Admin())
	before, err := g.Store.ConfigRevision(t.Context())
	gt.Must(t, err)
	for _, route := range routes {
		method, path, _ := strings.Cut(route, " ")
		path = regexp.MustCompile(`\{.*?\}`).ReplaceAllString(strings.TrimSuffix(path, "{$}"), "1")
		// Each visitor's CSRF token is valid, so that only the check of who they are can refuse them.
		send := func(b *gt.Browser, csrf string) gt.Page {
			form := url.Values{"csrf": {csrf}, "confirmed": {"yes"}, "to": {"off"}}
			return b.Send(t, method, path, "application/x-www-form-urlencoded", form.Encode())
		}
		send(ordinary, ordinary.CSRF()).ExpectError(t, http.StatusForbidden, "signin.administrators_only")
		send(portal, portal.CSRF()).ExpectError(t, http.StatusForbidden, "signin.administrators_only")
		if page := send(stranger, ""); page.URL.Path != "/mcp/console/sign-in" {
			t.Errorf("%s: a stranger got %d at %s", route, page.Status, page.URL)
		}
		if method == http.MethodPost {
			send(administrator, ordinary.CSRF()).ExpectError(t, http.StatusForbidden, "signin.form_expired")
		} else if page := send(administrator, ""); page.Status != http.StatusOK && page.Status != http.StatusNotFound {
			t.Errorf("%s: an administrator got %d: %s", route, page.Status, page.Text())
		}
	}
	after, err := g.Store.ConfigRevision(t.Context())
	gt.Must(t, err)
	gt.Same(t, after, before)
}

func TestConsoleSetUpInOdoo(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, `settings: {enabled: true}`)
	deputy, admin := g.Odoo.NewUser(t), g.SignIn(t, g.Odoo.Admin())
	id := gt.JSON(t, deputy.ID)
	people := gt.AdminPath + "/people?q=" + url.QueryEscape(deputy.Login)
	makeOdooGroups(t, admin)
	admin.Get(t, people).Submit(t, "Save members", url.Values{"odoo_mcpd.group_admin": {id}}).Expect(t, http.StatusOK,
		"Members saved")
	gt.Same(t, g.Log(t)[0].Detail, "Added "+deputy.Login+" to MCP Administrator")
	// Saving again makes no second group.
	gt.Same(t, len(g.Odoo.Admin().Search(t, "res.groups", []any{[]any{"name", "=", "MCP Administrator"}})), 1)

	// The deputy administers the gateway, but not Odoo.
	b := g.SignIn(t, deputy)
	b.Get(t, people).Expect(t, http.StatusOK, "does not let your account change groups")
	b.Post(t, people, url.Values{"odoo_mcpd.group_user": {id}}).
		ExpectError(t, http.StatusForbidden, "admin.setup_denied")
	b.Post(t, gt.AdminPath+"/setup/start", url.Values{"menu": {"add"}}).
		ExpectError(t, http.StatusForbidden, "admin.setup_denied")
	b.Get(t, gt.AdminPath+"/setup/data").Submit(t, "Save and continue", url.Values{"presets": {"contacts"}}).Expect(t,
		http.StatusOK)
	for path, text := range map[string]string{
		"":                               "The server is on",
		"/setup/start":                   "Contacts",
		"/groups/members?group=Contacts": "base.group_system",
		"/groups/add?group=Contacts":     "res.currency",
		"/groups/model?group=Contacts&model=res.partner":        "email_formatted",
		"/groups/check?model=res.partner&login=" + deputy.Login: "Allowed by Contacts",
		"/groups/check?model=res.partner&login=admin":           "Allowed by Contacts",
		"/tools/edit": "Its id",
	} {
		b.Get(t, gt.AdminPath+path).Expect(t, http.StatusOK, text)
	}

	admin.Get(t, people).Submit(t, "Save members", url.Values{"odoo_mcpd.group_admin": nil}).Expect(t, http.StatusOK)
	b.Get(t, gt.AdminPath).ExpectError(t, http.StatusForbidden, "plain.identity.not_in_group")

	menus := func() []int64 { return g.Odoo.Admin().Search(t, "ir.ui.menu", []any{[]any{"name", "=", "AI apps"}}) }
	for range 2 {
		admin.Post(t, gt.AdminPath+"/setup/start", url.Values{"menu": {"add"}}).Expect(t, http.StatusOK,
			"The server is on")
	}
	gt.Same(t, menus(), []int64{g.Odoo.Ref(t, "odoo_mcpd.menu_console")})
	action := g.Odoo.Ref(t, "odoo_mcpd.action_console")
	gt.Same(t, g.Odoo.Admin().Read(t, "ir.ui.menu", menus()[0], "action")["action"],
		"ir.actions.act_url,"+gt.JSON(t, action))
	gt.Same(t, g.Odoo.Admin().Read(t, "ir.actions.act_url", action, "url")["url"], g.URL+"/mcp/console")
	expectMenu(t, deputy, false)
	admin.Get(t, people).Submit(t, "Save members", url.Values{"odoo_mcpd.group_user": {id}})
	expectMenu(t, deputy, true)
	admin.Post(t, gt.AdminPath+"/setup/start", url.Values{"menu": {"remove"}}).Expect(t, http.StatusOK)
	gt.Same(t, len(menus()), 0)
}

// makeOdooGroups makes the two Odoo groups, as saving the page of people does.
func makeOdooGroups(t *testing.T, admin *gt.Browser) {
	t.Helper()
	admin.Post(t, gt.AdminPath+"/people", nil).Expect(t, http.StatusOK)
}

func expectMenu(t *testing.T, user *odootest.User, want bool) {
	t.Helper()
	var menus any
	user.Call(t, &menus, "ir.ui.menu", "load_menus", []any{false}, nil)
	gt.Same(t, strings.Contains(gt.JSON(t, menus), `"AI apps"`), want)
}

// The gateway's own groups outlive a test, so this makes one of another name in the same way.
func TestConsoleMakesAGroupOnce(t *testing.T) {
	g, admin := startAsAdmin(t)
	caller, _, err := g.Server.Identity().Person(t.Context(), g.Config(t), admin.Cookie(t, "mcpd_session"),
		netip.Addr{})
	gt.Must(t, err)
	group := odoosetup.Group{ExternalID: "odoo_mcpd.test_" + rand.Text(), Name: "Made " + rand.Text()}
	for _, want := range []bool{true, false} {
		created, err := odoosetup.New(caller.Odoo, caller.User).CreateGroup(t.Context(), group)
		gt.Must(t, err)
		gt.Same(t, created, want)
	}
	gt.Same(t, g.Odoo.Admin().Search(t, "res.groups", []any{[]any{"name", "=", group.Name}}), []int64{
		g.Odoo.Ref(t, group.ExternalID),
	})
}
