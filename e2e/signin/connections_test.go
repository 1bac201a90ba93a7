package signin

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

func TestSignInSessionsThatOdooRejectsStayPaused(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	user, admin := g.Odoo.NewUser(t), g.Odoo.Admin()
	for _, end := range []struct {
		name           string
		cause, restore gt.Args
	}{
		{"archived, then restored", gt.Args{"active": false}, gt.Args{"active": true}},
		{"password changed", gt.Args{"password": "another-password"}, gt.Args{"password": user.Password}},
	} {
		t.Log(end.name)
		b := g.SignIn(t, user)
		noticing, idle, key := b.Connect(t, false), b.Connect(t, true), g.App(b.MakeKey(t, "script", "read"))
		noticing.ExpectStatus(t, http.StatusOK)

		admin.Write(t, "res.users", user.ID, end.cause)
		gt.ExpectPaused(t, noticing)
		admin.Write(t, "res.users", user.ID, end.restore)

		g.SignIn(t, user).Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Paused", "script")
		gt.ExpectPaused(t, noticing, idle, key)
		b.ExpectSignedOut(t)
		gt.Must(t, g.Server.Identity().EndUser(t.Context(), user.ID))
	}
}

func TestSignInBlocksAndGroupsHoldAtEveryDoor(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	group := g.Odoo.NewGroup(t)
	g.Apply(t, "settings: {user_group: "+group+"}")
	user := g.Odoo.NewUser(t, group)
	b := g.SignIn(t, user)
	apps := []*gt.App{b.Connect(t, false), g.App(b.MakeKey(t, "script", "read")), g.App(gt.NewKey(t, user))}
	// try returns what the apps are told, and what the pages say.
	try := func(status int) (answers, pages []string) {
		t.Helper()
		for _, app := range apps {
			answer := app.Request(t, "tools/call", gt.Args{
				"name": "search_records", "arguments": gt.Args{"model": "res.partner"},
			}).Expect(t, status)
			gt.Same(t, strings.Contains(answer.Body, "rows"), status == http.StatusOK)
			answers = append(answers, answer.Body)
		}
		return answers, []string{
			b.Get(t, gt.AppsPath).Expect(t, status).Text(),
			g.Browser(t).SignIn(t, user.Login, user.Password).Expect(t, status).Text(),
		}
	}
	expectRefused := func(toApps, onPages locale.Code) {
		t.Helper()
		answers, pages := try(http.StatusForbidden)
		for _, answer := range answers {
			localetest.Want(t, answer, toApps)
		}
		for _, page := range pages {
			localetest.Want(t, page, onPages)
		}
	}

	try(http.StatusOK)
	g.Apply(t, "blocked_users: [' "+strings.ToUpper(user.Login)+"']")
	expectRefused("identity.blocked", "identity.blocked")
	g.ExpectLogged(t, "auth_failure", user.Login, "search_records")
	g.Apply(t, "blocked_users: []")
	try(http.StatusOK)
	g.Odoo.RemoveFromGroup(t, user, group)
	expectRefused("identity.not_in_group", "plain.identity.not_in_group")
	g.Odoo.AddToGroup(t, user, group)
	try(http.StatusOK)
}

func TestSignInPeopleManageTheirOwnConnections(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	people, user := g.Server.Identity(), g.Odoo.NewUser(t)
	b := g.SignIn(t, user)
	app := b.Connect(t, false)
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Test app", "Read and propose changes", "Never")
	app.ExpectStatus(t, http.StatusOK)
	gt.Lacks(t, b.Get(t, gt.AppsPath).Text(), "Never")

	reader, writer := b.MakeKey(t, "<b>reports</b>", "read"), b.MakeKey(t, "imports", "write")
	gt.Lacks(t, b.Get(t, gt.KeysPath).Expect(t, http.StatusOK, "<b>reports</b>", "imports").Body+storedBytes(t, g),
		reader, writer)
	for key, readOnly := range map[string]bool{reader: true, writer: false} {
		connection, err := people.FindByToken(t.Context(), key)
		gt.Must(t, err)
		gt.Same(t, []any{
			connection.Kind, connection.ReadOnly, time.Until(connection.Expires).Round(24 * time.Hour).Hours(),
		}, []any{identity.PersonalKey, readOnly, 90 * 24})
		gt.Same(t, slices.Contains(g.App(key).Tools(t), "update_record"), !readOnly)
		g.Browser(t).SignIn(t, user.Login, key).ExpectError(t, http.StatusUnauthorized, "odoo.wrong_password")
	}
	makeKey := func(name, days string) gt.Page {
		return b.Post(t, gt.KeysPath, url.Values{"name": {name}, "days": {days}})
	}
	makeKey(" ", "7").ExpectError(t, http.StatusBadRequest, "identity.key_name_length", "1 to 80")
	makeKey("Imports", "7").ExpectError(t, http.StatusBadRequest, "identity.key_name_taken")
	makeKey("forever", "366").ExpectError(t, http.StatusBadRequest, "identity.key_days", "1 to 365")

	connection, err := people.FindByToken(t.Context(), app.Token())
	gt.Must(t, err)
	expired, err := people.IssueToken(t.Context(), connection.ID, time.Now().Add(-time.Second))
	gt.Must(t, err)
	expectAppRefused(t, g.App(expired), http.StatusUnauthorized, "identity.token_expired")

	g.SignIn(t, g.Odoo.Admin()).Post(t, gt.AppsPath+"/"+connection.ID+"/disconnect", nil).
		ExpectError(t, http.StatusNotFound, "console.no_such_connection")
	app.ExpectStatus(t, http.StatusOK)
	b.Get(t, gt.AppsPath).Submit(t, "Disconnect", nil).Expect(t, http.StatusOK, "No app is connected")
	app.ExpectStatus(t, http.StatusUnauthorized)
	g.ExpectLogged(t, "auth_success", user.Login, "disconnect")
	b.Get(t, gt.KeysPath).Submit(t, "Disconnect", nil).Expect(t, http.StatusOK, "no longer works")
	g.App(writer).ExpectStatus(t, http.StatusUnauthorized)
	g.App(reader).ExpectStatus(t, http.StatusOK)
}

func TestSignInKeepsPortalUsersApart(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	customer, admin := g.Odoo.NewUser(t, "base.group_portal"), g.Odoo.Admin()
	g.Browser(t).SignIn(t, customer.Login, customer.Password).
		ExpectError(t, http.StatusForbidden, "plain.identity.portal_user")

	g.Apply(t, "settings: {portal: true}")
	b := g.SignIn(t, customer)
	app := b.Connect(t, false)
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "My AI apps", "Read only")
	b.Get(t, gt.KeysPath).ExpectError(t, http.StatusForbidden, "signin.internal_users_only")
	b.Post(t, gt.KeysPath, url.Values{"name": {"mine"}, "days": {"7"}}).
		ExpectError(t, http.StatusForbidden, "signin.internal_users_only")
	b.Get(t, "/mcp/console/admin").ExpectError(t, http.StatusForbidden, "signin.administrators_only")
	app.Fails(t, "search_records", gt.Args{"model": "res.country"}, "records.model_closed")

	g.Apply(t, `
access_groups:
  - name: Internal
    members: {odoo_groups: [base.group_user, base.group_portal], logins: [`+customer.Login+`]}
    models: {res.country: {allow: [read]}}
  - name: `+settings.PortalGroup+`
    capabilities: [write, delete, actions, web]
    models: {sale.order: {allow: [read, create, write, delete], methods: ["*"]}}
`)
	partner := admin.Read(t, "res.users", customer.ID, "partner_id")["partner_id"].([]any)[0]
	own := admin.Create(t, "sale.order", gt.Args{"partner_id": partner})
	admin.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{own}}, nil)
	admin.Call(t, nil, "sale.order", "message_subscribe", []any{[]int64{own}, []any{partner}}, nil)
	others := admin.Search(t, "sale.order", []any{[]any{"id", "<", own}, []any{"state", "=", "sale"}})[0]

	gt.Same(t, slices.Sorted(slices.Values(app.Tools(t))),
		[]string{
			"aggregate_records", "get_current_context", "get_fields", "get_record", "list_models", "search_records",
		})
	gt.Same(t, app.Table(t, "search_records", gt.Args{"model": "sale.order"}).IDs(), []int64{own})
	gt.SameJSON(t, app.Table(t, "aggregate_records", gt.Args{
		"model": "sale.order", "groupby": []string{"state"}, "aggregates": []string{"__count"},
	}).Rows, `[["sale",1]]`)
	app.Call(t, "get_record", gt.Args{"model": "sale.order", "record_id": own})
	gt.Contains(t, app.Call(t, "get_fields", gt.Args{"model": "sale.order"}), "amount_total")
	gt.Lacks(t, app.Call(t, "list_models", nil), "res.country", "write")
	app.Fails(t, "get_record", gt.Args{"model": "sale.order", "record_id": others},
		"records.no_such_record")
	app.Fails(t, "search_records", gt.Args{"model": "res.country"}, "records.model_closed")
	app.Fails(t, "update_record", gt.Update("sale.order", own, gt.Args{"note": "x"}),
		"tools.not_for_portal")
	g.Connect(t, admin).Fails(t, "search_records", gt.Args{"model": "sale.order"},
		"records.model_closed")

	g.Apply(t, "settings: {portal: false}")
	app.ExpectStatus(t, http.StatusForbidden)
	b.Get(t, gt.AppsPath).ExpectError(t, http.StatusForbidden, "plain.identity.portal_user")
}
