package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

// This file reads all that a replenishment rests on.

var sellerFields = list(`name partner_id product_id product_tmpl_id product_uom product_uom_id min_qty price discount
	currency_id date_start date_end delay sequence`)

var vendorPaths = list(`partner_id.active partner_id.property_purchase_currency_id partner_id.buyer_id
	partner_id.group_rfq partner_id.group_on`)

func (r *replenishment) read(ctx context.Context, env Env, products []Values) error {
	var taxes []int64
	for _, product := range products {
		taxes = append(taxes, product.ids("supplier_taxes_id")...)
	}
	company, ofProducts := r.action.Company, fieldIn(ProductField, recordIDs(products)...)
	var calls parallel.Group
	search := func(into *[]Values, model, fields string, where ...domain.Node) {
		calls.Go(func() (err error) {
			*into, err = env.Search(ctx, Search{Model: model, Where: domain.And(where)}, list(fields)...)
			return err
		})
	}
	search(&r.buyRules, "stock.rule", "warehouse_id route_id picking_type_id propagate_cancel",
		fieldIs("action", "buy"), ofCompanyOrNone(company), fieldIs("picking_type_id.code", "incoming"))
	search(&r.reorderingRules, reorderingModel, "product_id warehouse_id qty_to_order supplier_id",
		ofProducts, fieldIs("company_id", company))
	search(&r.includedTaxes, "account.tax", "price_include amount amount_type", fieldIn("id", taxes...))
	calls.Go(func() (err error) {
		r.units, err = readUnits(ctx, env)
		return err
	})
	calls.Go(func() (err error) {
		r.warehouses, err = readWarehouses(ctx, env, company)
		return err
	})
	calls.Go(func() error { return r.readSellers(ctx, env, products) })
	calls.Go(func() error { return r.readRights(ctx, env, ofProducts) })
	err := calls.Wait()
	r.includedTaxes = slices.DeleteFunc(r.includedTaxes, func(tax Values) bool { return !tax.has("price_include") })
	return err
}

// readTerms has Odoo's form choose the fiscal position, the payment terms and the taxes. It opens only for a buyer.
func (r *replenishment) readTerms(ctx context.Context, env Env, buy *purchase) error {
	if !r.mayCreate || buy.order != nil {
		return nil
	}
	buy.terms = Values{"partner_id": buy.seller.ref("partner_id"), "company_id": r.action.Company}
	fields := list("fiscal_position_id payment_term_id")
	order, err := env.Form(ctx, purchaseModel, buy.terms, fields...)
	if err != nil {
		return err
	}
	for _, field := range fields {
		if order.has(field) {
			buy.terms[field] = order.ref(field)
		}
	}
	buy.terms[CurrencyField] = buy.currency.id()
	if !buy.product.has("supplier_taxes_id") {
		return nil
	}
	typed := Values{"order_id": map[string]any(buy.terms), ProductField: buy.product.id()}
	line, err := env.Form(ctx, purchaseLineModel, typed, TaxesField, "taxes_id")
	buy.taxes = append(line.ids(TaxesField), line.ids("taxes_id")...)
	return err
}

// readSellers reads the vendors' prices, with their contacts and their currencies.
func (r *replenishment) readSellers(ctx context.Context, env Env, products []Values) error {
	companies, err := env.Read(ctx, "res.company", []int64{r.action.Company}, CurrencyField, "po_lead")
	if err != nil {
		return err
	}
	r.company = withID(companies, r.action.Company)
	found, err := env.Search(ctx, Search{Model: sellerModel, Order: "id", Where: domain.And{
		fieldIn("product_tmpl_id", linkedIDs(products, "product_tmpl_id")...),
		ofCompanyOrNone(r.action.Company),
	}}, sellerFields...)
	if err != nil {
		return err
	}
	planned, err := env.Read(ctx, sellerModel, idsAmong(r.pending, sellerModel), sellerFields...)
	if err != nil {
		return err
	}
	found = withPlannedSellers(found, planned, r.company[CurrencyField])
	for _, seller := range found {
		r.sellers = append(r.sellers, seller.renamed(map[string]string{"name": "partner_id"})) // up to Odoo 15
	}
	if err := readPaths(ctx, env, pathLink{r.sellers, "partner_id", contactModel, vendorPaths}); err != nil {
		return err
	}
	currencies := append(linkedIDs(r.sellers, CurrencyField), r.company.ref(CurrencyField))
	for _, seller := range r.sellers {
		currencies = append(currencies, vendorOf(seller).ref("property_purchase_currency_id"))
	}
	r.currencies, err = env.Read(ctx, "res.currency", slices.DeleteFunc(currencies, isZero), "rate")
	return err
}

// withPlannedSellers adds the prices that earlier steps make or change, and puts all in Odoo's order.
func withPlannedSellers(stored, planned []Values, currency any) []Values {
	sellers := slices.DeleteFunc(stored, func(seller Values) bool { return withID(planned, seller.id()) != nil })
	for _, seller := range planned {
		defaults := Values{"sequence": 1.0, CurrencyField: currency}
		maps.Copy(defaults, seller)
		sellers = append(sellers, defaults)
	}
	slices.SortStableFunc(sellers, func(a, b Values) int {
		return cmp.Or(cmp.Compare(a.number("sequence"), b.number("sequence")),
			cmp.Compare(b.number("min_qty"), a.number("min_qty")), cmp.Compare(a.number("price"), b.number("price")))
	})
	return sellers
}

// readRights finds out how the person can order, and what is asked for already, as far as they may see it.
func (r *replenishment) readRights(ctx context.Context, env Env, ofProducts domain.Node) error {
	rights := []Right{{replenishDialog, "create"}, {purchaseModel, "read"}, {purchaseModel, "create"}}
	granted, err := parallel.Map(ctx, len(rights), rights, func(right Right) (bool, error) {
		return env.May(ctx, right)
	})
	if err != nil {
		return err
	}
	r.mayUseDialog, r.mayRead, r.mayCreate = granted[0], granted[1], granted[2]
	r.takesVendor = r.mayUseDialog && env.Has(ctx, replenishDialog, "supplier_id")
	if r.joins = env.Has(ctx, contactModel, "group_rfq"); !r.mayRead {
		return nil
	}
	made := slices.DeleteFunc(idsAmong(r.pending, purchaseModel), func(id int64) bool { return id > 0 })
	if r.plannedOrders, err = env.Read(ctx, purchaseModel, made, "partner_id"); err != nil {
		return err
	}
	r.openLines, err = env.Search(ctx, Search{Model: purchaseLineModel, Where: domain.And{
		ofProducts, fieldIs("company_id", r.action.Company), fieldIn("state", "draft", "sent", "to approve"),
	}}, list("order_id product_id product_qty product_uom product_uom_id price_unit discount propagate_cancel")...)
	if err != nil {
		return err
	}
	return readPaths(ctx, env, pathLink{r.openLines, "order_id", purchaseModel, list("order_id.picking_type_id")})
}

// findOrder finds the request for quotation, and the line in it, to which Odoo will add a purchase.
func (r *replenishment) findOrder(ctx context.Context, env Env, buy *purchase, earlier []*purchase) error {
	buy.currency = r.currencyOf(buy.seller)
	if !r.joins || buy.direct || !r.mayRead {
		return nil
	}
	vendor := vendorOf(buy.seller)
	where := domain.And{
		fieldIs("partner_id", vendor.id()), fieldIs("state", "draft"), fieldIs("company_id", r.action.Company),
		fieldIs("picking_type_id", buy.rule.ref("picking_type_id")), fieldIs(CurrencyField, buy.currency.id()),
		unset("user_id"),
	}
	if vendor.has("buyer_id") {
		where[len(where)-1] = fieldIs("user_id", vendor.ref("buyer_id"))
	}
	first, last := groupingDays(vendor, r.arrival(buy))
	if first != "" {
		where = append(where,
			domain.Condition{Path: "date_planned", Operator: domain.GreaterOrEqual, Value: first + " 00:00:00"},
			domain.Condition{Path: "date_planned", Operator: domain.LessOrEqual, Value: last + " 23:59:59"})
	}
	orders, err := env.Search(ctx, Search{Model: purchaseModel, Where: where, Limit: 1}, "date_order")
	for _, buy.order = range orders {
		for _, line := range slices.Backward(linkedTo(r.openLines, "order_id", buy.order.id())) {
			if line.ref(ProductField) == buy.product.id() && r.unitOf(line) == buy.unit &&
				line.has("propagate_cancel") == buy.rule.has("propagate_cancel") {
				buy.line = line
			}
		}
	}
	for _, other := range earlier {
		day, _ := groupingDays(vendor, r.arrival(other))
		if buy.order == nil && other.order == nil && other.with == nil && day == first &&
			other.rule.id() == buy.rule.id() &&
			other.seller.ref("partner_id") == vendor.id() && other.currency.id() == buy.currency.id() {
			buy.with = other
		}
	}
	return err
}

// groupingDays returns the days between which a request for quotation must be due to be joined, if the vendor says so.
func groupingDays(vendor Values, arrival time.Time) (first, last string) {
	after := func(days int) string { return arrival.AddDate(0, 0, days).Format(time.DateOnly) }
	weekday := (int(arrival.Weekday())+6)%7 + 1 // Monday is 1
	fixed, err := strconv.Atoi(vendor.text("group_on"))
	switch grouping := vendor.text("group_rfq"); {
	case grouping == "day":
		return after(0), after(0)
	case grouping != "week":
		return "", ""
	case err != nil:
		return after(-weekday), after(6 - weekday)
	}
	return after((7 + fixed - weekday) % 7), after((7 + fixed - weekday) % 7)
}
