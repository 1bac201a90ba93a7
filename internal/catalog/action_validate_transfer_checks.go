package catalog

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// This file turns what the caller asks for into portions, and refuses those that Odoo would.

// allocate has the moves take their goods. The prediction that it returns is empty unless it is a refusal.
func (v *validation) allocate() Prediction {
	v.gather()
	for _, t := range v.transfers {
		requests, p := v.requests(t)
		if !p.Refusal.IsZero() {
			return p
		} else if requests == nil {
			v.takeAvailable(t)
		}
		for _, g := range t.goods {
			g.take(requests[g])
			if p := v.checkLots(t, g); !p.Refusal.IsZero() {
				return p
			}
		}
		switch {
		case slices.ContainsFunc(t.stockMoves(), func(m *stockMove) bool { return m.portions != nil }):
		case requests != nil || t.goods == nil:
			return Prediction{Refusal: locale.New("warehouse.nothing_moves", t.title())}
		default:
			return Prediction{Refusal: locale.New("warehouse.nothing_available", t.title())}
		}
	}
	return Prediction{}
}

// requests reads the quantities that the caller has given.
func (v *validation) requests(t *transfer) (requests map[*goods][]portion, p Prediction) {
	for _, line := range v.action.Form.lines("quantities") {
		g, quantity := t.goodsOf(line.ref(ProductField)), line.number("quantity")
		switch {
		case g == nil:
			var products []Values
			for _, g := range t.goods {
				products = append(products, g.product)
			}
			why := locale.New("warehouse.not_on_transfer", line.linked(ProductField).name(), t.title(),
				choices(products))
			return nil, Prediction{Refusal: why, DrawsOn: fieldsOf("stock.move", ProductField)}
		case quantity < 0:
			return nil, refusal("warehouse.negative_quantity")
		case !g.unit.fits(quantity):
			why := locale.New("warehouse.too_precise", g.product.name(), g.unit.show(g.unit.rounding))
			return nil, Prediction{Refusal: why}
		}
		request := portion{quantity: g.unit.as(g.own, quantity)}
		if name := strings.TrimSpace(line.text("lot")); name != "" {
			if request.lot, p = v.namedLot(t, g, name); !p.Refusal.IsZero() {
				return nil, p
			}
		}
		if requests == nil {
			requests = map[*goods][]portion{}
		}
		requests[g] = append(requests[g], request)
	}
	return requests, p
}

// namedLot finds a lot. Only goods that come from outside can be given a new one.
func (v *validation) namedLot(t *transfer, g *goods, name string) (found lot, p Prediction) {
	mayBeNew := !drawsOnStock(g.moves[0].Values) && t.holds("picking_type_id.use_create_lots", true)
	found = findLot(v.lots, g.product.id(), name, !mayBeNew)
	switch {
	case g.product.has("tracking") && !isTracked(g.product.text("tracking")):
		p.Refusal = locale.New("warehouse.has_no_lots", g.product.name())
	case found.id == 0 && !mayBeNew && !v.assumesStock:
		p.Refusal = locale.New("warehouse.no_such_lot", g.product.name(), name)
		var inStock []locale.Message
		for _, lot := range linkedRecords(linkedTo(v.quants, ProductField, g.product.id()), "lot_id") {
			inStock = append(inStock, lot.name())
		}
		if inStock != nil {
			p.Refusal = locale.Join(" ", p.Refusal, locale.New("warehouse.lots_in_stock", firstFew(inStock)))
			p.DrawsOn = fieldsOf(quantModel, "lot_id")
		}
	}
	return found, p
}

// checkLots refuses tracked goods without a lot, and a serial number that would not be unique.
func (v *validation) checkLots(t *transfer, g *goods) (p Prediction) {
	tracking, fromStock := g.product.text("tracking"), drawsOnStock(g.moves[0].Values)
	if v.hidesStock && isTracked(tracking) && v.action.Form["quantities"] != nil &&
		slices.ContainsFunc(g.moves, (*stockMove).drawsOnQuants) {
		return Prediction{Refusal: locale.New("warehouse.beyond_reserved", g.product.name())}
	}
	for _, sum := range g.byLot() {
		isMissing := slices.ContainsFunc(g.portions(), func(p portion) bool {
			return p.lot.is(sum.lot) && p.from.kind == outOfStock
		})
		switch {
		case !isTracked(tracking):
		case sum.lot.name == "" && (!usesLots(t.Record) || fromStock && v.assumesStock):
		case sum.lot.name == "" && isMissing:
			p.Refusal, p.DrawsOn = locale.New("warehouse.lots_run_out", g.product.name()), []Field{quantOnHand}
		case sum.lot.name == "":
			p.Refusal = locale.New("warehouse.needs_lots", g.product.name())
		case tracking != "serial":
		case g.own.round(sum.quantity) != 1:
			p.Refusal = locale.New("warehouse.serial_is_one", sum.lot.name)
		case isMissing:
			p.Refusal, p.DrawsOn = locale.New("warehouse.serial_not_here", sum.lot.name), []Field{quantOnHand}
		case !fromStock && withID(v.lots, sum.lot.id).number("product_qty") > 0:
			p.Refusal, p.DrawsOn = locale.New("warehouse.serial_in_stock", sum.lot.name), []Field{quantOnHand}
		}
		if !p.Refusal.IsZero() {
			return p
		}
	}
	return p
}
