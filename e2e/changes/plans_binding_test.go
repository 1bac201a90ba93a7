package changes

import (
	"io"
	"net/http"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// These plans have a step that the ones before it, or a colleague, turn into something that was not shown.

func TestPlanDoesNothingThatWasNotShown(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	c.AllowManaging(t, "res.partner.category: {allow: [read, write]}")
	propose := func(t *testing.T, steps ...gt.Args) gt.Change { return c.Propose(t, "propose_plan", gt.Plan(steps...)) }

	t.Run("a list that an earlier step has filled", func(t *testing.T) {
		contact, tag := c.NewContact(t), c.Admin.Create(t, "res.partner.category", gt.Args{"name": gt.Unique("Tag")})
		c.ApprovePlan(t, propose(t,
			updateStep("res.partner", contact, gt.Args{"phone": "1"}),
			updateStep("res.partner.category", tag, gt.Args{"partner_ids": gt.Args{"add": contact}}),
			updateStep("res.partner", contact, gt.Args{"category_id": []int64{}}),
		), "pending", "applied applied pending")
		gt.Same(t, c.LinkedIDs(t, "res.partner", contact, "category_id"), []int64{tag})
	})

	t.Run("an address that now reaches a company", func(t *testing.T) {
		company := c.Admin.Create(t, "res.partner", gt.Args{"name": gt.Unique("Co"), "is_company": true, "city": "Lyon"})
		person := c.NewContact(t)
		plan := propose(t,
			updateStep("res.partner", person, gt.Args{"phone": "1"}),
			updateStep("res.partner", company, gt.Args{"child_ids": gt.Args{"add": person}}),
			updateStep("res.partner", person, gt.Args{"city": "Nice"}))
		if c.Gateway.Odoo.Major >= 19 {
			c.ApprovePlan(t, plan, "pending", "applied applied pending")
		} else {
			c.ApprovePlan(t, plan, "applied", "applied applied applied")
		}
		c.ExpectCities(t, []int64{company}, "Lyon")
	})

	t.Run("an unknown amount beside a known one", func(t *testing.T) {
		odootest.LockInvoices(t)
		vendor := c.NewContact(t)
		known, other := draftBill(t, c, vendor, 10, nil), draftBill(t, c, vendor, 20, nil)
		line := c.LinkedIDs(t, "account.move", other, "invoice_line_ids")[0]
		c.ApprovePlan(t, propose(t,
			updateStep("account.move", other, gt.Args{"line_ids": []gt.Args{{"id": line, "name": "Renamed"}}}),
			gt.StepOf("", "call_model_method",
				gt.Args{"model": "account.move", "method": "action_post", "record_ids": []int64{known, other}}),
		), "pending", "applied pending")
	})

	t.Run("other prices with the same total", func(t *testing.T) {
		cheap, dear := c.NewTaxedService(t, gt.Unique("A"), 100), c.NewTaxedService(t, gt.Unique("B"), 900)
		plan := propose(t, gt.StepOf("", "create_record", gt.Create("sale.order", gt.Args{
			"partner_id": c.NewContact(t), "order_line": []gt.Args{{"product_id": cheap}, {"product_id": dear}},
		})))
		old := c.ApprovalForm(t, plan).Encode()
		c.Admin.Write(t, "product.product", cheap, gt.Args{"list_price": 900})
		c.Admin.Write(t, "product.product", dear, gt.Args{"list_price": 100})
		c.ApprovePlan(t, plan, "pending", "pending")
		gt.Must(t, c.PostApproval(t.Context(), plan, old))
		c.Await(t, plan, "pending", "pending")
	})
}

func TestPlanThatWaitedSparesAColleaguesWork(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))
	for name, last := range map[string]func(int64) gt.Args{
		"update": func(id int64) gt.Args { return updateStep("res.partner", id, gt.Args{"city": "Nice"}) },
		"delete": func(id int64) gt.Args {
			return gt.StepOf("", "delete_record", gt.Args{"model": "res.partner", "record_id": id})
		},
	} {
		t.Run(name, func(t *testing.T) {
			order, _ := c.NewOrder(t)
			contact := c.NewContact(t)
			plan := c.Propose(t, "propose_plan", gt.Plan(
				gt.StepOf("", "call_model_method", gt.Action("sale.order", order, "action_cancel")), last(contact)))
			tap.Inject(func(w http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, "/action_cancel") {
					tap.Odoo.ServeHTTP(w, r)
					return
				}
				_, _ = io.WriteString(w,
					`{"jsonrpc":"2.0","result":{"type":"ir.actions.act_window","res_model":"x","target":"new"}}`)
			})
			c.ApprovePlan(t, plan, "pending", "needs_input pending")
			c.Admin.Write(t, "res.partner", contact, gt.Args{"city": "Bern"})
			c.ApprovePlan(t, plan, "pending", "needs_input pending")
			gt.Contains(t, c.Page(t, plan).Text(), "What has changed since", "Bern")
			c.ExpectCities(t, []int64{contact}, "Bern")
			c.ApprovePlan(t, plan, "needs_input", "needs_input applied")
		})
	}
}
