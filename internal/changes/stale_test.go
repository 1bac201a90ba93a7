package changes

import (
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

func TestStaleProposalNamesTheDifference(t *testing.T) {
	const (
		confirm = `action sale.order [1] {"method":"action_confirm"}`
		message = `message sale.order [1] {"post":{"body":"Hi","partner_ids":[3]}}`
	)
	for _, c := range []struct {
		request, model string
		id             int64
		// meanwhile is nil if the record is deleted.
		meanwhile odoo.Values
		reason    locale.Message
		changed   string
	}{
		{
			`update res.partner [4,5] {"city":"Rome","zip":"1"}`, "res.partner", 5,
			odoo.Values{"city": "Bern"},
			locale.New("stale.values"), "Twin {City:  → Bern}",
		},
		{
			`update sale.order [1] {"order_line":[{"id":1,"price_unit":90}]}`,
			"sale.order.line", 1,
			odoo.Values{"price_unit": 120},
			locale.New("stale.values"), "S1 {Order Lines: Desk {Unit Price: 100.00 → 120.00}}",
		},
		{
			`update res.partner [2] {"category_id":[]}`, "res.partner", 2,
			odoo.Values{"category_id": []int{1, 2}},
			locale.New("stale.values"), "Acme {Tags: Removes Gold → Removes Gold\nRemoves Silver}",
		},
		{
			confirm, "sale.order", 1,
			odoo.Values{"amount_total": 51},
			locale.New("stale.values"), "S1 {Total: 0.00 → 51.00}",
		},
		{
			message, "res.partner", 3,
			odoo.Values{"email": "b@example.com"},
			locale.New("stale.values"), "S1 {Sent to: Bob <bob@acme.example> → Bob <b@example.com>}",
		},
		{confirm, "sale.order.line", 2, odoo.Values{"name": "Bulb"}, locale.New("stale.not_shown"), ""},
		{confirm, "sale.order", 1, odoo.Values{"state": "sale"}, locale.New("stale.moved_on"), ""},
		{confirm, "sale.order", 1, nil, locale.New("stale.gone", "S1"), ""},
		{message, "res.partner", 3, nil, locale.New("stale.something_gone"), ""},
		{
			`create sale.order [] {"partner_id":2,"order_line":[{"product_id":"Desk"}]}`, "product.product", 1, nil,
			locale.New("stale.gone", "Desk"), "",
		},
		{
			`update sale.order [1] {"order_line":[{"id":2,"name":"X"}]}`, "sale.order.line", 2, nil,
			locale.New("stale.line_gone"), "",
		},
	} {
		o := newOdoo(t)
		proposed := mustPrepare(t, o, c.request).prepared
		if c.meanwhile != nil {
			o.Set(c.model, c.id, c.meanwhile)
		} else if err := o.Unlink(t.Context(), c.model, []int64{c.id}, odoo.Context{}); err != nil {
			t.Fatal(err)
		}
		again, refusal := prepare(t, o.Caller(allowAll), proposed.Request)
		if refusal == nil {
			refusal = (&Step{Summary: proposed.Summary, Fingerprint: proposed.Fingerprint}).compare(again.prepared, false)
		}
		reason, changed := explainStale(o, proposed.Summary, refusal)
		if !reason.Equal(c.reason) || inWords(changed) != c.changed {
			t.Errorf("%s, after %s %d got %v:\n%s %s", c.request, c.model, c.id, c.meanwhile, reason, inWords(changed))
		}
	}
}
