package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

type overview struct {
	Contact  map[string]any
	Sections map[string]struct {
		Count  int
		Totals []map[string]any
		Rows   [][]any
		URL    string
		Note   string
	}
	Empty []string
}

func overviewOf(t *testing.T, app *gt.App, args gt.Args) overview {
	t.Helper()
	text := app.Call(t, "get_overview", args)
	if len(text) >= 4096 {
		t.Errorf("the overview has %d bytes", len(text))
	}
	return gt.Decode[overview](t, text)
}

func (o overview) counts() (counts []string) {
	for _, name := range slices.Sorted(maps.Keys(o.Sections)) {
		counts = append(counts, fmt.Sprint(name, " ", o.Sections[name].Count))
	}
	return counts
}

// addBusiness gives the customer's buyer orders, an opportunity, a task and a message, and the owner a full day.
func (b *books) addBusiness() {
	buyer, long := b.ids["north's buyer"], strings.Repeat("A long name. ", 30)
	order := gt.Args{"partner_id": buyer}
	if b.odoo.Major < 17 {
		order["pricelist_id"] = b.create("", "product.pricelist",
			gt.Args{"name": b.name, "company_id": b.company, "currency_id": b.odoo.Ref(b.t, "base.EUR")})
	}
	service := b.create("", "product.product", gt.Args{"name": "Advice", "type": "service", "company_id": b.company})
	sell := func(price float64) []int64 {
		return []int64{b.create("order", "sale.order", gt.With(order, "order_line",
			lines(gt.Args{"product_id": service, "price_unit": price})))}
	}
	for days, price := range map[int]float64{-30: 300, -400: 200} {
		sold := sell(price)
		b.call(nil, "sale.order", "action_confirm", sold)
		b.call(nil, "sale.order", "write", sold, gt.Args{"date_order": inDays(days)})
	}
	b.owner.Call(b.t, nil, "sale.order", "message_post", []any{sell(70)},
		gt.Args{
			"body": "Is Friday possible?", "message_type": "comment", "author_id": buyer,
			"email_from": "buyer@example.com",
		})
	b.create("", "crm.lead", gt.Args{"name": long, "type": "opportunity", "partner_id": buyer, "expected_revenue": 900})
	assignee := upTo(b, 14, gt.Args{"user_id": b.owner.ID}, gt.Args{"user_ids": only(b.owner.ID)})
	assignee["project_id"] = b.create("", "project.project", gt.Args{"name": b.name, "company_id": b.company})
	maps.Copy(assignee, gt.Args{"name": long, "partner_id": buyer})
	b.call(nil, "project.task", "create", slices.Repeat([]gt.Args{assignee}, 7))
	for _, days := range []int{0, 1} {
		b.create("", "calendar.event", gt.Args{
			"name": "Visit", "start": inDays(days) + " 10:00:00", "stop": inDays(days) + " 11:00:00",
		})
		b.create("", "mail.activity", gt.Args{
			"res_model_id": b.odoo.Ref(b.t, "sale.model_sale_order"), "res_id": b.ids["order"], "summary": "Call",
			"date_deadline": inDays(days), "user_id": b.owner.ID,
		})
	}
}

func (s scene) overviews(t *testing.T) {
	owner := s.gateway.Connect(t, s.owner)
	aged := s.report(t, "aged_receivable", "")
	overdue := func(total, notDue any) string { return fmt.Sprintf("%.2f", total.(float64)-notDue.(float64)) }

	o := overviewOf(t, owner, gt.Args{"company": s.company, "contact": s.name + " NORTH"})
	gt.Same(t, o.Contact["id"], float64(s.ids["north"]))
	gt.Same(t, o.counts(), []string{
		"deliveries 3", "messages 1", "opportunities 1", "people 1", "quotations 1", "receivable 3", "sales 2", "tasks 7",
	})
	gt.Same(t, o.Empty, []string{"payable"})
	owed := o.Sections["receivable"].Totals[0]
	gt.Same(t, owed["owed"], aged.at(aged.Rows[0], "total"))
	gt.Same(t, fmt.Sprintf("%.2f", owed["overdue"]), overdue(owed["owed"], aged.at(aged.Rows[0], "not_due")))
	gt.SameJSON(t, o.Sections["sales"].Totals,
		`[{"12_months_before":200,"currency":"EUR","last_12_months":300,"trend_percent":50}]`)
	gt.Contains(t, gt.JSON(t, o.Sections["messages"].Rows), "Is Friday possible?", "sale.order")
	gt.Contains(t, o.Sections["receivable"].URL, "account.move", "{id}")
	gt.Same(t, s.owner.Read(t, "account.move", int64(o.Sections["receivable"].Rows[0][0].(float64)), "invoice_date"),
		map[string]any{"id": o.Sections["receivable"].Rows[0][0], "invoice_date": "2025-03-10"})

	log, err := s.gateway.Store.SearchLog(t.Context(), store.LogQuery{}, 1)
	gt.Must(t, err)
	gt.Contains(t, log.Entries[0].Detail, "crm.lead [", fmt.Sprintf("sale.order [%d]", s.ids["order"]))

	// A person stands for their company, and a reader of several companies is told whose figures they are.
	ofBuyer := overviewOf(t, owner, gt.Args{"contact": s.ids["north's buyer"]})
	gt.Same(t, ofBuyer.counts(), o.counts())
	gt.Same(t, ofBuyer.Sections["receivable"].Totals[0]["company"], s.name)
	owner.Fails(t, "get_overview", gt.Args{"contact": s.name[1:]}, "overview.several_contacts", "north")
	owner.Fails(t, "get_overview", gt.Args{"contact": gt.Unique("Nobody")}, "overview.no_contact")

	// The bookkeeper sells too, but sees only their own orders, and no tasks.
	theirs := overviewOf(t, s.app, gt.Args{"company": s.company, "contact": s.ids["north"]})
	gt.Same(t, theirs.counts(), []string{"deliveries 3", "people 1", "receivable 3"})

	day := overviewOf(t, owner, gt.Args{"company": s.company})
	assigned := s.search("project.task", []any{upTo(s.books, 14, "user_id", "user_ids"), "=", s.owner.ID}) // and a welcome
	gt.Same(t, day.counts(), []string{
		"activities 1", "late_transfers 1", "meetings 1", "overdue_payable 2", "overdue_receivable 5",
		fmt.Sprint("tasks ", len(assigned)),
	})
	gt.Same(t, day.Empty, []string{"approvals"})
	gt.Same(t, fmt.Sprintf("%.2f", day.Sections["overdue_receivable"].Totals[0]["overdue"]),
		overdue(aged.Totals["total"], aged.Totals["not_due"]))

	gt.Same(t, o.Sections["messages"].Note, "")
	for range 4 {
		s.owner.Call(t, nil, "res.partner", "message_post", []any{s.ids["south"]},
			gt.Args{"body": "Called.", "message_type": "comment", "email_from": "owner@example.com"})
	}
	gt.Contains(t, overviewOf(t, owner, gt.Args{"contact": s.ids["south"]}).Sections["messages"].Note, "There are more")
}
