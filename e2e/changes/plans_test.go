package changes

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

const allFive = "applied applied applied applied applied"

func TestPlanDoesAWholeJobOnOneApproval(t *testing.T) {
	t.Parallel()
	odootest.LockInvoices(t)
	c := persona.NewManager(t)
	name, product := gt.Unique("Customer"), c.NewTaxedService(t, gt.Unique("Desk"), 1400)
	steps := append(persona.OrderToInvoice(name, product),
		gt.StepOf("pay", "call_model_method", gt.ActionOn("account.move", "post", "action_create_payments")))
	plan := shows(t, c, "propose_plan", gt.Plan(steps...), "New quotation for "+name,
		"From this step on, it cannot be undone. 3 Confirm quotation for "+name, "5 Post invoice for "+name,
		"Total 3,220.00 USD", "Money in 3,220.00 USD")
	gt.Same(t, len(c.ContactsNamed(t, name)), 0)

	done := c.ApprovePlan(t, plan, "applied", allFive+" applied")
	var models []string
	for _, step := range done.Steps {
		models = append(models, step.Model)
	}
	gt.Same(t, strings.Join(models, " "), "res.partner sale.order sale.order account.move account.move account.payment")
	gt.Same(t, done.Steps[0].IDs, c.ContactsNamed(t, name))
	gt.Same(t, done.Steps[4].IDs, c.LinkedIDs(t, "sale.order", done.Steps[2].IDs[0], "invoice_ids"))
	gt.Same(t, c.Values(t, "account.move", done.Steps[3].IDs[0], "state", "amount_total", "amount_residual"),
		map[string]any{
			"id": float64(done.Steps[3].IDs[0]), "state": "posted", "amount_total": 3220.0, "amount_residual": 0.0,
		})
}

func TestPlanAsksAgainWhenAFigureHasChanged(t *testing.T) {
	t.Parallel()
	odootest.LockInvoices(t)
	c := persona.NewManager(t)
	name, product := gt.Unique("Customer"), c.NewTaxedService(t, gt.Unique("Desk"), 5.10)
	plan := c.Propose(t, "propose_plan", gt.Plan(persona.OrderToInvoice(name, product)...))
	first := c.Page(t, plan)
	c.Admin.Write(t, "product.product", product, gt.Args{"list_price": 51})

	again := c.ApprovePlan(t, plan, "pending", "pending pending pending pending pending")
	gt.Same(t, again.ApproveURL, plan.ApproveURL)
	gt.Same(t, len(c.ContactsNamed(t, name)), 0)
	gt.Contains(t, c.Page(t, plan).Text(), "stopped to ask you again", "5.10 USD 51.00 USD", "Total 117.30 USD")
	first.Submit(t, "Approve", url.Values{"form_id": {""}})
	c.Await(t, plan, "pending", "pending pending pending pending pending")

	done := c.ApprovePlan(t, plan, "applied", allFive)
	c.ExpectField(t, "account.move", done.Steps[4].IDs[0], "amount_total", 117.30)
}

func TestUndoTakesAPlanBackInReverse(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	name, other := gt.Unique("Customer"), c.NewContact(t)
	steps := slices.Concat(persona.OrderToInvoice(name, c.NewService(t, gt.Unique("Desk")))[:2], []gt.Args{
		updateStep("res.partner", other, gt.Args{"city": "$5 Town"}),
		updateStep("sale.order", "$quote", gt.Args{"client_order_ref": "$quote"}),
		createStep("", "mail.activity", gt.Args{
			"res_model": "sale.order", "res_id": "$quote", "summary": "Call", "date_deadline": "2027-03-01",
		}),
	})
	done := c.ApprovePlan(t, c.Propose(t, "propose_plan", gt.Plan(steps...)), "applied", allFive)
	c.ExpectField(t, "sale.order", done.Steps[1].IDs[0], "client_order_ref", "$quote")
	c.ExpectField(t, "mail.activity", done.Steps[4].IDs[0], "res_id", float64(done.Steps[1].IDs[0]))

	c.Page(t, done).Submit(t, "Undo", nil)
	c.Await(t, done, "undone", "undone undone undone undone undone")
	gt.Same(t, len(c.ContactsNamed(t, name)), 0)
	c.ExpectCities(t, []int64{other}, "Lyon")
}
