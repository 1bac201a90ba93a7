package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file is validate_transfer on an order. A plan that confirms the order has no other name for its transfer.

var (
	deliverOrder = delivering.action("Deliver the goods", "warehouse.deliver", "deliver order, ship order")
	receiveOrder = receiving.action("Receive the goods", "warehouse.receive", "receive order, receive purchase")
)

func (f fulfilment) action(label string, title locale.Code, found string) *BusinessAction {
	return &BusinessAction{
		Method: "validate_transfer", Label: label, Phrases: phrases(found),
		Help:       "Validates the order's one open transfer, in full or in part, and settles the backorder.",
		Parameters: validationParameters, Requires: "picking_ids", Rights: validationRights, Summarizes: true,
		Fits: isConfirmed, Prepare: f.prepare,
		Button: Button{
			Title: title, Makes: transferModel, Effects: preparedEffects, Contained: true,
			Reads: list("picking_ids partner_shipping_id warehouse_id picking_type_id company_id"),
		},
	}
}

func isConfirmed(order Values) bool {
	return slices.Contains(list("sale purchase done"), order.text("state"))
}

func (f fulfilment) prepare(ctx context.Context, env Env, a Action) (Prediction, error) {
	var ids []int64
	for _, order := range a.Records {
		ids = append(ids, order.ids("picking_ids")...)
	}
	transfers, err := env.Search(ctx, Search{Model: transferModel, Order: "id", Where: domain.And{
		fieldIn("id", ids...), fieldNotIn("state", "cancel"),
	}}, "picking_type_code", "state")
	if err != nil {
		return Prediction{}, err
	}
	v := newValidation(a)
	for _, order := range a.Records {
		all := slices.DeleteFunc(slices.Clone(transfers), func(transfer Values) bool {
			return !slices.Contains(order.ids("picking_ids"), transfer.id())
		})
		own := slices.DeleteFunc(slices.Clone(all), func(transfer Values) bool { return !isOpenTransfer(transfer) })
		switch {
		case !isConfirmed(order.Values) && !a.Unsettled:
			return Prediction{Refusal: locale.New("warehouse.not_confirmed", order.name())}, nil
		case len(all) == 0 && a.Planned:
			expected, err := f.expectedTransfer(ctx, env, a, order)
			if err != nil {
				return Prediction{}, err
			}
			v.add(expected)
		case len(own) == 0:
			return Prediction{Refusal: locale.New("warehouse.no_open_transfer", order.name())}, nil
		case len(own) > 1 || own[0].text("picking_type_code") != f.direction:
			why := locale.New("warehouse.which_transfer", order.name(), choices(own))
			return Prediction{Refusal: why, DrawsOn: fieldsOf(transferModel, "name")}, nil
		case !slices.ContainsFunc(v.transfers, func(t *transfer) bool { return t.id() == own[0].id() }):
			v.add(Record{Values: own[0]})
		}
	}
	p, err := v.prepare(ctx, env)
	f.setLines(&p, v)
	return p, err
}

// expectedTransfer is the one that Odoo will make when an order is confirmed, in a warehouse of one step.
func (f fulfilment) expectedTransfer(ctx context.Context, env Env, a Action, order Record) (Record, error) {
	company := cmp.Or(order.ref("company_id"), a.Company)
	warehouses, err := readWarehouses(ctx, env, company)
	warehouse := withID(warehouses, order.ref("warehouse_id"))
	if warehouse == nil && len(warehouses) > 0 {
		warehouse = warehouses[0]
	}
	expected := Record{Values: Values{
		"state": "draft", "picking_type_code": f.direction, "company_id": []any{float64(company), ""},
		"partner_id": order.Values["partner_id"], "picking_type_id": warehouse["in_type_id"],
	}}
	switch {
	case order.has("picking_type_id"):
		expected.Values["picking_type_id"] = order.Values["picking_type_id"]
	case f == delivering:
		expected.Values["picking_type_id"] = warehouse["out_type_id"]
		expected.Values["location_id"] = warehouse["lot_stock_id"]
	}
	if order.has("partner_shipping_id") {
		expected.Values["partner_id"] = order.Values["partner_shipping_id"]
	}
	for _, line := range order.Lines {
		line = line.renamed(map[string]string{"product_qty": "product_uom_qty", "product_uom_id": "product_uom"})
		expected.Lines = append(expected.Lines, Values{
			ProductField: line[ProductField], "product_uom_qty": line["product_uom_qty"],
			"product_uom": line["product_uom"],
		})
	}
	return expected, err
}

// setLines tells a plan what the lines of the orders will have, where their transfers are only expected.
// Those lines may have no ids yet.
func (f fulfilment) setLines(p *Prediction, v *validation) {
	if !p.Refusal.IsZero() || len(v.transfers) != len(v.action.Records) {
		return
	}
	for i, order := range v.action.Records {
		sets := make([]Values, len(order.Lines))
		if t := v.transfers[i]; t.id() == 0 {
			moved := t.movement()
			for at, move := range t.Lines {
				sets[at] = Values{}
				for _, field := range f.increase(move, 0).Fields {
					sets[at][field] = order.Lines[at].number(field) + moved.quantities[at]
				}
			}
		}
		p.LineSets = append(p.LineSets, sets)
	}
}
