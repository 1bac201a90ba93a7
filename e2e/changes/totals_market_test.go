package changes

import (
	"maps"
	"math/rand/v2"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// market is one company's products, taxes, prices and contacts, from which documents are generated.
// Only the deposit product becomes a default for other tests.
type market struct {
	company int64
	// taxes are by use, "sale" or "purchase". The last of each is a fixed amount.
	taxes                                            map[string][]int64
	products, contacts, pricelists, positions, terms []int64
	dozen, foreign                                   int64
}

// founder makes the records of a market.
type founder struct {
	*odootest.User
	t       *testing.T
	odoo    *odootest.Odoo
	company int64
}

func (f founder) create(model string, values ...gt.Args) (ids []int64) {
	f.t.Helper()
	in := gt.Args{"context": gt.Args{"allowed_company_ids": []int64{f.company}, "tracking_disable": true}}
	f.Call(f.t, &ids, model, "create", []any{values}, in)
	return ids
}

// upTo returns the first value up to a version of Odoo, and the second after it.
func upTo[T any](odoo *odootest.Odoo, major int, old, later T) T {
	if odoo.Major <= major {
		return old
	}
	return later
}

func merged(all ...gt.Args) gt.Args {
	values := gt.Args{}
	for _, some := range all {
		maps.Copy(values, some)
	}
	return values
}

func only(ids ...int64) []any { return []any{[]any{6, 0, append([]int64{}, ids...)}} }

// newMarkets makes a market in the user's own company, and one in a new company that keeps its books in euros and
// rounds its taxes the other way.
func newMarkets(t *testing.T, c *persona.Clerk) []*market {
	odoo := c.Gateway.Odoo
	f := founder{t: t, odoo: odoo, company: odoo.Ref(t, "base.main_company"), User: odoo.NewUser(t, "base.group_system",
		"base.group_partner_manager", "account.group_account_manager", "sales_team.group_sale_manager",
		"purchase.group_purchase_manager", "stock.group_stock_manager",
		upTo(odoo, 18, "base.group_user", "product.group_product_manager"))}
	own := f.newMarket("base.EUR", nil, nil)
	f.addDepositProduct()

	f.company = f.Create(t, "res.company", gt.Args{
		"name": gt.Unique("Second"), "currency_id": odoo.Ref(t, "base.EUR"), "country_id": odoo.Ref(t, "base.aq"),
		"tax_calculation_rounding_method": upTo(odoo, 18, "round_globally", "round_per_line"),
	})
	f.Write(t, "res.users", c.User.ID, gt.Args{"company_ids": []any{[]any{4, f.company}}})
	account := func(code, kind, formerKind string) int64 {
		values := gt.Args{"code": code, "name": code, "reconcile": true, "account_type": kind}
		if odoo.Major < 16 {
			delete(values, "account_type")
			values["user_type_id"] = odoo.Ref(t, "account.data_account_type_"+formerKind)
		}
		return f.create("account.account", values)[0]
	}
	income, expense := account("70", "income", "revenue"), account("60", "expense", "expenses")
	f.create("account.journal", gt.Args{"name": "Sales", "code": "S", "type": "sale", "default_account_id": income},
		gt.Args{"name": "Bills", "code": "B", "type": "purchase", "default_account_id": expense})
	if odoo.Major >= 17 {
		f.create("account.tax.group", gt.Args{"name": "Taxes"})
		f.create("stock.warehouse", gt.Args{"name": "Second", "code": "SEC"}) // earlier versions make one
	}
	return []*market{own, f.newMarket("base.USD", gt.Args{
		"property_account_receivable_id": account("41", "asset_receivable", "receivable"),
		"property_account_payable_id":    account("40", "liability_payable", "payable"),
	}, gt.Args{"property_account_income_id": income, "property_account_expense_id": expense})}
}

// addDepositProduct makes the product that Odoo 14 would make at its first down payment, which a salesperson may not.
func (f founder) addDepositProduct() {
	if f.odoo.Major > 14 {
		return
	}
	product := f.create("product.product", gt.Args{
		"name": "Down payment", "type": "service", "invoice_policy": "order", "taxes_id": only(),
	})[0]
	defer odootest.LockInvoices(f.t)()
	f.Call(f.t, nil, "ir.config_parameter", "set_param", []any{"sale.default_deposit_product_id", product}, nil)
}

func (f founder) newMarket(foreign string, ofContacts, ofProducts gt.Args) *market {
	m := &market{
		company: f.company, taxes: map[string][]int64{},
		dozen: f.odoo.Ref(f.t, "uom.product_uom_dozen"), foreign: f.odoo.Ref(f.t, foreign),
	}
	for _, name := range []string{"30days", "end_following_month", "advance_60days"} {
		m.terms = append(m.terms, f.odoo.Ref(f.t, "account.account_payment_term_"+name))
	}
	f.addTaxes(m)
	f.addProducts(m, ofProducts)
	f.addPricelists(m)
	contact := func(values gt.Args) gt.Args { return merged(ofContacts, values, gt.Args{"name": gt.Unique("Party")}) }
	m.contacts = f.create("res.partner",
		contact(gt.Args{"property_product_pricelist": m.pricelists[0]}),
		contact(gt.Args{
			"property_product_pricelist": m.pricelists[1], "property_account_position_id": m.positions[0],
			"property_payment_term_id": m.terms[0], "property_supplier_payment_term_id": m.terms[1],
		}),
		contact(gt.Args{
			"property_product_pricelist": m.pricelists[2], "property_purchase_currency_id": m.foreign,
			"property_payment_term_id": m.terms[2],
		}))
	offer := func(contact int, least, price float64) gt.Args {
		template := f.Read(f.t, "product.product", m.products[0], "product_tmpl_id")["product_tmpl_id"].([]any)[0]
		return gt.Args{
			upTo(f.odoo, 15, "name", "partner_id"): m.contacts[contact],
			"product_tmpl_id":                      template, "min_qty": least, "price": price,
		}
	}
	f.create("product.supplierinfo", offer(0, 1, 31.17), offer(0, 10, 24.99), offer(2, 0, 28.4))
	return m
}

// addTaxes also makes a fiscal position, which replaces the first two taxes of each use with the third.
func (f founder) addTaxes(m *market) {
	m.positions = f.create("account.fiscal.position", gt.Args{"name": gt.Unique("Position"), "sequence": 999})
	included := upTo(f.odoo, 17, gt.Args{"price_include": true}, gt.Args{"price_include_override": "tax_included"})
	for _, use := range []string{"sale", "purchase"} {
		tax := func(amount float64, more gt.Args) gt.Args {
			return merged(more, gt.Args{
				"name": gt.Unique("Tax"), "amount": amount, "type_tax_use": use,
				"sequence": 99,
			})
		}
		taxes := f.create("account.tax", tax(19, nil), tax(21, included), tax(5.5, nil),
			tax(0.35, gt.Args{"amount_type": "fixed"}))
		if m.taxes[use] = taxes; f.odoo.Major >= 19 {
			f.Write(f.t, "account.tax", taxes[2], gt.Args{
				"fiscal_position_ids": only(m.positions...), "original_tax_ids": only(taxes[:2]...),
			})
			continue
		}
		for _, replaced := range taxes[:2] {
			f.create("account.fiscal.position.tax",
				gt.Args{"position_id": m.positions[0], "tax_src_id": replaced, "tax_dest_id": taxes[2]})
		}
	}
}

// addProducts makes services, so that no stock is needed. Every other one is invoiced as it is delivered.
func (f founder) addProducts(m *market, more gt.Args) {
	var products []gt.Args
	for i, taxes := range [][]int{{0}, {1}, {2}, {0, 3}, {}} {
		values := merged(more, gt.Args{
			"name": gt.Unique("Ware"), "type": "service", "company_id": f.company,
			"list_price": 5.13 + 37.77*float64(i*i), "standard_price": 3.07 + 11.11*float64(i),
			"invoice_policy":  []string{"order", "delivery"}[i%2],
			"purchase_method": []string{"purchase", "receive"}[i%2],
		})
		for field, use := range map[string]string{"taxes_id": "sale", "supplier_taxes_id": "purchase"} {
			var ids []int64
			for _, at := range taxes {
				ids = append(ids, m.taxes[use][at])
			}
			values[field] = only(ids...)
		}
		products = append(products, values)
	}
	m.products = f.create("product.product", products...)
}

// addPricelists makes one with fixed prices by quantity, one with visible discounts, and one in the foreign currency.
func (f founder) addPricelists(m *market) {
	fixed := func(product int, least, price float64) []any {
		return []any{0, 0, gt.Args{
			"applied_on": "0_product_variant", "product_id": m.products[product], "min_quantity": least,
			"compute_price": "fixed", "fixed_price": price,
		}}
	}
	percent := func(least, off float64) []any {
		return []any{0, 0, gt.Args{"compute_price": "percentage", "percent_price": off, "min_quantity": least}}
	}
	pricelist := func(more gt.Args, items ...any) gt.Args {
		return merged(more, gt.Args{
			"name": gt.Unique("Prices"), "sequence": 999, "company_id": f.company,
			"item_ids": items,
		})
	}
	m.pricelists = f.create("product.pricelist",
		pricelist(nil, fixed(0, 0, 4.99), fixed(0, 10, 3.33), fixed(1, 3, 39.9)),
		pricelist(upTo(f.odoo, 17, gt.Args{"discount_policy": "without_discount"}, nil), percent(0, 7.5),
			percent(10, 15)),
		pricelist(gt.Args{"currency_id": m.foreign}, percent(5, 3)))
}

// documentKind is how one kind of document is written in this Odoo.
type documentKind struct {
	model, moveType, use               string
	list, quantity, unit, taxes, terms string
	hasDiscount                        bool
	// keepsParty is true where Odoo does not tell beforehand what another party does to the prices.
	keepsParty bool
}

func documentKinds(odoo *odootest.Odoo) (quotation, request, bill, invoice documentKind) {
	unit := upTo(odoo, 18, "product_uom", "product_uom_id")
	quotation = documentKind{
		model: "sale.order", use: "sale", list: "order_line", quantity: "product_uom_qty", unit: unit,
		taxes: upTo(odoo, 18, "tax_id", "tax_ids"), terms: "payment_term_id", hasDiscount: true,
	}
	request = documentKind{
		model: "purchase.order", use: "purchase", list: "order_line", quantity: "product_qty", unit: unit,
		taxes: upTo(odoo, 18, "taxes_id", "tax_ids"), terms: "payment_term_id", hasDiscount: odoo.Major >= 17,
		keepsParty: odoo.Major >= 16,
	}
	bill = documentKind{
		model: "account.move", moveType: "in_invoice", use: "purchase", list: "invoice_line_ids", quantity: "quantity",
		unit: "product_uom_id", taxes: "tax_ids", terms: "invoice_payment_term_id", hasDiscount: true,
	}
	invoice = bill
	invoice.moveType, invoice.use = "out_invoice", "sale"
	return quotation, request, bill, invoice
}

// generator makes the values of documents of one kind.
type generator struct {
	*rand.Rand
	*market
	kind documentKind
}

func pick[T any](g generator, among ...T) T { return among[g.IntN(len(among))] }

// sometimes sets a value once in so many times.
func (g generator) sometimes(times int, values gt.Args, field string, value any) {
	if g.IntN(times) == 0 {
		values[field] = value
	}
}

func (g generator) date() string { return pick(g, "2026-01-31", "2026-02-14", "2026-11-30") }

func (g generator) document() gt.Args {
	values := gt.Args{"partner_id": pick(g, g.contacts...)}
	g.sometimes(5, values, "fiscal_position_id", g.positions[0])
	g.sometimes(4, values, g.kind.terms, pick(g, g.terms...))
	if g.kind.model == "sale.order" {
		g.sometimes(4, values, "pricelist_id", pick(g, g.pricelists...))
	} else {
		g.sometimes(4, values, "currency_id", g.foreign)
	}
	if g.kind.moveType != "" {
		values["move_type"], values["invoice_date"] = g.kind.moveType, g.date()
		if values[g.kind.terms] == nil {
			g.sometimes(4, values, "invoice_date_due", "2026-12-24")
		}
	}
	lines := []gt.Args{g.line()}
	for range g.IntN(4) {
		if g.IntN(6) == 0 {
			lines = append(lines, gt.Args{"display_type": pick(g, "line_section", "line_note"), "name": "More"})
		}
		lines = append(lines, g.line())
	}
	values[g.kind.list] = lines
	return values
}

func (g generator) line() gt.Args {
	return merged(g.lineValues(), gt.Args{"product_id": pick(g, g.products...), g.kind.quantity: g.quantity()})
}

func (g generator) quantity() float64 { return pick(g, 1, 2, 3, 7.5, 10, 13, 120) }

func (g generator) lineValues() gt.Args {
	values, taxes := gt.Args{}, g.taxes[g.kind.use]
	g.sometimes(4, values, "price_unit", pick(g, 0, 0.07, 19.99, 333.33, 1234.56))
	g.sometimes(4, values, g.kind.taxes, only(pick(g, nil, taxes[:1], taxes[1:2], taxes[1:3], taxes[2:])...))
	g.sometimes(6, values, g.kind.unit, g.dozen)
	if g.kind.hasDiscount {
		g.sometimes(4, values, "discount", pick(g, 0, 5, 12.5, 33.33))
	}
	return values
}

// edit changes a document that has some lines with products.
func (g generator) edit(lines []int64) gt.Args {
	values := gt.Args{}
	var commands []any
	for len(values) == 0 && commands == nil {
		if !g.kind.keepsParty {
			g.sometimes(5, values, "partner_id", pick(g, g.contacts...))
		}
		g.sometimes(8, values, g.kind.terms, pick(g, g.terms...))
		g.sometimes(10, values, "fiscal_position_id", g.positions[0])
		if g.kind.moveType != "" {
			g.sometimes(4, values, "invoice_date", g.date())
		}
		if g.IntN(2) == 0 {
			commands = append(commands, merged(g.lineEdit(), gt.Args{"id": lines[0]}))
		}
		if g.IntN(4) == 0 && len(lines) > 1 {
			commands = append(commands, []any{2, lines[1]})
		}
		if g.IntN(2) == 0 {
			commands = append(commands, g.line())
		}
	}
	if commands != nil {
		values[g.kind.list] = commands
	}
	return values
}

func (g generator) lineEdit() gt.Args {
	values := g.lineValues()
	g.sometimes(8, values, "product_id", pick(g, g.products...))
	if len(values) == 0 || g.IntN(2) == 0 {
		values[g.kind.quantity] = g.quantity()
	}
	return values
}
