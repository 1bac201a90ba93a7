package signin

import (
	"net/http"
	"net/url"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

func TestABlockFollowsThePerson(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	rename := func(user *odootest.User, login string) {
		g.Odoo.Admin().Write(t, "res.users", user.ID, gt.Args{"login": login})
		user.Login = login
	}
	signIn := func(user *odootest.User) gt.Page { return g.Browser(t).SignIn(t, user.Login, user.Password) }

	// The gateway has never seen this person.
	ana, admin := g.Odoo.NewUser(t), g.SignIn(t, g.Odoo.Admin())
	first, key := ana.Login, ana.NewAPIKey(t)
	admin.Get(t, gt.AdminPath+"/people/blocked").Submit(t, "Block", url.Values{"login": {first}}).Submit(t, "Block",
		nil)
	rename(ana, "renamed-"+first)
	signIn(ana).ExpectError(t, http.StatusForbidden, "identity.blocked")
	expectAppRefused(t, startReplica(t, g).App(ana.Login+":"+key), http.StatusForbidden, "identity.blocked")
	admin.Get(t, gt.AdminPath+"/groups/check?model=res.partner&login="+url.QueryEscape(ana.Login)).Expect(t,
		http.StatusOK, "They are blocked")

	// Her old login stays blocked, and giving it away does not free her.
	ben := g.Odoo.NewUser(t)
	rename(ben, first)
	signIn(ben).ExpectError(t, http.StatusForbidden, "identity.blocked")
	signIn(ana).ExpectError(t, http.StatusForbidden, "identity.blocked")
	admin.Get(t, gt.AdminPath+"/people/blocked").Expect(t, http.StatusOK, "now has the login "+ana.Login).Submit(t,
		"Unblock", nil)
	signIn(ana).Expect(t, http.StatusOK)
	signIn(ben).Expect(t, http.StatusOK)

	// A login that was passed on while it was free is its new holder's alone.
	passed := ana.Login
	rename(ana, "again-"+first)
	rename(ben, passed)
	signIn(ben).Expect(t, http.StatusOK)
	g.Apply(t, "blocked_users: ["+passed+"]")
	rename(ben, "fled-"+first)
	signIn(ben).ExpectError(t, http.StatusForbidden, "identity.blocked")
	signIn(ana).Expect(t, http.StatusOK)
}
