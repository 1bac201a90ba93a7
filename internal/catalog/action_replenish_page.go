package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This file shows what a replenishment orders.

// priceSources are the fields that an order's price gives away.
var priceSources = fieldsOf(sellerModel, "price discount min_qty")

func (r *replenishment) show(purchases []*purchase) (p Prediction) {
	p.Made = r.newOrders(purchases)
	for _, buy := range purchases {
		entry := Entry{Name: buy.product.name(), Record: Ref{variantModel, buy.product.id()}, Rows: r.rows(buy)}
		if len(purchases) > 1 {
			entry.Rows = append(productRow(buy.product, Field{variantModel, "name"}), entry.Rows...)
		}
		p.Entries = append(p.Entries, entry)
		p.Basis = append(p.Basis, buy.price, buy.discount)
		if buy.price == 0 {
			p.Warnings = append(p.Warnings, locale.New("warehouse.no_price", buy.product.name()))
		}
		if buy.price == 0 || p.Made != nil {
			p.DrawsOn = slices.Concat(p.DrawsOn, buy.sources(), priceSources)
		}
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return r.send(ctx, sender, purchases) }
	return p
}

// newOrders are the orders for Odoo to compute, with their taxes, if all are new. It does that only for a buyer.
func (r *replenishment) newOrders(purchases []*purchase) (orders []Record) {
	if !r.mayCreate || r.hidesPrices || slices.ContainsFunc(purchases, func(buy *purchase) bool {
		_, joinsPlanned := r.mayJoinPlanned(buy)
		return buy.order != nil || joinsPlanned
	}) {
		return nil
	}
	link := func(record Values) []any { return []any{record["id"], record["display_name"]} }
	at := map[*purchase]int{}
	for _, buy := range purchases {
		if at[buy] = at[buy.with]; buy.with == nil {
			at[buy] = len(orders)
			orders = append(orders, Record{Values: Values{
				"partner_id": buy.seller["partner_id"], CurrencyField: link(buy.currency),
				"company_id": link(r.company),
				"state":      "draft",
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

var vendorSources = fieldsOf(sellerModel, "partner_id name")

// sources are the fields that the quantity gives away.
func (buy *purchase) sources() []Field {
	sources := slices.Clone(vendorSources)
	if buy.why != "" {
		sources = append(sources, Field{variantModel, "virtual_available"})
	}
	if buy.why == "warehouse.by_rule" {
		sources = append(sources, Field{reorderingModel, "qty_to_order"})
	}
	if buy.order != nil {
		sources = append(sources, Field{purchaseLineModel, "product_qty"})
	}
	return sources
}

func (r *replenishment) rows(buy *purchase) []Row {
	quantity := buy.unit.row("quantity", "warehouse.quantity", buy.quantity, buy.sources()...)
	if buy.line != nil {
		quantity.Old = locale.Number(buy.line.number("product_qty"), 0)
	}
	rows := []Row{
		linkRow("vendor", "warehouse.vendor", contactModel, vendorOf(buy.seller), vendorSources...), r.orderRow(buy),
		linkRow("warehouse", "warehouse.warehouse", warehouseModel, buy.warehouse, Field{warehouseModel, "name"}),
	}
	if buy.why != "" {
		why := locale.New(buy.why, r.units[buy.product.ref("uom_id")].show(buy.needed))
		rows = append(rows, Row{Name: "why", Label: locale.New("warehouse.why"), Value: why})
	}
	if rows = append(rows, quantity); r.hidesPrices {
		return rows
	}
	return append(rows, r.priceRows(buy)...)
}

func (r *replenishment) priceRows(buy *purchase) []Row {
	currency, from := buy.currency.text("display_name"), append(buy.sources(), priceSources...)
	price := Row{
		Name: "price", Label: locale.New("warehouse.price"), Value: locale.Amount(buy.price, currency), From: from,
	}
	if buy.line != nil {
		price.Old = locale.Amount(buy.line.number(PriceField), currency)
		from = append(from, fieldsOf(purchaseLineModel, "price_unit discount")...)
		price.From = from
	}
	rows := []Row{price}
	if buy.discount != 0 {
		rows = append(rows, unit{name: "%"}.row("discount", "warehouse.discount", buy.discount, from...))
	}
	amount := locale.RoundAmount(buy.quantity*buy.price*(1-buy.discount/100), currency)
	sum := totalRow("total", locale.New("warehouse.total_untaxed"), locale.Amount(amount, currency))
	if sum.From = from; r.hasTaxInPrice(buy) {
		sum.Label = locale.New("warehouse.total_taxed")
	}
	return append(rows, sum)
}

func (r *replenishment) orderRow(buy *purchase) Row {
	row := Row{Name: "order", Label: locale.New("warehouse.order"), From: fieldsOf(purchaseModel, "name")}
	switch mayJoin, _ := r.mayJoinPlanned(buy); {
	case mayJoin:
		row.Value, row.Role = locale.New("warehouse.may_join_planned"), Remark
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

// unknownPrediction is for products whose vendor or shortage comes of an earlier step.
// The plan then stops to show the total.
func (r *replenishment) unknownPrediction(products []Values) (p Prediction) {
	for _, product := range products {
		p.Entries = append(p.Entries, Entry{Name: product.name(), Rows: []Row{{
			Name: "price", Label: locale.New("warehouse.price"), Value: locale.New("warehouse.price_later"),
			Role: Remark,
		}}})
	}
	return p
}
