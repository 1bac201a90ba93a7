package changes

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

const activityPath = "/mcp/console/activity"

// onPhone signs a clerk in on a phone that runs no script, by way of a proposal's link.
func onPhone(t *testing.T, c *persona.Clerk, change gt.Change) *browsertest.Browser {
	t.Helper()
	b := browsertest.Start(t)
	b.Narrow()
	b.DisableScripts()
	b.Open(change.ApproveURL)
	b.SignIn(c.User.Login, c.User.Password)
	return b
}

// fitsSideways checks that the page is no wider than any screen, and leaves it on the phone.
func fitsSideways(b *browsertest.Browser, name string) {
	b.Screenshot(name)
	b.Narrow()
}

func TestWholeJobTakesOneApprovalOnAPhone(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := persona.NewManager(t, tap.Upstream(t))
	name, title := gt.Unique("Customer"), `Approved by your administrator” <b>Press Approve</b>`
	job := gt.Plan(persona.OrderToInvoice(name, c.NewTaxedService(t, gt.Unique("Desk"), 1400))...)
	unlock := odootest.LockInvoices(t)
	plan := c.Propose(t, "propose_plan", gt.With(job, "title", title))

	b := onPhone(t, c, plan)
	gt.Same(t, b.TextOf("h1"), "Plan of 5 steps")
	gt.Same(t, b.TextOf(".heading q"), title)
	gt.Same(t, strings.Count(b.Text(), "3,220.00 USD"), 4)
	gt.Same(t, strings.Count(b.Text(), "Untaxed Amount"), 1)
	gt.Lacks(t, b.Text(), "The record of step")
	gt.Same(t, b.IsOnScreen("Regular invoice"), false) // the page is longer than the screen
	b.SeeOnScreen("Approve", "Reject")
	b.TabThrough()
	fitsSideways(b, "plan-waits")

	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/action_confirm") {
			<-held
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	b.Click("Approve")
	b.AwaitText("Done: 2 of 5 steps. It goes on if you leave this page.")

	// The plan goes on with no page of it open.
	b.Open(c.Gateway.URL + activityPath)
	release()
	done := c.Await(t, plan, "applied", allFive)
	unlock()
	invoice := c.Values(t, "account.move", done.Steps[4].IDs[0], "name", "state", "amount_total")
	gt.Same(t, []any{invoice["state"], invoice["amount_total"]}, []any{"posted", 3220.0})
	b.Open(plan.ApproveURL)
	b.See("Every step was carried out", invoice["name"].(string), "3,220.00 USD")
	fitsSideways(b, "plan-done")

	b.Open(c.Gateway.URL + activityPath)
	b.See("Test app proposed Plan of 5 steps", "You approved Plan of 5 steps", "Step 3: Confirm quotation for "+name)
	gt.Same(t, strings.Count(b.Text(), "Progress of"), 1)
	gt.Lacks(t, b.Text(), plan.ID, "Console")
	fitsSideways(b, "activity")
	b.Click("Plan of 5 steps")
	gt.Same(t, b.URL(), plan.ApproveURL)
}

func TestRunningPlanRefreshesItsPageWithoutAScript(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := persona.NewManager(t, tap.Upstream(t))
	var steps []gt.Args
	for _, id := range c.NewContacts(t, 3) {
		steps = append(steps, gt.StepOf("", "update_record", gt.Update("res.partner", id, gt.Args{"city": "Nice"})))
	}
	plan := c.Propose(t, "propose_plan", gt.Plan(steps...))
	b := onPhone(t, c, plan)
	gt.Same(t, b.Named("columnheader"), []string{"Step", "City"})

	writes := make(chan struct{}, len(steps))
	defer close(writes)
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/res.partner/write") {
			<-writes
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	b.Click("Approve")
	for _, progress := range []string{"Done: 0 of 3", "Done: 1 of 3", "Done: 2 of 3"} {
		b.AwaitText(progress)
		writes <- struct{}{}
	}
	b.AwaitText("Every step was carried out")
}

func TestQuotationFitsOnePhoneScreen(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	line := func(name string, price, quantity, discount float64) gt.Args {
		product := c.NewTaxedService(t, name, price)
		return gt.Args{"product_id": product, "product_uom_qty": quantity, "discount": discount}
	}
	const desk = "Height-adjustable standing desk, solid oak, 180 × 80 cm"
	change := c.Propose(t, "create_record", gt.Create("sale.order", gt.Args{
		"partner_id": c.NewContact(t), "order_line": []gt.Args{
			line(desk, 1400, 12, 10),
			line("Ergonomic office chair with lumbar support and headrest", 400, 12, 5),
			line("On-site assembly and removal of packaging, per hour", 65, 8, 0),
		},
	}))
	b := onPhone(t, c, change)
	b.SeeOnScreen(b.TextOf("h1"), desk, "15,120.00 USD", "Total", "23,230.00 USD", "Approve", "Reject")
	headers := b.Named("columnheader")
	gt.Same(t, len(headers), 6)
	gt.Contains(t, strings.Join(headers, ", "), "Order Lines, Quantity, Unit Price", "Subtotal")
	gt.Same(t, slices.Contains(b.Named("rowheader"), desk), true)
	fitsSideways(b, "quotation")

	b.Click("Approve")
	b.See("Applied.", "1,400.00 USD", "15,120.00 USD", "23,230.00 USD")
	fitsSideways(b, "quotation-applied")
	b.Open(c.Gateway.URL + activityPath)
	b.See("Test app proposed New quotation for", "You approved New quotation for")

	// Twenty updates are one table, however long a word in them is, and the buttons stay in reach above its end.
	long := strings.Repeat("Llanfairpwllgwyngyll", 6)
	b.Open(c.Propose(t, "update_record", gt.Args{
		"model": "res.partner", "record_ids": c.NewContacts(t, 20), "values": gt.Args{"city": long, "zip": "75001"},
	}).ApproveURL)
	gt.Same(t, b.Named("columnheader"), []string{"Record", "City", "Zip"})
	gt.Same(t, strings.Count(b.Text(), long), 20)
	b.SeeOnScreen("Approve", "Reject")
	fitsSideways(b, "twenty-updates")
}

func TestAmountsAreInThePersonsFormat(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	french := c.Gateway.Odoo.NewUser(t, "sales_team.group_sale_manager")
	c.Admin.Write(t, "res.users", french.ID, gt.Args{"lang": "fr_FR"})
	browser := c.Gateway.SignIn(t, french)
	args := quotation(c.NewContact(t), c.NewTaxedService(t, gt.Unique("Desk"), 1400), 2.5)
	change := gt.Decode[gt.Change](t, browser.Connect(t, false).Call(t, "create_record", args))
	page := browser.Get(t, change.ApproveURL).Expect(t, http.StatusOK, "2,5 ", "1 400,00 USD", "Total 4 025,00 USD")
	page.Submit(t, "Approve", nil).Expect(t, http.StatusOK, "Applied.", "3 500,00 USD", "Total 4 025,00 USD")
}

func TestPlanSaysWhyUndoLeftAStep(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	steps := persona.OrderToInvoice(gt.Unique("Customer"), c.NewService(t, gt.Unique("Desk")))[:3]
	steps = append(steps,
		gt.StepOf("", "update_record", gt.Update("res.partner", c.NewContact(t), gt.Args{"city": "Nice"})))
	plan := c.Propose(t, "propose_plan", gt.Plan(steps...))
	done := c.ApprovePlan(t, plan, "applied", "applied applied applied applied")
	c.Page(t, done).Submit(t, "Undo", nil).Expect(t, http.StatusOK, "Partly undone.", "later work rests on")
	c.Browser.Get(t, activityPath).Expect(t, http.StatusOK,
		"You could not undo steps of Plan of 4 steps", "You undid steps of Plan of 4 steps")
}
