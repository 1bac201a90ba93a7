package changes

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/wait"
)

// tappedManager is a manager whose gateway reaches Odoo through a tap.
func tappedManager(t *testing.T) (*persona.Clerk, *gt.Tap) {
	t.Helper()
	tap := gt.NewTap(t)
	return persona.NewManager(t, tap.Upstream(t)), tap
}

func newContactStep(id, name string) gt.Args {
	return gt.StepOf(id, "create_record", gt.Create("res.partner", gt.Args{"name": name}))
}

func newLeadStep(name string) gt.Args {
	return gt.StepOf("lead", "create_record", gt.Create("crm.lead", gt.Args{"name": name}))
}

// leadThenContacts is a plan of three steps, of which the last two each make a contact of the name.
func leadThenContacts(name string) gt.Args {
	return gt.Plan(newLeadStep(name), newContactStep("first", name), newContactStep("second", name))
}

// leadMade is the end of the path on which the first step of leadThenContacts is sent.
const leadMade = "crm.lead/create"

func expectMade(t *testing.T, c *persona.Clerk, name string, leads, contacts int) {
	t.Helper()
	gt.Same(t, gt.Args{
		"leads":    len(c.Admin.Search(t, "crm.lead", []any{[]any{"name", "=", name}})),
		"contacts": len(c.ContactsNamed(t, name)),
	}, gt.Args{"leads": leads, "contacts": contacts})
}

func TestPlanStopsBeforeAnIrreversibleStepThatWouldDiffer(t *testing.T) {
	t.Parallel()
	c, tap := tappedManager(t)

	t.Run("in an amount", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		plan := shows(t, c, "propose_plan", gt.Plan(newLeadStep("Desks"),
			gt.StepOf("", "call_model_method", gt.Action("sale.order", order, "action_confirm"))), "300.00 USD")
		old := c.Page(t, plan)
		tap.After(leadMade, func() { c.Admin.Write(t, "sale.order.line", lines[0], gt.Args{"price_unit": 1000}) })

		again := c.ApprovePlan(t, plan, "pending", "applied pending").ExpectError(t, "outcome.asks_again")
		gt.Same(t, again.ApproveURL, plan.ApproveURL)
		gt.Contains(t, c.Page(t, plan).Text(), "300.00 USD", "1,200.00 USD")
		gt.Contains(t, gt.JSON(t, again.Preview), "1,200.00 USD")
		old.Submit(t, "Approve", url.Values{"form_id": {""}})
		c.Await(t, plan, "pending", "applied pending")
		c.ExpectField(t, "sale.order", order, "state", "draft")

		gt.Same(t, c.ApprovePlan(t, plan, "applied", "applied applied").Error, "")
		c.ExpectField(t, "sale.order", order, "state", "sale")
	})

	t.Run("in an amount that could not be known", func(t *testing.T) {
		odootest.LockInvoices(t)
		offerTools(t, c, map[string]string{"discount": `records.sale_order_ids.order_line.write({"discount": 10})`})
		order, _ := c.NewOrder(t)
		c.RunInOdoo(t, "sale.order", order, "action_confirm")
		customer := c.Values(t, "sale.order", order, "partner_id")["partner_id"].([]any)[0]
		plan := c.Propose(t, "propose_plan", gt.Plan(gt.StepOf("", "discount", gt.Args{"record_ids": customer}),
			buttonStep("", "sale.order", order, "create_invoices")))
		c.ApprovePlan(t, plan, "pending", "applied pending")
		gt.Contains(t, c.Page(t, plan).Text(), "270.00 USD")
		invoice := c.ApprovePlan(t, plan, "applied", "applied applied").Steps[1].IDs[0]
		c.ExpectField(t, "account.move", invoice, "amount_total", 270.0)
	})

	t.Run("in a customer of the same name", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		name := c.Values(t, "sale.order", order, "partner_id")["partner_id"].([]any)[1]
		plan := c.Propose(t, "propose_plan",
			gt.Plan(newLeadStep("Desks"), buttonStep("", "sale.order", order, "action_confirm")))
		tap.After(leadMade, func() {
			namesake := c.Admin.Create(t, "res.partner", gt.Args{"name": name})
			c.Admin.Write(t, "sale.order", order, gt.Args{"partner_id": namesake})
		})
		c.ApprovePlan(t, plan, "pending", "applied pending")
		c.ExpectField(t, "sale.order", order, "state", "draft")
	})

	for name, alter := range map[string]func(customer, order int64){
		"in an address": func(customer, _ int64) {
			c.Admin.Write(t, "res.partner", customer, gt.Args{"email": "other@example.com"})
		},
		"in a recipient": func(_, order int64) {
			follower := c.Admin.Create(t, "res.partner", gt.Args{"name": "Follower", "email": "other@example.com"})
			c.Admin.Call(t, nil, "sale.order", "message_subscribe", []any{[]int64{order}, []int64{follower}}, nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			customer := c.Admin.Create(t, "res.partner", gt.Args{
				"name": gt.Unique("Customer"), "email": "a@example.com",
			})
			order := c.User.Create(t, "sale.order", gt.Args{"partner_id": customer})
			plan := c.Propose(t, "propose_plan", gt.Plan(
				gt.StepOf("", "update_record", gt.Update("sale.order", order, gt.Args{"client_order_ref": "A"})),
				newLeadStep("Desks"),
				gt.StepOf("", "post_message", gt.Args{
					"model": "sale.order", "record_id": order, "body": "Our offer", "subtype": "comment",
					"partner_ids": customer,
				})))
			tap.After(leadMade, func() { alter(customer, order) })
			c.ApprovePlan(t, plan, "pending", "applied applied pending")
			gt.Contains(t, c.Page(t, plan).Text(), "other@example.com")
			gt.Same(t, messagesWith(t, c, "sale.order", order, "Our offer"), 0)
			c.ApprovePlan(t, plan, "applied", "applied applied applied")
			gt.Same(t, messagesWith(t, c, "sale.order", order, "Our offer"), 1)
		})
	}
}

func messagesWith(t *testing.T, c *persona.Clerk, model string, id int64, text string) int {
	t.Helper()
	return len(c.Admin.Search(t, "mail.message", []any{
		[]any{"model", "=", model}, []any{"res_id", "=", id}, []any{"body", "ilike", text},
	}))
}

// offerTools makes a custom tool on contacts of each piece of Python.
func offerTools(t *testing.T, c *persona.Clerk, code map[string]string) {
	t.Helper()
	var tools []gt.Args
	for name, code := range code {
		tools = append(tools, gt.Args{
			"name": name, "description": "Run.", "model": "res.partner", "groups": []string{"Sales"},
			"action_id": c.Admin.Create(t, "ir.actions.server", gt.Args{
				"name": gt.Unique("Action"), "model_id": c.Gateway.Odoo.Ref(t, "base.model_res_partner"),
				"state": "code", "code": code,
			}),
		})
	}
	c.Gateway.Apply(t, gt.JSON(t, gt.Args{"custom_tools": tools}))
}

func TestPlanStopsWhereOdooAsksOrRefuses(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	offerTools(t, c, map[string]string{
		"ask":    `action = {"type": "ir.actions.act_window", "res_model": "mail.compose.message", "target": "new"}`,
		"refuse": `raise UserError("Not on a Monday.")`,
	})
	around := func(tool, name string) gt.Args {
		return gt.Plan(newContactStep("first", name), gt.StepOf(tool, tool, gt.Args{"record_ids": "$first"}),
			newLeadStep(name))
	}

	t.Run("a question", func(t *testing.T) {
		name := gt.Unique("Asked")
		plan := c.Propose(t, "propose_plan", around("ask", name))
		old := c.Page(t, plan)
		gt.Same(t, c.ApprovePlan(t, plan, "pending", "applied needs_input pending").ApproveURL, plan.ApproveURL)
		old.Submit(t, "Approve", url.Values{"form_id": {""}})
		expectMade(t, c, name, 0, 1)
		c.ApprovePlan(t, plan, "needs_input", "applied needs_input applied")
		expectMade(t, c, name, 1, 1)
	})

	t.Run("a refusal", func(t *testing.T) {
		name := gt.Unique("Refused")
		args := gt.With(around("refuse", name), "idempotency_key", name)
		failed := c.ApprovePlan(t, c.Propose(t, "propose_plan", args), "failed", "applied failed not_run")
		gt.Contains(t, failed.Error, "step 2 (refuse)", "Not on a Monday.")
		gt.Contains(t, c.Page(t, failed).Text(), "Not on a Monday.")
		gt.Same(t, failed.Steps[0].IDs, c.ContactsNamed(t, name))

		gt.Same(t, c.Expect(t, "failed", "propose_plan", args), failed) // a retry must not make the contact again
		expectMade(t, c, name, 0, 1)
		c.Page(t, failed).Submit(t, "Undo", nil)
		c.Await(t, failed, "undone", "undone failed not_run")
		expectMade(t, c, name, 0, 0)
	})

	t.Run("a refusal of the first step frees the key", func(t *testing.T) {
		args := gt.With(gt.Plan(gt.StepOf("", "refuse", gt.Args{"record_ids": c.NewContact(t)}), newLeadStep("Desks")),
			"idempotency_key", "first")
		failed := c.ApprovePlan(t, c.Propose(t, "propose_plan", args), "failed", "failed not_run")
		gt.Lacks(t, c.Propose(t, "propose_plan", args).ID, failed.ID)
	})
}

// approveUntilStopped approves a plan, and waits until the store has it with a status. It needs no app that works.
func approveUntilStopped(t *testing.T, c *persona.Clerk, plan gt.Change, status string) {
	t.Helper()
	c.Page(t, plan).Submit(t, "Approve", nil)
	wait.Until(t, "the plan is "+status, func() bool {
		stored, err := c.Gateway.Store.Proposal(t.Context(), c.User.ID, plan.ID)
		gt.Must(t, err)
		return stored.Status == status
	})
}

func TestPlanWaitsOutWhatPassesAndGoesOnWhenApproved(t *testing.T) {
	t.Parallel()
	c, tap := tappedManager(t)
	for name, outage := range map[string]struct {
		begin, end func()
		code       locale.Code
	}{
		"Odoo is down": {func() { tap.BadGateway("") }, func() { tap.Inject(nil) }, "odoo.no_usable_answer"},
		"the master switch is off": {
			func() { c.Gateway.Apply(t, "settings: {enabled: false}") },
			func() { c.Gateway.Apply(t, "settings: {enabled: true}") }, "changes.switched_off_approve",
		},
		"the app is paused": {
			func() { setPaused(t, c, new(time.Now().UnixMilli())) }, func() { setPaused(t, c, nil) },
			"changes.proposer_paused",
		},
	} {
		t.Run(name, func(t *testing.T) {
			name := gt.Unique("Interrupted")
			plan := c.Propose(t, "propose_plan", leadThenContacts(name))
			tap.After(leadMade, outage.begin)
			approveUntilStopped(t, c, plan, "pending")
			outage.end()
			c.Await(t, plan, "pending", "applied pending pending").ExpectError(t, outage.code)
			expectMade(t, c, name, 1, 0)
			gt.Same(t, c.Propose(t, "propose_plan", leadThenContacts(name)).ID, plan.ID)
			c.ApprovePlan(t, plan, "applied", "applied applied applied")
			expectMade(t, c, name, 1, 2)
		})
	}
}

// setPaused pauses or resumes the app alone, so that the browser stays signed in.
func setPaused(t *testing.T, c *persona.Clerk, since *int64) {
	_, err := c.Gateway.SQL(t).ExecContext(t.Context(),
		`UPDATE connections SET paused = $1 WHERE kind <> $2`, since, store.ConsoleConnection)
	gt.Must(t, err)
}

func TestPlanEndsHalfway(t *testing.T) {
	t.Parallel()
	c, tap := tappedManager(t)
	stopped := func(t *testing.T, name string) gt.Change {
		plan := c.Propose(t, "propose_plan", leadThenContacts(name))
		tap.After("res.partner/create", func() { c.Gateway.Apply(t, "settings: {enabled: false}") })
		approveUntilStopped(t, c, plan, "pending")
		c.Gateway.Apply(t, "settings: {enabled: true}")
		return c.Await(t, plan, "pending", "applied applied pending")
	}

	t.Run("when the rest is rejected", func(t *testing.T) {
		name := gt.Unique("Rejected")
		plan := stopped(t, name)
		c.Page(t, plan).Submit(t, "Reject", nil)
		gt.Contains(t, c.Await(t, plan, "rejected", "applied applied not_run").Next, "The applied steps stand")
		expectMade(t, c, name, 1, 1)
		c.Page(t, plan).Submit(t, "Undo", nil)
		c.Await(t, plan, "undone", "undone undone not_run")
		expectMade(t, c, name, 0, 0)
	})

	t.Run("when the rest expires", func(t *testing.T) {
		name := gt.Unique("Expired")
		plan := stopped(t, name)
		page := c.Page(t, plan)
		_, err := c.Gateway.SQL(t).ExecContext(t.Context(), `UPDATE proposals SET expires = 1 WHERE id = $1`, plan.ID)
		gt.Must(t, err)
		page.Submit(t, "Approve", nil)
		gt.Contains(t, c.Await(t, plan, "expired", "applied applied not_run").Next, "The applied steps stand")
		expectMade(t, c, name, 1, 1)
		c.Page(t, plan).Submit(t, "Undo", nil)
		c.Await(t, plan, "undone", "undone undone not_run")
		expectMade(t, c, name, 0, 0)
	})

	t.Run("when an answer is lost", func(t *testing.T) {
		name := gt.Unique("Lost")
		plan := c.Propose(t, "propose_plan", leadThenContacts(name))
		tap.BadGateway("res.partner/create")
		c.ApprovePlan(t, plan, "unknown", "applied unknown not_run")
		tap.Inject(nil)
		gt.Same(t, c.Expect(t, "unknown", "propose_plan", leadThenContacts(name)).ID, plan.ID)
		expectMade(t, c, name, 1, 0)
	})

	t.Run("when policy is narrowed", func(t *testing.T) {
		name := gt.Unique("Narrowed")
		plan := c.Propose(t, "propose_plan", leadThenContacts(name))
		tap.After(leadMade, func() { c.Allow(t, "write", "crm.lead: {allow: [read, create]}") })
		c.ApprovePlan(t, plan, "failed", "applied failed not_run").ExpectError(t, "changes.operation_not_allowed")
		expectMade(t, c, name, 1, 0)
		c.AllowManaging(t, "")
	})

	t.Run("when the app is disconnected", func(t *testing.T) {
		name := gt.Unique("Disconnected")
		plan, apps := c.Propose(t, "propose_plan", leadThenContacts(name)), c.Browser.Get(t, gt.AppsPath)
		tap.After(leadMade, func() { apps.Submit(t, "Disconnect", nil) })
		approveUntilStopped(t, c, plan, "expired")
		c.Page(t, plan).ExpectError(t, http.StatusOK, "outcome.connection_ended")
		expectMade(t, c, name, 1, 0)
	})
}

func TestPlanRunsOnceHoweverOftenItIsAskedAndApproved(t *testing.T) {
	t.Parallel()
	c, name := persona.NewManager(t), gt.Unique("Once")
	args := gt.With(leadThenContacts(name), "idempotency_key", "once")
	plan := c.Propose(t, "propose_plan", args)
	gt.Same(t, c.Propose(t, "propose_plan", args).ID, plan.ID)
	gt.Same(t, c.Propose(t, "propose_plan", leadThenContacts(name)).ID, plan.ID)
	c.Fails(t, "propose_plan", gt.With(leadThenContacts("Other"), "idempotency_key", "once"), "changes.key_reused")

	c.ApproveAtOnce(t, 6, plan)
	done := c.Await(t, plan, "applied", "applied applied applied")
	gt.Same(t, c.Expect(t, "applied", "propose_plan", args).Steps, done.Steps)
	expectMade(t, c, name, 1, 2)
}

func TestPlanFollowsTheWriteMode(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	product := c.NewService(t, gt.Unique("Desk"))
	confirming := func(name string) gt.Args { return gt.Plan(persona.OrderToInvoice(name, product)[:3]...) }

	c.Gateway.Apply(t, "settings: {changes: follow_write_mode, write_mode: confirm_risky}")
	name := gt.Unique("Safe")
	c.Await(t, gt.Decode[gt.Change](t, c.Call(t, "propose_plan", leadThenContacts(name))), "applied",
		"applied applied applied")
	expectMade(t, c, name, 1, 2)
	name = gt.Unique("Risky")
	risky := c.Propose(t, "propose_plan", confirming(name))
	expectMade(t, c, name, 0, 0)
	c.ApprovePlan(t, risky, "applied", "applied applied applied")

	c.Gateway.Apply(t, persona.AutomaticMode)
	name = gt.Unique("Automatic")
	args := gt.With(confirming(name), "idempotency_key", name)
	gt.AtOnce(3, func() gt.Response {
		return c.Request(t, "tools/call", gt.Args{"name": "propose_plan", "arguments": args})
	})
	done := c.Await(t, gt.Decode[gt.Change](t, c.Call(t, "propose_plan", args)), "applied", "applied applied applied")
	c.ExpectField(t, "sale.order", done.Steps[1].IDs[0], "state", "sale")
	expectMade(t, c, name, 0, 1)
}
