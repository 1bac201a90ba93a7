package catalog

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file shows what a replenishment orders, and orders it.

// priceSources are the fields that an order's price gives away.
var priceSources = fieldsOf(sellerModel, "price discount min_qty")

func (r *replenishment) show(purchases []*purchase) (p Prediction) {
	for _, buy := range purchases {
		p.Entries = append(p.Entries, Entry{
			Name: buy.product.name(), Record: Ref{variantModel, buy.product.id()}, Rows: r.rows(buy),
		})
		if buy.price == 0 {
			p.Warnings = append(p.Warnings, locale.New("warehouse.no_price", buy.product.name()))
			p.DrawsOn = priceSources
		}
	}
	if p.Made = r.newOrders(purchases); p.Made != nil {
		p.DrawsOn = priceSources
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return r.send(ctx, sender, purchases) }
	return p
}

// newOrders are the orders for Odoo to compute, with their taxes, if all are new. It does that only for a buyer.
func (r *replenishment) newOrders(purchases []*purchase) (orders []Record) {
	if !r.mayCreate || slices.ContainsFunc(purchases, func(buy *purchase) bool { return buy.order != nil }) {
		return nil
	}
	link := func(record Values) []any { return []any{record["id"], record["display_name"]} }
	at := map[*purchase]int{}
	for _, buy := range purchases {
		if at[buy] = at[buy.with]; buy.with == nil {
			at[buy] = len(orders)
			orders = append(orders, Record{Values: Values{
				"partner_id": buy.seller["partner_id"], CurrencyField: link(buy.currency), "company_id": link(r.company),
				"state": "draft",
			}})
		}
		unit, taxes := []any{float64(buy.unit.id), buy.unit.name}, []any{}
		for _, id := range buy.taxes {
			taxes = append(taxes, float64(id))
		}
		orders[at[buy]].Lines = append(orders[at[buy]].Lines, Values{
			ProductField: link(buy.product), "product_qty": buy.quantity, "product_uom_id": unit, "product_uom": unit,
			PriceField: buy.price, DiscountField: buy.discount, TaxesField: taxes, "taxes_id": taxes,
		})
	}
	return orders
}

func (r *replenishment) rows(buy *purchase) []Row {
	currency, ofVendor := buy.currency.text("display_name"), fieldsOf(sellerModel, "partner_id name")
	need := slices.Clone(ofVendor)
	if buy.why != "" {
		need = append(need, Field{variantModel, "virtual_available"})
	}
	if buy.why == "warehouse.by_rule" {
		need = append(need, Field{reorderingModel, "qty_to_order"})
	}
	if buy.order != nil {
		need = append(need, Field{purchaseLineModel, "product_qty"})
	}
	quantity := buy.unit.row("quantity", "warehouse.quantity", buy.quantity, need...)
	amount := func(name string, label locale.Code, value float64) Row {
		return Row{
			Name: name, Label: locale.New(label), Value: locale.Amount(value, currency), From: slices.Concat(need, priceSources),
		}
	}
	price := amount("price", "warehouse.price", buy.price)
	if buy.line != nil {
		quantity.Old = locale.Number(buy.line.number("product_qty"), 0)
		price.Old = locale.Amount(buy.line.number(PriceField), currency)
	}
	rows := []Row{linkRow("vendor", "warehouse.vendor", "res.partner", vendorOf(buy.seller), ofVendor...), quantity}
	if buy.why != "" {
		own := r.units[buy.product.ref("uom_id")]
		rows = append(rows, Row{Name: "why", Label: locale.New("warehouse.why"), Value: locale.New(buy.why, own.show(buy.needed))})
	}
	rows = append(rows, price)
	if buy.discount != 0 {
		rows = append(rows, unit{name: "%"}.row("discount", "warehouse.discount", buy.discount, price.From...))
	}
	sum := amount("total", "warehouse.total_untaxed", locale.RoundAmount(buy.quantity*buy.price*(1-buy.discount/100), currency))
	if sum.Role = Total; r.hasTaxInPrice(buy) {
		sum.Label = locale.New("warehouse.total_taxed")
	}
	warehouse := linkRow("warehouse", "warehouse.warehouse", warehouseModel, buy.warehouse, Field{warehouseModel, "name"})
	return append(rows, warehouse, r.orderRow(buy), sum)
}

func (r *replenishment) orderRow(buy *purchase) Row {
	row := Row{Name: "order", Label: locale.New("warehouse.order"), From: fieldsOf(purchaseModel, "name")}
	switch {
	case buy.order != nil:
		row.Value, row.Record = locale.New("warehouse.joins", buy.order.name()), Ref{purchaseModel, buy.order.id()}
	case buy.with != nil:
		row.Value = locale.New("warehouse.joins_new", buy.with.product.name())
	case r.joins && !r.mayRead:
		row.Value = locale.New("warehouse.may_join")
	default:
		row.Value = locale.New("warehouse.new_order")
	}
	return row
}

// unforeseen is the prediction for products that get their vendors in an earlier step. The plan stops to show the price.
func (r *replenishment) unforeseen(products []Values) (p Prediction) {
	for _, product := range products {
		p.Entries = append(p.Entries, Entry{Name: product.name(), Rows: []Row{{
			Name: "price", Label: locale.New("warehouse.price"), Value: locale.New("warehouse.price_later"), Role: Remark,
		}}})
	}
	return p
}

func (r *replenishment) send(ctx context.Context, sender Sender, purchases []*purchase) (done Outcome, err error) {
	for i, buy := range purchases {
		order := r.launch
		if buy.direct {
			order = r.createOrder
		}
		if err = order(ctx, sender, buy); err != nil {
			done.Problem = locale.Join(" ", done.Problem, locale.New("warehouse.ordered_first", i, len(purchases)))
			return done, err
		}
		if err = r.readBack(ctx, sender, buy, &done); err != nil {
			done.Problem = locale.Join(" ", done.Problem, locale.New("warehouse.ordered_first", i+1, len(purchases)))
			return done, err
		}
	}
	return done, nil
}

// launch fills in the dialog "Replenish", which needs no right to make purchase orders.
func (r *replenishment) launch(ctx context.Context, sender Sender, buy *purchase) error {
	quantity := buy.unit.round(buy.quantity - buy.line.number("product_qty"))
	values := Values{
		ProductField: buy.product.id(), "product_tmpl_id": buy.product.ref("product_tmpl_id"),
		"quantity": quantity, "product_uom_id": buy.unit.id, "date_planned": r.arrival(buy).Format(time.DateTime),
		"warehouse_id": buy.warehouse.id(), "company_id": r.action.Company,
	}
	if route := buy.rule.ref("route_id"); sender.Has(ctx, replenishDialog, "route_id") {
		values["route_id"] = route
	} else { // up to Odoo 16
		values["route_ids"] = []any{setCommand([]int64{route})}
	}
	if r.takesVendor {
		values["supplier_id"] = buy.seller.id()
	}
	_, err := runDialog(ctx, sender, Call{Model: replenishDialog, Method: "launch_replenishment"}, values)
	return err
}

// createOrder fills in a request for quotation, as a buyer does.
func (r *replenishment) createOrder(ctx context.Context, sender Sender, buy *purchase) error {
	line := Values{
		ProductField: buy.product.id(), "product_qty": buy.quantity, PriceField: buy.price,
		"date_planned": r.arrival(buy).Format(time.DateTime),
	}
	if sender.Has(ctx, purchaseLineModel, "product_uom_id") {
		line["product_uom_id"] = buy.unit.id
	}
	if buy.discount != 0 {
		line["discount"] = buy.discount
	}
	values := maps.Clone(buy.terms)
	values["picking_type_id"], values["order_line"] = buy.rule.ref("picking_type_id"), []any{[]any{0, 0, line}}
	_, err := sender.Send(ctx, createRecord(purchaseModel, values, nil))
	return err
}

// readBack finds the order, which the dialog does not name, and says so if it is not what the page has shown.
func (r *replenishment) readBack(ctx context.Context, env Env, buy *purchase, done *Outcome) error {
	if !r.mayRead {
		return nil
	}
	where := domain.And{is(ProductField, buy.product.id()), is("partner_id", buy.seller.ref("partner_id")), is("state", "draft")}
	lines, err := env.Search(ctx, Search{Model: purchaseLineModel, Where: where, Order: "write_date desc, id desc", Limit: 1},
		"order_id", "product_qty", PriceField)
	if err != nil {
		return err
	}
	if len(lines) == 0 || withID(r.openLines, lines[0].id()) != nil && lines[0].id() != buy.line.id() {
		done.Problem = locale.New("warehouse.order_not_found")
		return nil
	}
	if order := lines[0].ref("order_id"); !slices.Contains(done.Made, order) {
		done.Made = append(done.Made, order)
	}
	if buy.unit.round(lines[0].number("product_qty")-buy.quantity) != 0 || math.Abs(lines[0].number(PriceField)-buy.price) > 0.005 {
		done.Problem = locale.New("warehouse.order_differs")
	}
	return nil
}
