//go:build clients

package clients

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestCards(t *testing.T) {
	t.Parallel()
	clerk := persona.NewClerk(t)
	c := startChat(t, clerk.App)
	customer := clerk.Admin.Create(t, "res.partner", gt.Args{"name": hostile})
	product := clerk.NewService(t, gt.Unique("Advice"))
	quote := gt.Create("sale.order", gt.Args{
		"partner_id": customer, "order_line": []gt.Args{{"product_id": product, "product_uom_qty": 26.4}},
	})

	got := c.call("card", "create_record", quote)
	change, pending := gt.Decode[gt.Change](t, got.resultText(t)), gt.Decode[gt.Args](t, got.Result)
	again := gt.Args{"tool": "create_record", "result": pending}

	c.run("its one button only opens the page", func(t *testing.T) {
		gt.Contains(t, got.Text, "New quotation Proposed", "Customer "+hostile, "Total 2,640.00 USD")
		gt.Same(t, c.each("button, input", "e.innerText"), "Open the approval page")
		gt.Same(t, c.press("", "button").Opened, []string{change.ApproveURL})
		clerk.ExpectProposal(t, change, "pending")
	})
	c.run("from the keyboard, in a frame without an origin", func(t *testing.T) {
		if height := c.show("", with(again, "opaque", true)).Height; height != got.Height {
			t.Errorf("it is %d px high, and was %d", height, got.Height)
		}
		c.Evaluate(`document.querySelector("iframe").focus(), ""`)
		c.Type("\t\t\r") // past the table of lines
		gt.Same(t, c.after("", "").Opened, []string{change.ApproveURL})
	})
	c.run("a host that opens no links", func(t *testing.T) {
		c.show("card-address", with(again, "links", "missing"))
		gt.Same(t, c.each("input", "e.value"), change.ApproveURL)
		gt.Contains(t, c.press("", "button").Text, "Copied")

		c.show("", with(again, "links", "refused"))
		c.press("", "button")
		gt.Same(t, c.each("input", "e.value"), change.ApproveURL)
	})
	c.run("a plan", func(t *testing.T) {
		steps := persona.OrderToInvoice(gt.Unique("Forge"), product)[:3]
		got := c.call("card-plan", "propose_plan", with(gt.Plan(steps...), "title", hostile))
		gt.Contains(t, got.Text, hostile+" Proposed", "Create Contact", "New quotation", "200.00 USD")
		gt.Same(t, c.count(".steps > li"), 3)
	})
	c.run("an import", func(t *testing.T) {
		got := c.call("card-import", "import_records", gt.Args{
			"model": "res.partner", "records": []gt.Args{{"name": gt.Unique("A")}, {"name": gt.Unique("B")}},
		})
		gt.Contains(t, got.Text, "Contact", "Rows 2 New 2")
	})
	c.run("applied, and refused", func(t *testing.T) {
		clerk.Gateway.Apply(t, persona.AutomaticMode)
		got := c.call("card-applied", "create_record", quote)
		gt.Contains(t, got.Text, "Applied")
		gt.Lacks(t, got.Text, "approv")
		gt.Same(t, c.press("", "#undo").Opened, []string{gt.Decode[gt.Change](t, got.resultText(t)).UndoURL})

		got = c.call("card-error", "create_record", gt.Create("res.partner", gt.Args{hostile: 1}))
		gt.Contains(t, got.Text, "The call failed.", "<img")
	})
	c.run("every other status", func(t *testing.T) {
		for status, word := range map[string]string{
			"pending": "Being applied", "needs_input": "Needs input", "rejected": "Rejected", "expired": "Expired",
			"stale": "Stale", "failed": "Failed", "unknown": "Unknown", "undone": "Undone",
		} {
			got := c.show("card-"+status, scene("update_record", nil, gt.Args{
				"status": status, "error": hostile, "warnings": []string{"It is late."}, "url": "javascript:throw 3",
			}))
			gt.Contains(t, got.Text, "Update records "+word, hostile, "It is late.")
			gt.Same(t, c.count("button, input"), 0)
		}
	})
	c.run("only numbers are written in the person's way", func(t *testing.T) {
		hints := gt.Args{"lang": "de-DE", "preview": []gt.Args{{
			"ref": gt.Args{"label": "Reference"}, "total": gt.Args{"label": "Total", "numeric": true, "total": true},
		}}}
		got := c.show("", scene("update_record", hints, gt.Args{
			"status": "applied", "preview": []gt.Args{{"ref": "1,234.50", "total": "-5.00 EUR → 2,640.00 EUR"}},
		}))
		gt.Contains(t, got.Text, "Reference 1,234.50", "Total −5,00 EUR → 2.640,00 EUR")
	})
}
