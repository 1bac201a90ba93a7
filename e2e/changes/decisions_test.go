package changes

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesAreCheckedAgainOnApproval(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	move := func(t *testing.T) (int64, gt.Change) {
		id := c.NewContact(t)
		return id, c.Propose(t, "update_record", gt.Update("res.partner", id, gt.Args{"city": "Paris"}))
	}

	t.Run("only a value that was shown makes an update stale", func(t *testing.T) {
		id, change := move(t)
		c.User.Write(t, "res.partner", id, gt.Args{"phone": "1"})
		c.Press(t, change, "Approve", "applied")
		id, change = move(t)
		c.User.Write(t, "res.partner", id, gt.Args{"city": "Nice"})
		c.Press(t, change, "Approve", "stale")
		c.ExpectField(t, "res.partner", id, "city", "Nice")
	})

	t.Run("any change to the record or a line makes an action or a delete stale", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		confirm := c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_confirm"))
		c.User.Write(t, "sale.order.line", lines[0], gt.Args{"name": "Something else"})
		c.Press(t, confirm, "Approve", "stale")
		c.ExpectField(t, "sale.order", order, "state", "draft")
		deletion := c.Propose(t, "delete_record", gt.Args{"model": "sale.order", "record_id": order})
		c.User.Write(t, "sale.order", order, gt.Args{"client_order_ref": "Keep"})
		c.Press(t, deletion, "Approve", "stale")

		confirm = c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_confirm"))
		c.Apply(t, "post_message", gt.Args{
			"model": "sale.order", "record_id": order, "body": "A note changes nothing.",
		})
		c.Press(t, confirm, "Approve", "applied")
	})

	t.Run("only the owner, in a browser, with what the page showed", func(t *testing.T) {
		id, change := move(t)
		form, path := c.ApprovalForm(t, change), gt.ApprovalsPath+"/"+change.ID
		other := c.Gateway.SignIn(t, c.Admin)
		other.Get(t, path).Expect(t, http.StatusNotFound)
		other.Post(t, path, url.Values{"seal": form["seal"], "decision": {"approve"}}).Expect(t, http.StatusNotFound)
		other.Connect(t, false).Fails(t, "get_proposal", gt.Args{"proposal_id": change.ID}, "changes.no_such_proposal")
		c.Browser.Connect(t, false).Fails(t, "get_proposal", gt.Args{"proposal_id": change.ID},
			"changes.no_such_proposal")

		bearer := c.Gateway.Browser(t)
		bearer.Header.Set("Authorization", c.Header.Get("Authorization"))
		gt.Lacks(t, bearer.Get(t, path).Body, "Paris")
		bearer.Post(t, path, form)
		c.Page(t, change).Submit(t, "Approve", url.Values{"csrf": {"wrong"}}).
			ExpectError(t, http.StatusForbidden, "signin.form_expired")
		c.Page(t, change).Submit(t, "Approve", url.Values{"seal": {"other"}}).ExpectError(t, http.StatusConflict,
			"changes.wrong_fingerprint")
		c.ExpectProposal(t, change, "pending")
		c.ExpectField(t, "res.partner", id, "city", "Lyon")
	})

	t.Run("the switch, the user group and policy", func(t *testing.T) {
		id, change := move(t)
		form := c.ApprovalForm(t, change)
		for _, config := range []string{
			`settings: {enabled: false}`, fmt.Sprintf(`settings: {user_group: %s}`, c.Gateway.Odoo.NewGroup(t)),
		} {
			c.Gateway.Apply(t, config)
			c.Browser.Post(t, change.ApproveURL, form)
			c.Gateway.Apply(t, persona.ClerkPolicy)
			c.ExpectProposal(t, change, "pending")
		}
		c.Allow(t, "write", "res.partner: {allow: [read, write], hide: [city]}")
		c.Press(t, change, "Approve", "failed").ExpectError(t, "records.hidden_field", "city")
		c.Gateway.Apply(t, persona.ClerkPolicy)
		c.ExpectField(t, "res.partner", id, "city", "Lyon")
	})

	t.Run("Odoo refuses", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		c.User.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		deletion := c.Propose(t, "delete_record", gt.Args{"model": "sale.order", "record_id": order})
		c.Press(t, deletion, "Approve", "failed").ExpectError(t, "odoo.refused", "confirmed sales order")
	})

	t.Run("expiry, the cap, and the end of the connection", func(t *testing.T) {
		id, old := move(t)
		form := c.ApprovalForm(t, old)
		_, err := c.Gateway.SQL(t).ExecContext(t.Context(), `UPDATE proposals SET expires = expires - 24 * 3600 * 1000`)
		gt.Must(t, err)
		c.Browser.Post(t, old.ApproveURL, form)
		c.ExpectProposal(t, old, "expired")

		c.Gateway.Apply(t, `settings: {pending_proposals: 1}`)
		change := c.Propose(t, "update_record", gt.Update("res.partner", id, gt.Args{"city": "Paris"}))
		c.Fails(t, "update_record", gt.Update("res.partner", id, gt.Args{"city": "Nice"}),
			"changes.too_many_waiting", gt.ApprovalsPath)
		gt.Contains(t, c.Call(t, "get_proposal", nil), change.ID, old.ID)

		form = c.ApprovalForm(t, change)
		stored, err := c.Gateway.Store.Proposal(t.Context(), c.User.ID, change.ID)
		gt.Must(t, err)
		gt.Must(t, c.Gateway.Server.Identity().End(t.Context(), stored.ConnectionID))
		c.Browser.Post(t, change.ApproveURL, form).Expect(t, http.StatusOK, "Expired.")
		c.ExpectField(t, "res.partner", id, "city", "Lyon")
	})

	t.Run("tidying keeps the journal", func(t *testing.T) {
		_, err := c.Gateway.SQL(t).ExecContext(t.Context(), `UPDATE proposals SET created = 1`)
		gt.Must(t, err)
		c.Gateway.Server.RunJobs(t.Context())
		kept, err := c.Gateway.Store.PastProposals(t.Context(), c.User.ID, 100, 0)
		gt.Must(t, err)
		if len(kept) == 0 || slices.ContainsFunc(kept, func(p store.Proposal) bool {
			return p.Status != "applied"
		}) {
			t.Errorf("kept %v", kept)
		}
	})
}

func TestChangesFollowTheWriteMode(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	contact := c.NewContact(t)
	order, lines := c.NewOrder(t)
	rename := gt.Update("res.partner", contact, gt.Args{"city": "Paris"})

	c.Gateway.Apply(t, `settings: {write_mode: automatic}`)
	c.Propose(t, "update_record", rename)
	gt.Contains(t, c.Call(t, "get_current_context", nil), `"write_mode":"confirm_all"`)

	c.Gateway.Apply(t, `settings: {changes: follow_write_mode, write_mode: confirm_risky, logging: false}`)
	gt.Contains(t, c.Call(t, "get_current_context", nil), `"write_mode":"confirm_risky"`)
	applied := c.Expect(t, "applied", "update_record", rename)
	gt.Contains(t, c.Page(t, applied).Text(), "Lyon", "Paris", "without asking")
	c.Expect(t, "applied", "post_message", gt.Args{"model": "res.partner", "record_id": contact, "body": "A note"})
	reachable := c.User.Create(t, "res.partner", gt.Args{
		"name": gt.Unique("Reachable"), "email": "reachable@example.com",
	})
	autoPost := any("monthly")
	if c.Gateway.Odoo.Major < 16 {
		autoPost = true
	}
	for tool, risky := range map[string][]gt.Args{
		"delete_record":     {{"model": "res.partner", "record_id": contact}},
		"call_model_method": {gt.Action("sale.order", order, "action_confirm")},
		"create_record": {
			gt.Create("account.move", gt.Args{"move_type": "out_invoice", "auto_post": autoPost}),
		},
		"update_record": {
			gt.Update("res.partner", contact, gt.Args{"active": "false"}),
			gt.Update("sale.order", order, gt.Args{"order_line": [][]any{{2, lines[0]}}}),
			gt.Update("sale.order", order, gt.Args{"order_line": [][]any{{3, lines[0]}}}),
			gt.Update("sale.order", order, gt.Args{"order_line": lines[:1]}),
		},
		"post_message": {
			{
				"model": "res.partner", "record_id": contact, "body": "Hello", "subtype": "comment",
				"partner_ids": []int64{reachable},
			},
			{"model": "res.partner", "record_id": contact, "body": "Hello", "partner_ids": []int64{contact}},
		},
	} {
		for _, args := range risky {
			c.Propose(t, tool, args)
		}
	}

	c.Gateway.Apply(t, persona.AutomaticMode)
	c.Gateway.Apply(t, `settings: {logging: true}`)
	c.Expect(t, "applied", "delete_record", gt.Args{"model": "res.partner", "record_id": contact})
	last := c.Gateway.Log(t)[0]
	gt.Same(t, []any{
		last.Event, last.Tool, last.Model, last.RecordIDs,
	}, []any{"write_operation", "delete_record", "res.partner", []int64{contact}})

	key := &persona.Clerk{App: c.Gateway.App(gt.NewKey(t, c.User)), Gateway: c.Gateway}
	made := key.Expect(t, "applied", "create_record", gt.Create("res.partner", []gt.Args{
		{"name": gt.Unique("A")}, {"name": gt.Unique("B")},
	}))
	key.Expect(t, "applied", "update_record", gt.Args{
		"model": "res.partner", "record_ids": made.IDs, "values": gt.Args{"city": "Porto"},
	})
	c.ExpectField(t, "res.partner", made.IDs[1], "city", "Porto")
	key.Expect(t, "applied", "post_message", gt.Args{
		"model": "res.partner", "record_id": made.IDs[0], "body": "By key",
	})
	key.Expect(t, "applied", "call_model_method", gt.Action("sale.order", order, "action_confirm"))
	key.Expect(t, "applied", "call_model_method", gt.Action("sale.order", order, "create_invoices"))
	c.ExpectField(t, "sale.order", order, "invoice_status", "invoiced")
}

func TestChangesUndo(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	c.Gateway.Apply(t, persona.AutomaticMode)
	update := func(t *testing.T, model string, id int64, values gt.Args) gt.Change {
		t.Helper()
		return c.Expect(t, "applied", "update_record", gt.Update(model, id, values))
	}

	t.Run("a create is deleted", func(t *testing.T) {
		name := gt.Unique("Undone")
		made := c.Expect(t, "applied", "create_record", gt.Create("res.partner", gt.Args{"name": name}))
		gt.Same(t, made.Names, []string{name})
		c.Browser.Get(t, made.UndoURL).Submit(t, "Undo", nil)
		gt.Same(t, c.ExpectProposal(t, made, "undone").UndoURL, "")
		gt.Same(t, c.ContactsNamed(t, name), []int64{})
	})

	t.Run("not over somebody else's change", func(t *testing.T) {
		id := c.NewContact(t)
		change := update(t, "res.partner", id, gt.Args{"city": "Paris", "phone": "1"})
		c.Admin.Write(t, "res.partner", id, gt.Args{"city": "Nice"})
		c.UndoFails(t, change, "changes.later_work", "changed again")
		c.ExpectField(t, "res.partner", id, "phone", "1")
	})

	t.Run("each record gets its own values back", func(t *testing.T) {
		first, second := c.NewContact(t), c.NewContact(t)
		tag, other := c.Admin.Create(t, "res.partner.category", gt.Args{"name": gt.Unique("Tag")}), c.Admin.Create(t,
			"res.partner.category", gt.Args{"name": gt.Unique("Tag")})
		c.User.Write(t, "res.partner", second, gt.Args{"city": "Nice", "category_id": []any{[]any{4, tag}}})
		change := c.Expect(t, "applied", "update_record", gt.Args{
			"model": "res.partner", "record_ids": []int64{first, second}, "values": gt.Args{
				"city": "Paris", "category_id": []int64{other}, "user_id": c.User.ID,
			},
		})
		c.Press(t, change, "Undo", "undone")
		c.ExpectField(t, "res.partner", first, "city", "Lyon")
		c.ExpectField(t, "res.partner", first, "user_id", false)
		c.ExpectField(t, "res.partner", second, "city", "Nice")
		c.ExpectField(t, "res.partner", second, "category_id", []int64{tag})
	})

	t.Run("lines", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		change := update(t, "sale.order", order, gt.Args{
			"order_line": []gt.Args{
				{"id": lines[0], "price_unit": 50}, {"product_id": c.NewService(t, gt.Unique("Extra"))},
			},
		})
		c.ExpectField(t, "sale.order", order, "amount_untaxed", 350)
		c.Press(t, change, "Undo", "undone")
		c.ExpectField(t, "sale.order", order, "amount_untaxed", 300)
		c.ExpectField(t, "sale.order", order, "order_line", lines)

		final := update(t, "sale.order", order, gt.Args{"order_line": [][]any{{2, lines[0]}}})
		gt.Lacks(t, c.Page(t, final).Body, ">Undo<")
		c.Browser.Post(t, gt.ApprovalsPath+"/"+final.ID+"/undo", nil).
			ExpectError(t, http.StatusConflict, "changes.not_undoable")
	})

	t.Run("an archived record has its before and after", func(t *testing.T) {
		id := c.NewContact(t)
		change := update(t, "res.partner", id, gt.Args{"active": false, "city": "Paris"})
		gt.Contains(t, c.Page(t, change).Text(), "What changed in Odoo", "Active Yes No", "City Lyon Paris")
		c.Press(t, change, "Undo", "undone")
		c.ExpectField(t, "res.partner", id, "active", true)
	})

	t.Run("with the person's own rights", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		change := update(t, "sale.order", order, gt.Args{"client_order_ref": "Mine"})
		groups := "groups_id"
		if c.Gateway.Odoo.Major >= 19 {
			groups = "group_ids"
		}
		c.Admin.Write(t, "res.users", c.User.ID, gt.Args{
			groups: []any{[]any{6, 0, []int64{c.Gateway.Odoo.Ref(t, "base.group_user")}}},
		})
		c.Page(t, change).Submit(t, "Undo", nil).ExpectError(t, http.StatusConflict, "odoo.refused")
		c.ExpectField(t, "sale.order", order, "client_order_ref", "Mine")
	})
}
