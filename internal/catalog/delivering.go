package catalog

import (
	"reflect"
)

// This file is what validating a transfer means to the orders that it fulfils, which can then be invoiced.

// fulfilment is how a stock move counts towards the line of an order.
type fulfilment struct {
	// link leads from the move to the line, which is a record of model, and direction is the transfer's.
	link, model, direction string
	// quantity is the line's field that grows. What is to be invoiced grows too if the product's policy is onDelivery.
	quantity, policy, onDelivery string
}

var (
	delivering = fulfilment{
		"sale_line_id", "sale.order.line", "outgoing", "qty_delivered", "product_id.invoice_policy", "delivery",
	}
	receiving = fulfilment{
		"purchase_line_id", "purchase.order.line", "incoming", "qty_received", "product_id.purchase_method", "receive",
	}
	fulfilments = []fulfilment{delivering, receiving}
)

var validationEffects = &Effects{
	LineReads: list(`product_id.invoice_policy product_id.purchase_method
		sale_line_id.product_id sale_line_id.product_uom_id sale_line_id.product_uom
		purchase_line_id.product_id purchase_line_id.product_uom_id purchase_line_id.product_uom`),
	Settled: list("sale.order purchase.order account.move"),
	Predict: func(a Action) (all []Increase, known bool) {
		for _, transfer := range a.Records {
			increases, known := movementOf(transfer, a.Major).increases(transfer)
			if !known {
				return nil, false
			}
			all = append(all, increases...)
		}
		return all, true
	},
}

// increases returns what the lines of orders gain by what a transfer moves.
func (m movement) increases(transfer Record) (increases []Increase, known bool) {
	for i, move := range m.moves {
		for _, f := range fulfilments {
			if !move.has(f.link) {
				continue
			} else if transfer.text("picking_type_code") != f.direction || !f.isPlain(move) {
				return nil, false
			}
			increases = append(increases, f.increase(move, m.quantities[i]))
		}
	}
	return increases, true
}

// isPlain reports whether a move is of its line's own product and unit, which a part of a kit is not.
func (f fulfilment) isPlain(move Values) bool {
	agrees := func(own, ofLine string) bool { return reflect.DeepEqual(move[f.link+"."+ofLine], []any{move[own]}) }
	return move.has(f.policy) && agrees(ProductField, ProductField) &&
		(agrees("product_uom", "product_uom_id") || agrees("product_uom", "product_uom"))
}

func (f fulfilment) increase(move Values, moved float64) Increase {
	line, _ := move.link(f.link)
	increase := Increase{Model: f.model, ID: int64(line), Fields: []string{f.quantity}, By: moved}
	if reflect.DeepEqual(move[f.policy], []any{f.onDelivery}) {
		increase.Fields = append(increase.Fields, "qty_to_invoice")
	}
	return increase
}
