package api

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/wait"
)

func TestKeysStopWorkingOnTheVeryNextRequest(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ReadPolicy)
	group := g.Odoo.NewGroup(t)
	g.Apply(t, "settings: {user_group: "+group+"}")
	search := gt.Args{"name": "search_records", "arguments": gt.Args{"model": "res.partner", "fields": "name"}}

	for name, c := range map[string]struct {
		end    func(*testing.T, *odootest.User)
		status int
		code   locale.Code
	}{
		"taken out of the group": {func(t *testing.T, u *odootest.User) {
			g.Odoo.RemoveFromGroup(t, u, group)
		}, http.StatusForbidden, "identity.not_in_group"},
		"keys deleted": {func(t *testing.T, u *odootest.User) {
			u.DeleteAPIKeys(t)
		}, http.StatusUnauthorized, "odoo.credential_rejected"},
		"key replaced": {func(t *testing.T, u *odootest.User) {
			u.DeleteAPIKeys(t)
			u.NewAPIKey(t)
		}, http.StatusUnauthorized, "odoo.credential_rejected"},
		"archived": {func(t *testing.T, u *odootest.User) {
			g.Odoo.Admin().Write(t, "res.users", u.ID, gt.Args{"active": false})
		}, http.StatusUnauthorized, "odoo.credential_rejected"},
	} {
		t.Run(name, func(t *testing.T) {
			user := g.Odoo.NewUser(t, group)
			app := g.App(gt.NewKey(t, user))
			for range 4 { // until each of Odoo's workers has the key in its cache
				app.Request(t, "tools/call", search).Expect(t, http.StatusOK, "rows")
			}
			c.end(t, user)
			gt.Lacks(t, app.Request(t, "tools/call", search).ExpectError(t, c.status, c.code).Body, "rows")
			gt.Lacks(t, app.Request(t, "tools/list", nil).ExpectError(t, c.status, c.code).Body, "search_records")
			gt.Same(t, g.Log(t)[0].Event, "auth_failure")
		})
	}
}

func TestKeysLetInOnlyMembers(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ReadPolicy)
	user := g.Odoo.NewUser(t)
	key := user.NewAPIKey(t)
	list := func(token string) gt.Response { return g.App(token).Request(t, "tools/list", nil) }

	list(user.Login+":"+user.Password).ExpectError(t, http.StatusUnauthorized, "odoo.not_an_api_key")
	if g.Odoo.Major >= 19 {
		list("admin:"+key).ExpectError(t, http.StatusUnauthorized, "identity.key_login_mismatch")
		list(key).Expect(t, http.StatusOK)
	} else {
		list("admin:"+key).ExpectError(t, http.StatusUnauthorized, "odoo.credential_rejected")
		list(key).ExpectError(t, http.StatusUnauthorized, "odoo.login_needed")
	}
	lookalike, keyless := strings.Repeat("ab", 20), g.Odoo.NewUser(t)
	g.Odoo.Admin().Write(t, "res.users", keyless.ID, gt.Args{"password": lookalike})
	list(keyless.Login+":"+lookalike).ExpectError(t, http.StatusUnauthorized, "odoo.credential_rejected")

	token := user.Login + ":" + key
	g.Apply(t, "settings: {user_group: odoo_mcpd.never_made}")
	list(token).ExpectError(t, http.StatusForbidden, "identity.group_missing", "odoo_mcpd.never_made")
	list(gt.NewKey(t, g.Odoo.NewUser(t, "base.group_system"))).Expect(t, http.StatusOK)

	group := g.Odoo.NewGroup(t)
	g.Apply(t, "settings: {user_group: "+group+"}")
	list(token).ExpectError(t, http.StatusForbidden, "identity.not_in_group")
	g.Odoo.AddToGroup(t, user, group)
	list(token).Expect(t, http.StatusOK)
}

func TestKeysAreThrottledBeforeTheyReachOdoo(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	r := persona.NewSalesperson(t, gt.ReadPolicy, tap.Upstream(t))
	r.Tools(t)

	before, throttled := tap.Requests.Load(), 0
	for i := range 60 {
		answer := r.With("Authorization", fmt.Sprintf("Bearer admin:%040x", i)).Request(t, "tools/list", nil)
		if answer.Status == http.StatusTooManyRequests && answer.Header.Get("Retry-After") != "" {
			throttled++
		}
	}
	if reached := tap.Requests.Load() - before; reached >= 10 || throttled < 50 {
		t.Errorf("%d guesses reached Odoo, and %d were throttled", reached, throttled)
	}
	r.Tools(t)
	r.Gateway.App(gt.NewKey(t, r.Gateway.Odoo.NewUser(t))).Tools(t)
}

func TestKeysFollowOtherGroupsWithinTenSeconds(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	discreet := r.Gateway.Odoo.NewGroup(t)
	r.Gateway.Apply(t, `
access_groups:
  - {name: All, members: {odoo_groups: [base.group_user]}, models: {res.partner: {allow: [read]}}}
  - {name: Discreet, members: {odoo_groups: [`+discreet+`]}, models: {res.partner: {hide: [phone]}}}`)
	search := gt.Args{"model": "res.partner", "fields": "phone"}
	country := gt.Args{"model": "res.partner", "field_names": "country_id"}
	r.Call(t, "search_records", search)
	r.Gateway.Odoo.AddToGroup(t, r.User, discreet)
	r.Admin.Write(t, "res.users", r.User.ID, gt.Args{"lang": "fr_FR"})
	changed := time.Now()
	wait.Until(t, "the gateway has seen both changes, or ten seconds are over", func() bool {
		if time.Since(changed) > 10*time.Second {
			return true
		}
		_, refused := r.Try(t, "search_records", search)
		return refused && strings.Contains(r.Call(t, "get_fields", country), "Pays")
	})
	r.Fails(t, "search_records", search, "records.hidden_field", "phone")
	gt.Contains(t, r.Call(t, "get_fields", country), "Pays")
}
