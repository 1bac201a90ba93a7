package changes

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

var (
	totalsSeed  = flag.Uint64("totals.seed", 1, "the seed of the generated documents")
	totalsCount = flag.Int("totals.count", 6, "how many cases of generated documents to run")
)

// Each case has its own random numbers, so -run can repeat one alone.
func TestShownTotalsAreTheStoredOnes(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	c.Gateway.Apply(t, persona.AutomaticMode)
	odoo := c.Gateway.Odoo
	c = c.Colleague(t, "sales_team.group_sale_salesman", "account.group_account_invoice", "uom.group_uom",
		"purchase.group_purchase_user", upTo(odoo, 16, "product", "sale")+".group_discount_per_so_line")
	markets := newMarkets(t, c)
	c.App = c.Gateway.SignIn(t, c.User).Connect(t, false) // with both companies
	quotation, request, bill, invoice := documentKinds(odoo)
	cases := []struct {
		kind documentKind
		run  func(trial)
	}{
		{quotation, trial.createAndEdit},
		{bill, trial.createAndEdit},
		{quotation, trial.invoiceOrders},
		{request, trial.createAndEdit},
		{invoice, trial.createAndEdit},
		{request, trial.billOrders},
	}
	for i := range *totalsCount {
		next := cases[i%len(cases)]
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			if next.kind.moveType != "" {
				odootest.LockInvoices(t)
			}
			g := generator{Rand: rand.New(rand.NewPCG(*totalsSeed, uint64(i))), kind: next.kind}
			g.market = pick(g, markets[0], markets[0], markets[1])
			next.run(trial{g, t, c, markets[0]})
		})
	}
}

// trial is one case of generated documents.
type trial struct {
	generator
	t     *testing.T
	clerk *persona.Clerk
	home  *market
}

// apply makes a change, none of whose amounts may be unknown.
func (r trial) apply(tool string, args gt.Args) gt.Change {
	r.t.Helper()
	args["company"] = r.company
	r.t.Log(tool, gt.JSON(r.t, args))
	change := r.clerk.Expect(r.t, "applied", tool, args)
	if slices.Contains(change.Warnings, locale.New("warning.amounts_unknown").String()) {
		r.t.Fatal("the amounts are unknown")
	}
	return change
}

func (r trial) call(out any, model, method string, args ...any) {
	r.t.Helper()
	r.clerk.User.Call(r.t, out, model, method, args,
		gt.Args{"context": gt.Args{"allowed_company_ids": []int64{r.company}}})
}

// stored returns a document's totals and its due date, as a preview words them.
func (r trial) stored(model string, id int64) map[string]string {
	r.t.Helper()
	totals, dates := []string{"amount_untaxed", "amount_tax", "amount_total"}, []string{}
	if model == "account.move" {
		dates = append(dates, "invoice_date_due")
	}
	var found []gt.Args
	r.call(&found, model, "read", []int64{id}, slices.Concat(totals, dates, []string{"currency_id"}))
	figures, currency := map[string]string{}, found[0]["currency_id"].([]any)[1].(string)
	for _, name := range totals {
		figures[name] = locale.Amount(locale.RoundAmount(found[0][name].(float64), currency), currency).String()
	}
	for _, name := range dates {
		if day, err := time.Parse(time.DateOnly, fmt.Sprint(found[0][name])); err == nil {
			figures[name] = day.Format("2 Jan 2006")
		}
	}
	return figures
}

// compare checks each figure of a preview against Odoo. One that it leaves out must be as before, or before is nil.
func (r trial) compare(preview map[string]any, model string, id int64, before map[string]string) map[string]string {
	r.t.Helper()
	after := r.stored(model, id)
	for name, stored := range after {
		shown, isShown := preview[name].(string)
		if old, now, differs := strings.Cut(shown, " → "); differs && old == before[name] {
			shown = now
		} else if !isShown && (before != nil || name == "amount_total") {
			shown = before[name]
		} else if !isShown {
			continue
		}
		if shown != stored {
			r.t.Errorf("%s of %s %d is shown as %q, and stored as %q", name, model, id, shown, stored)
		}
	}
	if r.t.Failed() {
		r.t.Fatal(gt.JSON(r.t, preview))
	}
	return after
}

// totalled returns the objects of a change's preview that have a total.
func totalled(change gt.Change) []map[string]any {
	return slices.DeleteFunc(change.Preview, func(figures map[string]any) bool {
		return figures["amount_total"] == nil
	})
}

func (r trial) create(documents ...gt.Args) []int64 {
	r.t.Helper()
	change := r.apply("create_record", gt.Create(r.kind.model, documents))
	for i, id := range change.IDs {
		r.compare(change.Preview[i], r.kind.model, id, map[string]string{})
	}
	return change.IDs
}

// lines returns those of a document's lines that have a product.
func (r trial) lines(id int64) (ids []int64) {
	link := map[bool]string{true: "move_id", false: "order_id"}[r.kind.moveType != ""]
	where := []any{[]any{link, "=", id}, []any{"product_id", "in", r.products}}
	if r.kind.moveType != "" {
		where = append(where, []any{"tax_line_id", "=", false})
	}
	r.call(&ids, r.kind.model+".line", "search", where)
	return slices.Sorted(slices.Values(ids))
}

func (r trial) createAndEdit() {
	documents := []gt.Args{r.document()}
	if r.IntN(3) == 0 {
		documents = append(documents, r.document(), r.document())
	}
	model, id := r.kind.model, r.create(documents...)[0]
	figures := r.stored(model, id)
	check := func(change gt.Change) {
		r.t.Helper()
		figures = r.compare(merged(change.Preview...), model, id, figures)
	}
	for range 2 {
		check(r.apply("update_record", gt.Update(model, id, r.edit(r.lines(id)))))
	}
	// Odoo 14 refuses to change an invoice's line by itself, since that unbalances its entry.
	if r.kind.moveType == "" || r.clerk.Gateway.Odoo.Major >= 16 {
		check(r.apply("update_record", gt.Update(model+".line", r.lines(id)[0], r.lineEdit())))
	}
	check(r.apply("call_model_method", gt.Action(model, id, r.kind.confirmation())))
}

func (k documentKind) confirmation() string {
	return map[string]string{
		"sale.order": "action_confirm", "purchase.order": "button_confirm", "account.move": "action_post",
	}[k.model]
}

// confirmedOrders makes one order or several, often of one contact.
func (r trial) confirmedOrders() []int64 {
	documents := []gt.Args{r.document()}
	for r.IntN(3) == 0 && len(documents) < 3 {
		documents = append(documents, r.document())
		r.sometimes(2, documents[len(documents)-1], "partner_id", documents[0]["partner_id"])
	}
	orders := r.create(documents...)
	r.call(nil, r.kind.model, r.kind.confirmation(), orders)
	return orders
}

// deliver marks a share of each line as delivered or received.
func (r trial) deliver(orders []int64, field string, share float64) {
	for _, order := range orders {
		var lines []gt.Args
		r.call(&lines, r.kind.model+".line", "read", r.lines(order), []string{r.kind.quantity})
		for _, line := range lines {
			r.call(nil, r.kind.model+".line", "write", []any{line["id"]},
				gt.Args{field: line[r.kind.quantity].(float64) * share})
		}
	}
}

// invoice presses a button that invoices orders, compares what it makes, and posts that.
func (r trial) invoice(orders []int64, method string, values gt.Args) {
	r.t.Helper()
	defer odootest.LockInvoices(r.t)()
	invoices := func() (ids []int64) {
		var found []struct {
			IDs []int64 `json:"invoice_ids"`
		}
		r.call(&found, r.kind.model, "read", orders, []string{"invoice_ids"})
		for _, order := range found {
			ids = append(ids, order.IDs...)
		}
		return slices.Compact(slices.Sorted(slices.Values(ids)))
	}
	earlier := len(invoices())
	previews := totalled(r.apply("call_model_method",
		gt.Args{"model": r.kind.model, "record_ids": orders, "method": method, "keyword_arguments": values}))
	made := invoices()[earlier:]
	if len(previews) != len(made) {
		r.t.Fatalf("%d invoices are made, and these were shown: %s", len(made), gt.JSON(r.t, previews))
	}
	for _, id := range made { // in any order
		total := r.stored("account.move", id)["amount_total"]
		at := max(0, slices.IndexFunc(previews, func(shown map[string]any) bool {
			return shown["amount_total"] == total
		}))
		figures := r.compare(previews[at], "account.move", id, nil)
		previews = slices.Delete(previews, at, at+1)
		if r.kind.use == "sale" && r.IntN(4) > 0 {
			r.compare(r.apply("call_model_method", gt.Action("account.move", id, "action_post")).Preview[0],
				"account.move", id, figures)
		}
	}
}

func (r trial) invoiceOrders() {
	r.market = r.home // which has the accounts for down payments
	orders := r.confirmedOrders()
	var withFixedTax []int64 // with which a down payment cannot be told to the cent
	r.call(&withFixedTax, "sale.order.line", "search",
		[]any{[]any{"order_id", "=", orders[0]}, []any{r.kind.taxes + ".amount_type", "=", "fixed"}})
	for range r.IntN(3) {
		values := gt.Args{"advance_payment_method": "percentage", "amount": pick(r.generator, 10, 33.3, 45)}
		if r.IntN(3) == 0 {
			values = gt.Args{"advance_payment_method": "fixed", "fixed_amount": pick(r.generator, 1, 2.22)}
		}
		isFree := strings.HasPrefix(r.stored(r.kind.model, orders[0])["amount_untaxed"], "0.")
		if !isFree && (len(withFixedTax) == 0 || r.clerk.Gateway.Odoo.Major < 17) {
			r.invoice(orders[:1], "create_invoices", values)
		}
	}
	r.deliver(orders, "qty_delivered", pick(r.generator, 0.4, 1))
	r.invoice(orders, "create_invoices", nil)
	r.deliverRest(orders, "qty_delivered", "create_invoices")
}

func (r trial) billOrders() {
	orders := r.confirmedOrders()
	r.deliver(orders, "qty_received", pick(r.generator, 0.4, 1))
	r.invoice(orders, "action_create_invoice", nil)
	r.deliverRest(orders, "qty_received", "action_create_invoice")
}

// deliverRest delivers all or takes some back, and invoices that if there is something to invoice.
func (r trial) deliverRest(orders []int64, field, method string) {
	r.deliver(orders, field, pick(r.generator, 1, 1, 0.2))
	var due []int64
	r.call(&due, r.kind.model, "search", append(gt.IDIn(orders...), []any{"invoice_status", "=", "to invoice"}))
	if len(due) > 0 {
		r.invoice(due, method, nil)
	}
}
