package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestChangesAreCheckedAgainOnApproval(t *testing.T) {
	t.Parallel()
	c := newChangesClerk(t)
	move := func(t *testing.T) (int64, changesAnswer) {
		id := c.contact(t)
		return id, c.propose(t, "update_record", changesUpdate("res.partner", id, gt.Args{"city": "Paris"}))
	}

	t.Run("only a value that was shown makes an update stale", func(t *testing.T) {
		id, change := move(t)
		c.user.Write(t, "res.partner", id, gt.Args{"phone": "1"})
		c.press(t, change, "Approve", "applied")
		id, change = move(t)
		c.user.Write(t, "res.partner", id, gt.Args{"city": "Nice"})
		c.press(t, change, "Approve", "stale")
		c.holds(t, "res.partner", id, "city", "Nice")
	})

	t.Run("any change to the record or a line makes an action or a delete stale", func(t *testing.T) {
		order, lines := c.order(t)
		confirm := c.propose(t, "call_model_method", changesAction("sale.order", order, "action_confirm"))
		c.user.Write(t, "sale.order.line", lines[0], gt.Args{"name": "Something else"})
		c.press(t, confirm, "Approve", "stale")
		c.holds(t, "sale.order", order, "state", "draft")
		deletion := c.propose(t, "delete_record", gt.Args{"model": "sale.order", "record_id": order})
		c.user.Write(t, "sale.order", order, gt.Args{"client_order_ref": "Keep"})
		c.press(t, deletion, "Approve", "stale")

		confirm = c.propose(t, "call_model_method", changesAction("sale.order", order, "action_confirm"))
		c.do(t, "post_message", gt.Args{"model": "sale.order", "record_id": order, "body": "A note changes nothing."})
		c.press(t, confirm, "Approve", "applied")
	})

	t.Run("only the owner, in a browser, with what the page showed", func(t *testing.T) {
		id, change := move(t)
		form, path := c.approval(t, change), changesList+"/"+change.ID
		other := c.g.SignIn(t, c.admin)
		other.Get(t, path).Expect(t, http.StatusNotFound)
		other.Post(t, path, url.Values{"seal": form["seal"], "decision": {"approve"}}).Expect(t, http.StatusNotFound)
		other.Connect(t, false).Refused(t, "get_proposal", gt.Args{"proposal_id": change.ID}, "no such proposal")
		c.browser.Connect(t, false).Refused(t, "get_proposal", gt.Args{"proposal_id": change.ID}, "no such proposal")

		bearer := c.g.Browser(t)
		bearer.Header.Set("Authorization", c.Header.Get("Authorization"))
		gt.Lacks(t, bearer.Get(t, path).Body, "Paris")
		bearer.Post(t, path, form)
		c.page(t, change).Submit(t, "Approve", url.Values{"csrf": {"wrong"}}).Expect(t, http.StatusForbidden)
		c.page(t, change).Submit(t, "Approve", url.Values{"seal": {"other"}}).Expect(t, http.StatusConflict,
			"not the proposal that the page showed")
		c.status(t, change, "pending")
		c.holds(t, "res.partner", id, "city", "Lyon")
	})

	t.Run("the switch, the user group and policy", func(t *testing.T) {
		id, change := move(t)
		form := c.approval(t, change)
		for _, config := range []string{
			`settings: {enabled: false}`, fmt.Sprintf(`settings: {user_group: %s}`, c.g.Odoo.NewGroup(t)),
		} {
			c.g.Apply(t, config)
			c.browser.Post(t, change.ApproveURL, form)
			c.g.Apply(t, changesPolicy)
			c.status(t, change, "pending")
		}
		c.g.Apply(
			t,
			`access_groups: [{name: Less, members: {odoo_groups: [base.group_user]}, capabilities: [write], models: {res.partner: {allow: [read, write], hide: [city]}}}]`,
		)
		gt.Contains(t, c.press(t, change, "Approve", "failed").Error, "hidden")
		c.g.Apply(t, changesPolicy)
		c.holds(t, "res.partner", id, "city", "Lyon")
	})

	t.Run("Odoo refuses", func(t *testing.T) {
		order, _ := c.order(t)
		c.user.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		gt.Contains(t, c.press(t, c.propose(t, "delete_record", gt.Args{"model": "sale.order", "record_id": order}),
			"Approve", "failed").Error, "Odoo refused")
	})

	t.Run("expiry, the cap, and the end of the connection", func(t *testing.T) {
		id, old := move(t)
		form := c.approval(t, old)
		_, err := c.g.SQL(t).ExecContext(t.Context(), `UPDATE proposals SET expires = expires - 24 * 3600 * 1000`)
		gt.Must(t, err)
		c.browser.Post(t, old.ApproveURL, form)
		c.status(t, old, "expired")

		c.g.Apply(t, `settings: {pending_proposals: 1}`)
		change := c.propose(t, "update_record", changesUpdate("res.partner", id, gt.Args{"city": "Paris"}))
		c.Refused(t, "update_record", changesUpdate("res.partner", id, gt.Args{"city": "Nice"}), "already waiting",
			changesList)
		gt.Contains(t, c.Call(t, "get_proposal", nil), change.ID, old.ID)

		form = c.approval(t, change)
		stored, err := c.g.Store.Proposal(t.Context(), c.user.ID, change.ID)
		gt.Must(t, err)
		gt.Must(t, c.g.Server.Identity().End(t.Context(), stored.ConnectionID))
		c.browser.Post(t, change.ApproveURL, form).Expect(t, http.StatusOK, "Expired.")
		c.holds(t, "res.partner", id, "city", "Lyon")
	})

	t.Run("tidying keeps the journal", func(t *testing.T) {
		_, err := c.g.SQL(t).ExecContext(t.Context(), `UPDATE proposals SET created = 1`)
		gt.Must(t, err)
		c.g.Server.RunJobs(t.Context())
		kept, err := c.g.Store.PastProposals(t.Context(), c.user.ID, 100, 0)
		gt.Must(t, err)
		if len(kept) == 0 || slices.ContainsFunc(kept, func(p store.Proposal) bool {
			return p.Status != string(changes.Applied)
		}) {
			t.Errorf("kept %v", kept)
		}
	})
}

func TestChangesFollowTheWriteMode(t *testing.T) {
	// Not parallel: Odoo 14 garbles an invoice whose creation it retries after a clash with another.
	c := newChangesClerk(t)
	contact := c.contact(t)
	order, lines := c.order(t)
	rename := changesUpdate("res.partner", contact, gt.Args{"city": "Paris"})

	c.g.Apply(t, `settings: {write_mode: automatic}`)
	c.propose(t, "update_record", rename)
	gt.Contains(t, c.Call(t, "get_current_context", nil), `"write_mode":"confirm_all"`)

	c.g.Apply(t, `settings: {changes: follow_write_mode, write_mode: confirm_risky, logging: false}`)
	gt.Contains(t, c.Call(t, "get_current_context", nil), `"write_mode":"confirm_risky"`)
	applied := c.expect(t, "applied", "update_record", rename)
	gt.Contains(t, c.page(t, applied).Text(), "Lyon", "Paris", "without asking")
	c.expect(t, "applied", "post_message", gt.Args{"model": "res.partner", "record_id": contact, "body": "A note"})
	reachable := c.user.Create(t, "res.partner", gt.Args{
		"name": changesName("Reachable"), "email": "reachable@example.com",
	})
	autoPost := any("monthly")
	if c.g.Odoo.Major < 16 {
		autoPost = true
	}
	for tool, risky := range map[string][]gt.Args{
		"delete_record":     {{"model": "res.partner", "record_id": contact}},
		"call_model_method": {changesAction("sale.order", order, "action_confirm")},
		"create_record": {
			changesCreate("account.move", gt.Args{"move_type": "out_invoice", "auto_post": autoPost}),
		},
		"update_record": {
			changesUpdate("res.partner", contact, gt.Args{"active": "false"}),
			changesUpdate("sale.order", order, gt.Args{"order_line": [][]any{{2, lines[0]}}}),
			changesUpdate("sale.order", order, gt.Args{"order_line": [][]any{{3, lines[0]}}}),
			changesUpdate("sale.order", order, gt.Args{"order_line": lines[:1]}),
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
			c.propose(t, tool, args)
		}
	}

	c.g.Apply(t, changesAutomatic)
	c.g.Apply(t, `settings: {logging: true}`)
	c.expect(t, "applied", "delete_record", gt.Args{"model": "res.partner", "record_id": contact})
	last := c.g.Log(t)[0]
	gt.Same(t, []any{
		last.Event, last.Tool, last.Model, last.RecordIDs,
	}, []any{"write_operation", "delete_record", "res.partner", []int64{contact}})

	key := &changesClerk{App: c.g.App(gt.NewKey(t, c.user)), g: c.g}
	made := key.expect(t, "applied", "create_record", changesCreate("res.partner", []gt.Args{
		{"name": changesName("A")}, {"name": changesName("B")},
	}))
	key.expect(t, "applied", "update_record", gt.Args{
		"model": "res.partner", "record_ids": made.IDs, "values": gt.Args{"city": "Porto"},
	})
	c.holds(t, "res.partner", made.IDs[1], "city", "Porto")
	key.expect(t, "applied", "post_message", gt.Args{
		"model": "res.partner", "record_id": made.IDs[0], "body": "By key",
	})
	key.expect(t, "applied", "call_model_method", changesAction("sale.order", order, "action_confirm"))
	key.expect(t, "applied", "call_model_method", changesAction("sale.order", order, "create_invoices"))
	c.holds(t, "sale.order", order, "invoice_status", "invoiced")
}

func TestChangesUndo(t *testing.T) {
	t.Parallel()
	c := newChangesClerk(t)
	c.g.Apply(t, changesAutomatic)
	update := func(t *testing.T, model string, id int64, values gt.Args) changesAnswer {
		t.Helper()
		return c.expect(t, "applied", "update_record", changesUpdate(model, id, values))
	}

	t.Run("a create is deleted", func(t *testing.T) {
		name := changesName("Undone")
		made := c.expect(t, "applied", "create_record", changesCreate("res.partner", gt.Args{"name": name}))
		gt.Same(t, made.Names, []string{name})
		c.browser.Get(t, made.UndoURL).Submit(t, "Undo", nil)
		gt.Same(t, c.status(t, made, "undone").UndoURL, "")
		gt.Same(t, c.named(t, name), []int64{})
	})

	t.Run("not over somebody else's change", func(t *testing.T) {
		id := c.contact(t)
		change := update(t, "res.partner", id, gt.Args{"city": "Paris", "phone": "1"})
		c.admin.Write(t, "res.partner", id, gt.Args{"city": "Nice"})
		c.page(t, change).Submit(t, "Undo", nil).Expect(t, http.StatusConflict, "changed again")
		c.status(t, change, "applied")
		c.holds(t, "res.partner", id, "phone", "1")
	})

	t.Run("each record gets its own values back", func(t *testing.T) {
		first, second := c.contact(t), c.contact(t)
		tag, other := c.admin.Create(t, "res.partner.category", gt.Args{"name": changesName("Tag")}), c.admin.Create(t,
			"res.partner.category", gt.Args{"name": changesName("Tag")})
		c.user.Write(t, "res.partner", second, gt.Args{"city": "Nice", "category_id": []any{[]any{4, tag}}})
		change := c.expect(t, "applied", "update_record", gt.Args{
			"model": "res.partner", "record_ids": []int64{first, second}, "values": gt.Args{
				"city": "Paris", "category_id": []int64{other}, "user_id": c.user.ID,
			},
		})
		c.press(t, change, "Undo", "undone")
		c.holds(t, "res.partner", first, "city", "Lyon")
		c.holds(t, "res.partner", first, "user_id", false)
		c.holds(t, "res.partner", second, "city", "Nice")
		c.holds(t, "res.partner", second, "category_id", []int64{tag})
	})

	t.Run("lines", func(t *testing.T) {
		order, lines := c.order(t)
		change := update(t, "sale.order", order, gt.Args{
			"order_line": []gt.Args{
				{"id": lines[0], "price_unit": 50}, {"product_id": c.service(t, changesName("Extra"))},
			},
		})
		c.holds(t, "sale.order", order, "amount_untaxed", 350)
		c.press(t, change, "Undo", "undone")
		c.holds(t, "sale.order", order, "amount_untaxed", 300)
		c.holds(t, "sale.order", order, "order_line", lines)

		final := update(t, "sale.order", order, gt.Args{"order_line": [][]any{{2, lines[0]}}})
		gt.Lacks(t, c.page(t, final).Body, ">Undo<")
		c.browser.Post(t, changesList+"/"+final.ID+"/undo", nil).Expect(t, http.StatusConflict, "cannot be undone")
	})

	t.Run("an archived record has its before and after", func(t *testing.T) {
		id := c.contact(t)
		change := update(t, "res.partner", id, gt.Args{"active": false, "city": "Paris"})
		gt.Contains(t, c.page(t, change).Text(), "What changed in Odoo", "Active Yes No", "City Lyon Paris")
		c.press(t, change, "Undo", "undone")
		c.holds(t, "res.partner", id, "active", true)
	})

	t.Run("with the person's own rights", func(t *testing.T) {
		order, _ := c.order(t)
		change := update(t, "sale.order", order, gt.Args{"client_order_ref": "Mine"})
		groups := "groups_id"
		if c.g.Odoo.Major >= 19 {
			groups = "group_ids"
		}
		c.admin.Write(t, "res.users", c.user.ID, gt.Args{
			groups: []any{[]any{6, 0, []int64{c.g.Odoo.Ref(t, "base.group_user")}}},
		})
		c.page(t, change).Submit(t, "Undo", nil).Expect(t, http.StatusConflict, "Odoo refused")
		c.holds(t, "sale.order", order, "client_order_ref", "Mine")
	})
}
