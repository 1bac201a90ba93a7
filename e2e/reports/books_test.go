// Package reports compares the reports and overviews with SQL of its own, on the books of a new company.
package reports

import (
	"maps"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// books is a company that keeps its accounts in euros, and whose fiscal year ends in June. No other test changes it.
type books struct {
	t    *testing.T
	odoo *odootest.Odoo
	// owner has every right in the company, and bookkeeper only Invoicing and Inventory.
	owner, bookkeeper *odootest.User
	company           int64
	name              string
	// ids has the accounts, journals, taxes, products and contacts by a word for each.
	ids map[string]int64
}

func upTo[T any](b *books, major int, old, later T) T {
	if b.odoo.Major <= major {
		return old
	}
	return later
}

func only(ids ...int64) []any { return []any{[]any{6, 0, append([]int64{}, ids...)}} }

func lines(all ...gt.Args) (commands []any) {
	for _, values := range all {
		commands = append(commands, []any{0, 0, values})
	}
	return commands
}

func inDays(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }

func (b *books) call(out any, model, method string, args ...any) {
	b.t.Helper()
	b.owner.Call(b.t, out, model, method, args, gt.Args{"context": gt.Args{"allowed_company_ids": []int64{b.company}}})
}

func (b *books) create(word, model string, values gt.Args) (id int64) {
	b.t.Helper()
	b.call(&id, model, "create", values)
	b.ids[word] = id
	return id
}

func (b *books) search(model string, conditions ...[]any) (ids []int64) {
	b.t.Helper()
	b.call(&ids, model, "search", conditions)
	return ids
}

func newBooks(t *testing.T) *books {
	o := odootest.Open(t)
	b := &books{t: t, odoo: o, ids: map[string]int64{}, name: gt.Unique("Books")}
	b.owner = o.NewUser(t, "base.group_system", "base.group_partner_manager", "account.group_account_manager",
		"sales_team.group_sale_manager", "stock.group_stock_manager", "project.group_project_manager",
		upTo(b, 18, "base.group_user", "product.group_product_manager"))
	b.bookkeeper = o.NewUser(t, "account.group_account_invoice", "stock.group_stock_user",
		"sales_team.group_sale_salesman")
	b.company = b.owner.Create(t, "res.company", gt.Args{
		"name": b.name, "currency_id": o.Ref(t, "base.EUR"), "country_id": o.Ref(t, "base.aq"),
		"fiscalyear_last_month": "6", "fiscalyear_last_day": 30,
	})
	b.owner.Write(t, "res.users", b.bookkeeper.ID, gt.Args{"company_ids": []any{[]any{4, b.company}}})
	b.owner.Write(t, "res.users", b.owner.ID, gt.Args{"company_id": b.company, "tz": "UTC"})
	b.owner.Write(t, "res.users", b.bookkeeper.ID, gt.Args{"company_id": b.company, "tz": "UTC"})
	b.addChart()
	b.addTaxes()
	b.addParties()
	defer odootest.LockInvoices(t)()
	b.addEntries()
	return b
}

func (b *books) addChart() {
	for _, a := range [][4]string{
		{"capital", "100", "equity", "type_equity"},
		{"payable", "400", "liability_payable", "type_payable"},
		{"receivable", "410", "asset_receivable", "type_receivable"},
		{"tax", "445", "liability_current", "type_current_liabilities"},
		{"tax to come", "446", "liability_current", "type_current_liabilities"},
		{"outstanding", "511", "asset_current", "type_current_assets"},
		{"bank", "512", "asset_cash", "type_liquidity"},
		{"goods", "600", "expense_direct_cost", "type_direct_costs"},
		{"rent", "610", "expense", "type_expenses"},
		{"sales", "700", "income", "type_revenue"},
		{"exchange", "760", "income_other", "type_other_income"},
		{"guarantees", "800", "off_balance", "off_sheet"},
	} {
		values := gt.Args{"name": a[0], "code": a[1], "reconcile": a[1][0] == '4' || a[0] == "outstanding"}
		if b.odoo.Major < 16 {
			values["user_type_id"] = b.odoo.Ref(b.t, "account.data_account_"+a[3])
		} else {
			values["account_type"] = a[2]
		}
		b.create(a[0], "account.account", values)
	}
	b.create("sale", "account.journal", gt.Args{"name": "Sales", "code": "S", "type": "sale"})
	b.create("purchase", "account.journal", gt.Args{"name": "Bills", "code": "B", "type": "purchase"})
	general := b.create("general", "account.journal", gt.Args{"name": "Other", "code": "O", "type": "general"})
	bank := gt.Args{"name": "Bank", "code": "K", "type": "bank", "default_account_id": b.ids["bank"]}
	if b.odoo.Major == 14 {
		bank["payment_debit_account_id"], bank["payment_credit_account_id"] = b.ids["outstanding"], b.ids["outstanding"]
	}
	b.create("bank journal", "account.journal", bank)
	if b.odoo.Major > 14 {
		b.call(nil, "account.payment.method.line", "write",
			b.search("account.payment.method.line", []any{"journal_id", "=", b.ids["bank journal"]}),
			gt.Args{"payment_account_id": b.ids["outstanding"]})
	}
	b.call(nil, "res.company", "write", []int64{b.company}, gt.Args{
		"currency_exchange_journal_id": general, "tax_cash_basis_journal_id": general, "tax_exigibility": true,
		"income_currency_exchange_account_id": b.ids["exchange"], "expense_currency_exchange_account_id": b.ids["rent"],
	})
	for day, rate := range map[string]float64{"2025-01-01": 1.25, "2025-09-01": 1.6} {
		b.create("", "res.currency.rate",
			gt.Args{"name": day, "rate": rate, "currency_id": b.odoo.Ref(b.t, "base.USD"), "company_id": b.company})
	}
	b.create("", "res.currency.rate",
		gt.Args{"name": "2000-01-01", "rate": 1, "currency_id": b.odoo.Ref(b.t, "base.EUR"), "company_id": b.company})
}

func (b *books) addTaxes() {
	if b.odoo.Major >= 17 {
		b.create("", "account.tax.group", gt.Args{"name": "Taxes"})
	}
	repartition := lines(gt.Args{"repartition_type": "base", "factor_percent": 100},
		gt.Args{"repartition_type": "tax", "factor_percent": 100, "account_id": b.ids["tax"]})
	for name, values := range map[string]gt.Args{
		"standard": {"amount": 21, "type_tax_use": "sale"},
		"zero":     {"amount": 0, "type_tax_use": "sale"},
		"input":    {"amount": 6, "type_tax_use": "purchase"},
		"on payment": {
			"amount": 10, "type_tax_use": "sale", "tax_exigibility": "on_payment",
			"cash_basis_transition_account_id": b.ids["tax to come"],
		},
	} {
		maps.Copy(values,
			gt.Args{"name": name, "invoice_repartition_line_ids": repartition, "refund_repartition_line_ids": repartition})
		b.create(name, "account.tax", values)
	}
}

func (b *books) addParties() {
	for _, name := range []string{"north", "south", "vendor"} {
		b.create(name, "res.partner", gt.Args{
			"name": b.name + " " + name, "is_company": true, "company_id": b.company,
			"property_account_receivable_id": b.ids["receivable"], "property_account_payable_id": b.ids["payable"],
		})
	}
	b.create("north's buyer", "res.partner", gt.Args{"name": b.name + " buyer", "parent_id": b.ids["north"]})
	for name, cost := range map[string]float64{"desk": 60.5, "screw": 0.25, "lamp": 0} {
		values := gt.Args{"name": name, "standard_price": cost, "company_id": b.company, "type": "product"}
		if b.odoo.Major >= 18 {
			values["type"], values["is_storable"] = "consu", true
		}
		b.create(name, "product.product", values)
	}
}

// item is a line of an invoice.
func (b *books) item(product string, quantity, price float64, tax string) gt.Args {
	return gt.Args{
		"name": "Item", "product_id": b.ids[product], "quantity": quantity, "price_unit": price,
		"product_uom_id": b.odoo.Ref(b.t, "uom.product_uom_unit"), "tax_ids": only(b.ids[tax]),
		"account_id": b.ids[map[bool]string{true: "goods", false: "sales"}[tax == "input"]],
	}
}

func (b *books) invoice(kind, party, day, due string, more gt.Args, items ...gt.Args) int64 {
	values := gt.Args{
		"move_type": kind, "partner_id": b.ids[party], "invoice_date": day, "date": day, "invoice_date_due": due,
		"journal_id": b.ids[map[byte]string{'o': "sale", 'i': "purchase"}[kind[0]]], "invoice_line_ids": lines(items...),
	}
	maps.Copy(values, more)
	return b.create("", "account.move", values)
}

func (b *books) post(moves ...int64) { b.call(nil, "account.move", "action_post", moves) }

// transfer is an entry from one account to another.
func (b *books) transfer(day, debit, credit string, amount float64, party string) int64 {
	side := func(account, field string) gt.Args {
		values := gt.Args{"name": "Entry", "account_id": b.ids[account], field: amount}
		if party != "" {
			values["partner_id"] = b.ids[party]
		}
		return values
	}
	return b.create("", "account.move", gt.Args{
		"journal_id": b.ids["general"], "date": day, "line_ids": lines(side(debit, "debit"), side(credit, "credit")),
	})
}

// pay returns the payment's entry.
func (b *books) pay(party, day string, amount float64, more gt.Args) int64 {
	values := gt.Args{
		"partner_id": b.ids[party], "date": day, "amount": amount, "journal_id": b.ids["bank journal"],
		"payment_type": "inbound", "partner_type": "customer",
	}
	if party == "vendor" {
		values["payment_type"], values["partner_type"] = "outbound", "supplier"
	}
	maps.Copy(values, more)
	payment := b.create("", "account.payment", values)
	b.call(nil, "account.payment", "action_post", []int64{payment})
	return int64(b.owner.Read(b.t, "account.payment", payment, "move_id")["move_id"].([]any)[0].(float64))
}

func (b *books) match(invoice, other int64) {
	item := b.search("account.move.line", []any{"move_id", "=", other},
		[]any{"account_id", "in", []int64{b.ids["receivable"], b.ids["payable"]}})
	if len(b.search("account.move.line", []any{"id", "in", item}, []any{"reconciled", "=", false})) > 0 {
		b.call(nil, "account.move", "js_assign_outstanding_line", []int64{invoice}, item[0])
	}
}

// addEntries spreads its entries around the end of the fiscal year on 30 June 2025.
func (b *books) addEntries() {
	dollars := gt.Args{"currency_id": b.odoo.Ref(b.t, "base.USD")}
	dozens := gt.With(b.item("screw", 5, 9.99, "standard"), "product_uom_id", b.odoo.Ref(b.t, "uom.product_uom_dozen"))
	old := b.invoice("out_invoice", "north", "2025-03-10", "2025-04-09", nil,
		b.item("desk", 10, 100.33, "standard"), b.item("lamp", 4, 30, "zero"))
	credit := b.invoice("out_refund", "north", "2025-07-15", "2025-07-15", nil, b.item("desk", 2, 100.33, "standard"))
	foreign := b.invoice("out_invoice", "south", "2025-07-20", "2025-08-19", dollars, b.item("desk", 3, 150, "zero"), dozens)
	deferred := b.invoice("out_invoice", "north's buyer", "2025-08-05", "2025-08-31", nil,
		b.item("lamp", 10, 50, "on payment"), gt.Args{"name": "Note", "display_type": "line_note"})
	bill := b.invoice("in_invoice", "vendor", "2025-06-01", "2025-07-01", nil, b.item("desk", 20, 60.5, "input"))
	b.post(old, foreign, deferred, bill, credit,
		b.invoice("in_refund", "vendor", "2025-08-02", "2025-08-02", nil, b.item("desk", 1, 60.5, "input")),
		b.invoice("out_invoice", "north", inDays(-3), inDays(27), nil, b.item("desk", 1, 120, "standard")),
		b.transfer("2025-01-02", "bank", "capital", 5000, ""),
		b.transfer("2025-07-01", "rent", "bank", 800, ""),
		b.transfer("2025-07-02", "guarantees", "guarantees", 99, ""),
		b.transfer("2025-06-01", "receivable", "exchange", 17, "south"), // it has no due date
		b.transfer("2025-08-10", "bank", "outstanding", 400, ""))
	b.invoice("out_invoice", "north", "2025-07-03", "2025-07-03", nil, b.item("desk", 7, 777, "standard")) // a draft
	b.match(old, credit)
	b.match(old, b.pay("north", "2025-06-20", 400, nil))
	b.match(old, b.pay("north", "2025-09-15", 300, nil))
	b.match(foreign, b.pay("south", "2025-09-20", 200, dollars))
	b.match(deferred, b.pay("north", "2025-09-25", 275, nil))
	b.match(bill, b.pay("vendor", "2025-09-02", 1000, nil))
	b.pay("south", "2025-08-25", 45, nil) // it is not matched
}

// addStock leaves 12 desks, of which 15 go out before 10 come in, 4 lamps that all go out, and 100 screws.
func (b *books) addStock() {
	warehouses := b.search("stock.warehouse", []any{"company_id", "=", b.company})
	if len(warehouses) == 0 {
		warehouses = append(warehouses, b.create("", "stock.warehouse", gt.Args{"name": b.name, "code": "BKS"}))
	}
	warehouse := b.owner.Read(b.t, "stock.warehouse", warehouses[0], "lot_stock_id", "in_type_id", "out_type_id")
	link := func(field string) any { return warehouse[field].([]any)[0] }
	move := func(product string, quantity float64, days int) int64 {
		values := gt.Args{
			"picking_type_id": link("in_type_id"), "location_dest_id": link("lot_stock_id"),
			"location_id": b.odoo.Ref(b.t, "stock.stock_location_suppliers"),
		}
		if quantity < 0 {
			values = gt.Args{
				"picking_type_id": link("out_type_id"), "location_id": link("lot_stock_id"),
				"location_dest_id": b.odoo.Ref(b.t, "stock.stock_location_customers"),
			}
		}
		item := maps.Clone(values)
		maps.Copy(item, gt.Args{
			"product_uom_qty": max(quantity, -quantity), "product_uom": b.odoo.Ref(b.t, "uom.product_uom_unit"),
			"product_id": b.ids[product],
		})
		if b.odoo.Major < 19 {
			item["name"] = product
		}
		values["partner_id"], values[upTo(b, 15, "move_lines", "move_ids")] = b.ids["north's buyer"], lines(item)
		transfer := b.create("", "stock.picking", values)
		b.call(nil, "stock.picking", "action_confirm", []int64{transfer})
		b.call(nil, "stock.picking", "write", []int64{transfer}, gt.Args{"scheduled_date": inDays(days) + " 12:00:00"})
		return transfer
	}
	receive := func(product string, quantity float64, days int) {
		b.receive(move(product, quantity, days), quantity, days)
	}
	receive("desk", 9, -20)
	receive("desk", 3, -5)
	receive("lamp", 4, -20)
	receive("screw", 100, -5)
	b.call(nil, "stock.picking", "action_assign", []int64{move("desk", -5, -2)})
	move("desk", -10, 4)
	move("desk", 10, 9)
	move("lamp", -4, 6)
}

// receive completes a transfer of one product, as of some days from now.
func (b *books) receive(transfer int64, quantity float64, days int) {
	moves := b.search("stock.move", []any{"picking_id", "=", transfer})
	b.call(nil, "stock.move", "write", moves, gt.Args{upTo(b, 16, "quantity_done", "quantity"): quantity})
	b.call(nil, "stock.picking", "button_validate", []int64{transfer})
	b.call(nil, "stock.move", "write", moves, gt.Args{"date": inDays(days) + " 12:00:00"})
}
