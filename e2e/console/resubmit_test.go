package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/persona"
)

const alreadySent = "had been sent before"

// pressAtOnce presses a button several times at once.
func pressAtOnce(t *testing.T, page gt.Page, button string, values url.Values) []gt.Response {
	return gt.AtOnce(3, func() gt.Response { return page.Submit(t, button, values).Response })
}

func TestFormsAreSafeToSendTwice(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	user := g.Odoo.NewUser(t)
	person := g.SignIn(t, user)
	listed := func(t *testing.T, path, text string) int { return strings.Count(person.Get(t, path).Text(), text) }

	t.Run("a key is made once, shown to every tap, and not made again once it is deleted", func(t *testing.T) {
		form, fields := person.Get(t, gt.KeysPath), url.Values{"name": {"Nightly"}}
		var key string
		for _, answer := range pressAtOnce(t, form, "Make key", fields) {
			shown := gt.KeyPattern.FindString(answer.Expect(t, http.StatusOK).Body)
			if key == "" {
				key = shown
			}
			gt.Same(t, shown, key)
		}
		g.App(key).Tools(t)
		gt.Same(t, listed(t, gt.KeysPath, "Nightly"), 1)
		var stored []byte
		gt.Must(t, g.SQL(t).QueryRowContext(t.Context(),
			`SELECT answer FROM forms WHERE length(answer) > 0 AND next = ''`).Scan(&stored))
		gt.Lacks(t, string(stored), key, `"body"`)

		list := person.Get(t, gt.KeysPath)
		for _, answer := range pressAtOnce(t, list, "Disconnect", nil) {
			answer.Expect(t, http.StatusOK, "Make a key")
		}
		list.Submit(t, "Disconnect", url.Values{"form_id": {"another tab"}}).Expect(t, http.StatusOK,
			"had ended already")
		gt.Lacks(t, form.Submit(t, "Make key", fields).Expect(t, http.StatusConflict, alreadySent).Body, key)
		gt.Same(t, listed(t, gt.KeysPath, "Nightly"), 0)

		person.Get(t, gt.KeysPath).Submit(t, "Make key", fields).Expect(t, http.StatusOK, "Your new key")
		list.Submit(t, "Disconnect", nil).Expect(t, http.StatusOK, alreadySent, "Nightly")
	})

	t.Run("a key is not shown again later", func(t *testing.T) {
		form, fields := person.Get(t, gt.KeysPath), url.Values{"name": {"Weekly"}}
		form.Submit(t, "Make key", fields).Expect(t, http.StatusOK, "Your new key")
		_, err := g.SQL(t).ExecContext(t.Context(), `UPDATE forms SET answered = answered - 61000`)
		gt.Must(t, err)
		form.Submit(t, "Make key", fields).Expect(t, http.StatusConflict, alreadySent)
		g.Server.RunJobs(t.Context())
		gt.Same(t, g.CountRows(t, "forms WHERE length(answer) > 0"), 0)
		form.Submit(t, "Make key", fields).Expect(t, http.StatusConflict, alreadySent)
	})

	t.Run("a refused form is tried again", func(t *testing.T) {
		form, fields := person.Get(t, gt.KeysPath), url.Values{"name": {"Weekly"}}
		form.Submit(t, "Make key", fields).ExpectError(t, http.StatusBadRequest, "identity.key_name_taken")
		person.Get(t, gt.KeysPath).Submit(t, "Disconnect", nil)
		form.Submit(t, "Make key", fields).Expect(t, http.StatusOK, "Your new key")
	})

	t.Run("a note is saved once, unless a script posts it without a page", func(t *testing.T) {
		const memory = "/mcp/console/memory"
		fields := url.Values{
			"id": {"0"}, "text": {"Quote in euros"}, "form_id": {person.Get(t, memory).Field("form_id")},
		}
		gt.AtOnce(3, func() gt.Response { return person.Post(t, memory, fields).Expect(t, http.StatusOK).Response })
		gt.Same(t, g.CountRows(t, "memories"), 1)
		fields.Del("form_id")
		person.Post(t, memory, fields)
		person.Post(t, memory, fields)
		gt.Same(t, g.CountRows(t, "memories"), 3)
	})

	t.Run("consent makes one connection, which outlives an app that uses every code", func(t *testing.T) {
		s := oauthtest.NewClient(t, g, "known")
		consent := person.Get(t, s.AuthorizeURL())
		var issued []oauthtest.Tokens
		for _, answer := range pressAtOnce(t, consent, "Allow", nil) {
			issued = append(issued, s.ExpectTokens(s.Redeem(s.ExpectRedirect(answer).Get("code"))))
		}
		consent.Submit(t, "Allow", nil).Expect(t, http.StatusOK, "The app is connected", "Known app")
		for _, tokens := range issued {
			s.ExpectWorking(tokens)
		}
		gt.Same(t, g.CountRows(t, "connections WHERE app_id = 'known'"), 1)
		for _, answer := range pressAtOnce(t, person.Get(t, s.AuthorizeURL()), "Deny", nil) {
			gt.Same(t, s.ExpectRedirect(answer).Get("error"), "access_denied")
		}
	})
}

func TestApproveAndUndoTryAgainAfterARefusal(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))
	contact, lead := c.NewContact(t), c.User.Create(t, "crm.lead", gt.Args{"name": gt.Unique("Lead")})
	move := func(model string, id int64, city string) gt.Change {
		return c.Propose(t, "update_record", gt.Args{"model": model, "record_id": id, "values": gt.Args{"city": city}})
	}
	// refusedOnce presses a button while Odoo fails for a model, and again on the same page once it works.
	refusedOnce := func(page gt.Page, button, model string, change gt.Change, before, after string) {
		t.Helper()
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/"+model+"/") {
				w.WriteHeader(http.StatusBadGateway)
			} else {
				tap.Odoo.ServeHTTP(w, r)
			}
		})
		page.Submit(t, button, nil)
		tap.Inject(nil)
		c.ExpectProposal(t, change, before)
		page.Submit(t, button, nil).Expect(t, http.StatusOK)
		c.ExpectProposal(t, change, after)
	}

	change := move("res.partner", contact, "Ghent")
	refusedOnce(c.Page(t, change), "Approve", "res.partner", change, "pending", "applied")
	refusedOnce(c.Page(t, change), "Undo", "res.partner", change, "applied", "undone")
	c.ExpectField(t, "res.partner", contact, "city", "Lyon")

	first, second := move("res.partner", contact, "Porto"), move("crm.lead", lead, "Porto")
	refusedOnce(c.Browser.Get(t, gt.ApprovalsPath), "Approve all 2", "crm.lead", second, "pending", "applied")
	c.ExpectProposal(t, first, "applied")
}
