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

// This file orders what a replenishment has shown.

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
	_, err := sender.Send(ctx, createCall(purchaseModel, nil, values))
	return err
}

// readBack finds the order, which the dialog does not name, and says so if it is not what the page has shown.
func (r *replenishment) readBack(ctx context.Context, env Env, buy *purchase, done *Outcome) error {
	if !r.mayRead {
		return nil
	}
	where := domain.And{
		fieldIs(ProductField, buy.product.id()), fieldIs("partner_id", buy.seller.ref("partner_id")),
		fieldIs("state", "draft"), fieldIs("company_id", r.action.Company),
	}
	latest := Search{Model: purchaseLineModel, Where: where, Order: "write_date desc, id desc", Limit: 1}
	lines, err := env.Search(ctx, latest, "order_id", "product_qty", PriceField, DiscountField)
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
	if buy.order != nil {
		done.Reused = append(done.Reused, buy.order.id())
	}
	differs := func(field string, shown float64) bool { return math.Abs(lines[0].number(field)-shown) > 0.005 }
	if differs("product_qty", buy.quantity) || differs(PriceField, buy.price) || differs(DiscountField, buy.discount) {
		done.Problem = locale.New("warehouse.order_differs")
	}
	return nil
}
