package catalog

import (
	"cmp"
	"math"
	"slices"
)

// This file decides which goods each move takes. It does no I/O, and counts in the product's own unit.

// goods are all that a transfer has of one product.
type goods struct {
	product Values
	// own is the product's unit, and unit is the one that its moves are in. If they differ among them, it is own.
	own, unit unit
	moves     []*stockMove
}

type stockMove struct {
	Values
	index  int // among the transfer's lines
	unit   unit
	demand float64
	// supplies are what it can take, by their kind.
	supplies [supplyKinds][]*supply
	portions []portion
}

// supplyKind says where goods come from. A move exhausts one kind before it turns to the next.
type supplyKind int

const (
	onLine            supplyKind = iota // they are reserved for the move, or entered on it
	free                                // nobody has reserved them, or they come from outside
	reservedElsewhere                   // they are reserved for something else
	outOfStock                          // they are not there, so that the stock turns negative
	supplyKinds
)

// supply is a line of a move, or a quant. With no Values it is the move's source location, and has any lot.
type supply struct {
	Values
	kind supplyKind
	lot  lot
	left float64
	// done is how much of a line the plain button would move, and marked is true if a person has said so.
	done   float64
	marked bool
}

// portion is a quantity of one lot, or of none. A request for it has no supply yet.
type portion struct {
	from     *supply
	lot      lot
	quantity float64
}

// gather groups the moves of all transfers by product, and gives them their supplies, with nothing taken.
func (v *validation) gather() {
	stock := map[int64][]*supply{}
	for _, quant := range v.quants {
		id, available := quant.ref(ProductField), max(quant.number("available_quantity"), 0)
		reserved := quant.number("quantity") - available
		stock[id] = append(stock[id], &supply{Values: quant, kind: free, lot: lotOf(quant), left: available},
			&supply{Values: quant, kind: reservedElsewhere, lot: lotOf(quant), left: reserved})
	}
	for _, t := range v.transfers {
		t.goods = nil
		for index, values := range t.Lines {
			product := values.linked(ProductField)
			if product.id() == 0 || product.text("type") == "service" || product.text("type") == "combo" {
				continue // such a line of an order has no move
			}
			own := v.units[product.ref("uom_id")]
			m := &stockMove{Values: values, index: index, unit: cmp.Or(v.units[values.ref("product_uom")], own)}
			m.demand = m.unit.as(own, values.number("product_uom_qty"))
			v.supply(t, m, own, stock[product.id()])
			g := t.goodsOf(product.id())
			if g == nil {
				g = &goods{product: product, own: own, unit: m.unit}
				t.goods = append(t.goods, g)
			}
			if g.moves = append(g.moves, m); g.unit != m.unit {
				g.unit = own
			}
		}
	}
}

func (t *transfer) goodsOf(product int64) *goods {
	if at := slices.IndexFunc(t.goods, func(g *goods) bool { return g.product.id() == product }); at >= 0 {
		return t.goods[at]
	}
	return nil
}

// supply finds what a move can take.
func (v *validation) supply(t *transfer, m *stockMove, own unit, stock []*supply) {
	anyPicked := slices.ContainsFunc(t.Lines, func(move Values) bool { return move.has("picked") })
	for _, line := range linkedTo(t.moveLines, "move_id", m.id()) {
		s := lineSupply(line, anyPicked, v.action.Major)
		unit := v.units[line.ref("product_uom_id")]
		s.left, s.done = unit.as(own, s.left), unit.as(own, s.done)
		m.supplies[onLine] = append(m.supplies[onLine], s)
		for _, quant := range stock {
			if quant.kind == reservedElsewhere && isSamePlace(quant.Values, line) {
				quant.left -= s.left
			}
		}
	}
	if drawsOnStock(m.Values) {
		stock = slices.DeleteFunc(slices.Clone(stock), func(s *supply) bool {
			return !isWithin(s.linked("location_id"), m.ref("location_id")) ||
				s.ref("location_id") == m.ref("location_dest_id") && m.ref("location_id") != m.ref("location_dest_id")
		})
		v.strategies.sort(m.Values, stock)
		for _, s := range stock {
			m.supplies[s.kind] = append(m.supplies[s.kind], s)
		}
	}
	kind := outOfStock
	if !drawsOnStock(m.Values) || v.assumesStock {
		kind = free
	}
	m.supplies[kind] = append(m.supplies[kind], &supply{kind: kind, left: math.Inf(1)})
}

// lineSupply reads a move's line, in its own unit.
func lineSupply(line Values, anyPicked bool, major int) *supply {
	s := &supply{Values: line, kind: onLine, lot: lotOf(line)}
	if major < 17 {
		s.done = line.number("qty_done")
		s.left, s.marked = max(s.done, line.number("reserved_uom_qty"), line.number("product_uom_qty")), s.done > 0
		return s
	}
	s.left = line.number("quantity")
	if s.marked = line.has("picked") && s.left > 0; s.marked || !anyPicked {
		s.done = s.left
	}
	return s
}

var placeFields = list("location_id lot_id package_id owner_id")

func isSamePlace(a, b Values) bool {
	return !slices.ContainsFunc(placeFields, func(field string) bool { return a.ref(field) != b.ref(field) })
}

// takeAvailable takes what a person has marked as done. If there is none, it takes what is reserved, and what
// "Check Availability" would add to that.
func (v *validation) takeAvailable(t *transfer) {
	moves := t.stockMoves()
	marked := slices.ContainsFunc(moves, func(m *stockMove) bool {
		return slices.ContainsFunc(m.supplies[onLine], func(s *supply) bool { return s.marked })
	})
	for _, m := range moves {
		for _, s := range m.supplies[onLine] {
			if !marked {
				m.take(s, s.lot, s.left)
			} else if s.marked {
				m.take(s, s.lot, s.done)
			}
		}
		// From Odoo 17, a receipt that has less than its demand is one that a person has lowered.
		isLowered := v.action.Major >= 17 && !drawsOnStock(m.Values) && m.text("state") == "partially_available"
		waits := m.has("move_orig_ids") || m.text("procure_method") == "make_to_order"
		if !marked && !isLowered && (!waits || v.assumesStock) {
			m.draw(free, &portion{quantity: m.room()}, false)
		}
	}
}

// take has the moves take some quantities. The last move takes what goes beyond the demand.
func (g *goods) take(requests []portion) {
	requests = slices.Clone(requests)
	slices.SortStableFunc(requests, func(a, b portion) int { // one that takes any lot must not take another's
		return min(len(b.lot.name), 1) - min(len(a.lot.name), 1)
	})
	for kind := range supplyKinds {
		for i := range requests {
			for at, m := range g.moves {
				m.draw(kind, &requests[i], kind != onLine && at < len(g.moves)-1)
			}
		}
	}
}

// draw takes as much of a request as the supplies of one kind have.
func (m *stockMove) draw(kind supplyKind, request *portion, withinDemand bool) {
	for _, s := range m.supplies[kind] {
		quantity, lot := min(request.quantity, s.left), s.lot
		if withinDemand {
			quantity = min(quantity, m.room())
		}
		if s.Values == nil {
			lot = request.lot
		}
		if request.lot.name == "" || lot.is(request.lot) {
			request.quantity -= m.take(s, lot, quantity)
		}
	}
}

func (m *stockMove) take(s *supply, lot lot, quantity float64) (taken float64) {
	if quantity < negligible {
		return 0
	}
	s.left -= quantity
	m.portions = append(m.portions, portion{s, lot, quantity})
	return quantity
}

func (m *stockMove) room() float64 { return max(m.demand-total(m.portions), 0) }

func total(portions []portion, kinds ...supplyKind) (sum float64) {
	for _, p := range portions {
		if kinds == nil || slices.Contains(kinds, p.from.kind) {
			sum += p.quantity
		}
	}
	return sum
}

func (g *goods) portions() (portions []portion) {
	for _, m := range g.moves {
		portions = append(portions, m.portions...)
	}
	return portions
}

// byLot adds up the portions of each lot.
func (g *goods) byLot() (sums []portion) {
	for _, p := range g.portions() {
		if at := slices.IndexFunc(sums, func(sum portion) bool { return sum.lot.is(p.lot) }); at >= 0 {
			sums[at].quantity += p.quantity
		} else {
			sums = append(sums, portion{lot: p.lot, quantity: p.quantity})
		}
	}
	return sums
}

// shown turns a quantity into the unit of the moves.
func (g *goods) shown(quantity float64) float64 { return g.unit.round(g.own.as(g.unit, quantity)) }

// balance returns, as they are shown, the demand, what moves, what is left of the demand, and what goes beyond it.
func (g *goods) balance() (ordered, moved, rest, excess float64) {
	for _, m := range g.moves {
		taken := total(m.portions)
		ordered, moved, rest, excess = ordered+m.demand, moved+taken, rest+m.room(), excess+max(taken-m.demand, 0)
	}
	return g.shown(ordered), g.shown(moved), g.shown(rest), g.shown(excess)
}

func (t *transfer) stockMoves() (moves []*stockMove) {
	for _, g := range t.goods {
		moves = append(moves, g.moves...)
	}
	return moves
}

func (t *transfer) isShort() bool {
	return slices.ContainsFunc(t.goods, func(g *goods) bool {
		_, _, rest, _ := g.balance()
		return rest > 0
	})
}

// movement has a quantity for each of the transfer's lines, in that line's unit.
func (t *transfer) movement() movement {
	moved := movement{moves: t.Lines, quantities: make([]float64, len(t.Lines))}
	for _, g := range t.goods {
		for _, m := range g.moves {
			moved.quantities[m.index] = m.unit.round(g.own.as(m.unit, total(m.portions)))
		}
	}
	return moved
}

// drawn is how much all transfers take from some kinds of supply.
func (v *validation) drawn(kinds ...supplyKind) (sum float64) {
	for _, t := range v.transfers {
		for _, g := range t.goods {
			sum += total(g.portions(), kinds...)
		}
	}
	return sum
}
