package tools

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestMemory(t *testing.T) {
	t.Parallel()
	const page = "/mcp/console/memory"
	r := persona.NewSalesperson(t, readPolicy)
	g := r.Gateway
	gt.Lacks(t, strings.Join(r.Tools(t), " "), "memory")
	r.Fails(t, "search_memory", gt.Args{"query": "x"}, "tools.no_notes")

	person, administrator := g.SignIn(t, r.User), g.SignIn(t, r.Admin)
	person.Get(t, page).Submit(t, "Add note", url.Values{"text": {"I invoice <b>Spanish</b> customers."}}).Expect(t,
		http.StatusOK, "<b>Spanish")
	administrator.Get(t, page).Submit(t, "Add note", url.Values{"text": {"Private thoughts on invoices."}})
	administrator.Get(t, page).Submit(t, "Share note", url.Values{"text": {"Invoices are due in 30 days."}})
	found := func(query string) (notes [][]any) {
		for _, row := range r.Table(t, "search_memory", gt.Args{"query": query}).Rows {
			notes = append(notes, row[:2])
		}
		return notes
	}
	both := `[["I invoice <b>Spanish</b> customers.",false],["Invoices are due in 30 days.",true]]`
	gt.SameJSON(t, found("spanish invoices"), "%s", both)
	gt.Lacks(t, person.Get(t, page).Expect(t, http.StatusOK, "due in 30 days").Body, "Private thoughts", "Share note")
	gt.Lacks(t, administrator.Get(t, page).Body, "Spanish")

	// Neither another's note nor a shared one can be reached by its id, and an app's token opens no page.
	others, err := g.Store.Memories(t.Context(), r.Admin.ID)
	gt.Must(t, err)
	gt.Same(t, len(others), 2)
	for _, note := range others {
		for _, action := range []string{"save", "delete"} {
			form := url.Values{"id": {fmt.Sprint(note.ID)}, "text": {"mine"}, "do": {action}}
			person.Post(t, page, form).ExpectError(t, http.StatusNotFound, "content.no_such_note")
			person.Post(t, page+"/shared", form).ExpectError(t, http.StatusForbidden, "signin.administrators_only")
		}
	}
	app := &gt.App{Endpoint: g.URL + page, Header: r.Header.Clone()}
	app.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	app.Send(t, http.MethodPost, "id=0&text=Spanish+invoices")
	gt.SameJSON(t, found("spanish invoices"), "%s", both)

	person.Get(t, page).Submit(t, "Add note", url.Values{
		"text": {strings.Repeat("é", 2001)},
	}).ExpectError(t, http.StatusBadRequest, "content.note_length", "2000", "ééé")
	person.Get(t, page).Submit(t, "Save", url.Values{"text": {"French now."}})
	gt.SameJSON(t, found("french"), `[["French now.",false]]`)
	person.Get(t, page).Submit(t, "Delete", nil)
	gt.SameJSON(t, found(""), `[["Invoices are due in 30 days.",true]]`)

	for _, path := range []string{
		"/mcp/console/admin/skills", "/mcp/console/admin/skills/edit", "/mcp/console/admin/notes",
	} {
		person.Get(t, path).ExpectError(t, http.StatusForbidden, "signin.administrators_only")
	}
	person.Post(t, "/mcp/console/admin/skills/edit", url.Values{
		"name": {"x"}, "description": {"x"}, "instructions": {"x"},
	}).ExpectError(t, http.StatusForbidden, "signin.administrators_only")
	person.Post(t, "/mcp/console/admin/notes", url.Values{"model": {"res.partner"}, "text": {"x"}}).
		ExpectError(t, http.StatusForbidden, "signin.administrators_only")
}

func TestEditsDoNotUndoEachOther(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, readPolicy+skillsConfig+"model_notes: {sale.order: First.}")
	administrator := g.SignIn(t, g.Odoo.Admin())
	for path, field := range map[string]string{
		"/mcp/console/admin/skills/edit?name=payroll": "instructions", "/mcp/console/admin/notes": "text",
	} {
		stale := administrator.Get(t, path)
		administrator.Get(t, path).Submit(t, "Save", url.Values{field: {"Theirs."}}).Expect(t, http.StatusOK,
			"is saved")
		stale.Submit(t, "Save", url.Values{field: {"Mine."}}).Expect(t, http.StatusBadRequest, "Not saved", "Mine.")
		administrator.Get(t, path).Expect(t, http.StatusOK, "Theirs.")
	}
}

func TestPagesInABrowser(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, readPolicy)
	admin := g.Odoo.Admin()
	app, b := g.Connect(t, admin), browsertest.Start(t)
	b.Open(g.URL + "/mcp/console/admin/skills")
	b.Fill("login", admin.Login)
	b.Fill("password", admin.Password)
	b.Click("Sign in")
	b.See("No skills of your own yet", "pipeline-review")

	b.Click("New skill")
	b.Fill("name", "Month end!")
	b.Fill("description", "Close the month: check drafts, then report the totals.")
	b.Fill("instructions", "# Month end\n\n1. List the draft invoices.")
	b.Check("groups", "Readers", true)
	gt.Same(t, b.Click("Save"), http.StatusBadRequest)
	b.See("letters, digits and hyphens")
	b.Screenshot("skill")
	b.Fill("name", "Month end")
	b.Click("Save")
	b.Screenshot("skills")
	gt.Same(t, app.Call(t, "use_skill", gt.Args{"name": "month-end"}), "# Month end\n\n1. List the draft invoices.")
	b.Click("month-end")
	b.Click("Delete")
	app.Fails(t, "use_skill", gt.Args{"name": "month-end"}, "tools.no_such_skill")

	b.Open(g.URL + "/mcp/console/admin/notes")
	b.Fill("model", "sale.order")
	b.Fill("text", "We call these gigs.")
	b.Click("Add note")
	gt.Contains(t, app.Call(t, "search_docs", gt.Args{"query": "gigs"}), "We call these gigs.")
	b.Unfold("Edit")
	b.Screenshot("notes")
	b.Click("Delete")
	gt.Lacks(t, app.Call(t, "search_docs", gt.Args{"query": "gigs"}), "We call")

	b.Open(g.URL + "/mcp/console/memory")
	for _, note := range []string{
		"Give me amounts without tax.", "I look after the customers in Spain and Portugal, and report on them every " +
			"Monday.",
	} {
		b.Fill("text", note)
		b.Click("Add note")
		b.See(note)
	}
	b.Screenshot("memory")
}
