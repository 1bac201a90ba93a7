package catalog

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This file says what a validation will do.

func (t *transfer) title() locale.Message {
	switch {
	case t.has("display_name") && t.id() > 0:
		return t.name()
	case t.text("picking_type_code") == "incoming":
		return locale.New("warehouse.new_receipt")
	case t.text("picking_type_code") == "outgoing":
		return locale.New("warehouse.new_delivery")
	}
	return locale.New("warehouse.new_transfer")
}

// unknownPrediction is for the backorder of an earlier step, of which a plan knows only what is asked for.
func (v *validation) unknownPrediction() Prediction {
	asked := locale.New("warehouse.all_available")
	if lines := v.action.Form.lines("quantities"); lines != nil {
		var quantities []locale.Message
		for _, line := range lines {
			name := locale.Join(" ", line.linked(ProductField).name(), locale.Text(line.text("lot")))
			quantities = append(quantities, locale.New("warehouse.so_many", name,
				locale.Number(line.number("quantity"), 0)))
		}
		asked = locale.Join(", ", quantities...)
	}
	row := Row{Name: "asked", Label: locale.New("warehouse.moves"), Value: asked, Role: Remark}
	return Prediction{Entries: []Entry{{Name: locale.New("warehouse.new_transfer"), Rows: []Row{row}}}}
}

// show adds a transfer's entry and its warnings.
func (v *validation) show(p *Prediction, t *transfer, keepsRest bool) {
	products := Row{Name: "products", Label: locale.New("warehouse.products")}
	for _, g := range t.goods {
		products.Lines = append(products.Lines, Entry{
			Name: g.product.name(), Record: Ref{variantModel, g.product.id()},
			Rows: append(productRow(g.product, Field{"stock.move", ProductField}), t.columns(g, keepsRest)...),
		})
		v.warn(p, g)
	}
	switch {
	case !t.isShort():
	case keepsRest:
		p.Warnings = append(p.Warnings, locale.New("warehouse.rest_stays_open"))
	default:
		p.Warnings = append(p.Warnings, locale.New("warehouse.rest_cancelled"))
	}
	p.Entries = append(p.Entries, Entry{
		Name: t.title(), Record: Ref{transferModel, t.id()},
		Rows: slices.Concat(t.facts(), []Row{products}, v.notices(p, t)),
	})
}

// facts say where the goods go. Of a transfer that is only expected, that may turn out otherwise.
func (t *transfer) facts() (rows []Row) {
	add := func(name string, label locale.Code, field, model string) {
		if t.has(field) && t.id() != 0 {
			rows = append(rows, linkRow(name, label, model, t.linked(field), Field{transferModel, field}))
		}
	}
	add("contact", "warehouse.contact", "partner_id", contactModel)
	add("from", "warehouse.from", "location_id", locationModel)
	add("to", "warehouse.to", "location_dest_id", locationModel)
	return rows
}

func (t *transfer) columns(g *goods, keepsRest bool) []Row {
	ordered, moved, rest, _ := g.balance()
	from := fieldsOf("stock.move", "product_uom_qty quantity quantity_done reserved_availability")
	if slices.ContainsFunc(g.moves, (*stockMove).drawsOnQuants) {
		from = append(from, quantOnHand)
	}
	rows := []Row{
		g.unit.row("ordered", "warehouse.ordered", ordered, from[0]),
		g.unit.row("moves", "warehouse.moves", moved, from...),
	}
	if lots := g.lots(); !lots.IsZero() {
		rows = append(rows, Row{
			Name: "lots", Label: locale.New("warehouse.lots"), Value: lots,
			From: append(fieldsOf("stock.move.line", "lot_id lot_name"), from...),
		})
	}
	switch {
	case !t.isShort():
		return rows
	case keepsRest:
		return append(rows, g.unit.row("backorder", "warehouse.stays_open", rest, from...))
	}
	return append(rows, g.unit.row("cancelled", "warehouse.cancelled", rest, from...))
}

// drawsOnQuants reports whether a move takes stock that is not reserved for it.
func (m *stockMove) drawsOnQuants() bool {
	return drawsOnStock(m.Values) && total(m.portions, free, reservedElsewhere, outOfStock) > 0
}

// lots names those that move, or nothing unless all are known.
func (g *goods) lots() locale.Message {
	var lots []locale.Message
	for _, sum := range g.byLot() {
		name := locale.Text(sum.lot.name)
		if sum.lot.name == "" {
			return locale.Message{}
		} else if !drawsOnStock(g.moves[0].Values) && !slices.ContainsFunc(g.portions(), sum.isEntered) {
			name = locale.Join(" ", name, sum.lot.newLabel())
		}
		if g.product.text("tracking") != "serial" {
			name = locale.New("warehouse.so_many", name, locale.Number(g.shown(sum.quantity), 0))
		}
		lots = append(lots, name)
	}
	return locale.Join(", ", lots...)
}

// isEntered reports whether another portion has this one's lot from a line, which holds a name even if the lot exists.
func (p portion) isEntered(other portion) bool {
	return other.lot.is(p.lot) && other.from.kind == onLine
}

func (v *validation) warn(p *Prediction, g *goods) {
	name, portions := g.product.name(), g.portions()
	if v.hidesStock && slices.ContainsFunc(g.moves, (*stockMove).drawsOnQuants) { // whether or not there is enough
		p.DrawsOn = append(p.DrawsOn, quantOnHand, productOnHand)
	}
	if _, _, _, excess := g.balance(); excess > 0 {
		p.Warnings = append(p.Warnings, locale.New("warehouse.more_than_ordered", name, g.unit.show(excess)))
		p.DrawsOn = append(p.DrawsOn, fieldsOf("stock.move", "product_id product_uom_qty")...)
	}
	if taken := g.shown(total(portions, reservedElsewhere)); taken > 0 {
		p.Warnings = append(p.Warnings, locale.New("warehouse.takes_reserved", name, g.unit.show(taken)))
		p.DrawsOn = append(p.DrawsOn, quantOnHand)
	}
	if missing := g.shown(total(portions, outOfStock)); missing > 0 {
		p.Warnings = append(p.Warnings, locale.New("warehouse.more_than_stock", name, g.unit.show(missing)))
		p.DrawsOn = append(p.DrawsOn, quantOnHand)
	}
	for _, expired := range v.expiredOf(g) {
		p.Warnings = append(p.Warnings, locale.New("warehouse.expired", expired.name, name))
		p.DrawsOn = append(p.DrawsOn, fieldsOf("stock.move.line", "lot_id expiration_date")...)
	}
}

func (v *validation) expiredOf(g *goods) (lots []lot) {
	for _, sum := range g.byLot() {
		if withID(v.expired, sum.lot.id) != nil {
			lots = append(lots, sum.lot)
		}
	}
	return lots
}

// skipsTexts reports whether Odoo would ask about text messages. Either answer would hold for the whole company from
// then on, so none is given, and none is sent.
func (v *validation) skipsTexts() bool {
	return slices.ContainsFunc(v.transfers, func(t *transfer) bool { return asksAboutTexts(t.Record) })
}

// notices say who is told of a delivery.
func (v *validation) notices(p *Prediction, t *transfer) (rows []Row) {
	customer := t.linked("partner_id")
	at := func(address string) locale.Message {
		if p.Basis = append(p.Basis, address); v.hidesAddresses {
			return customer.name()
		}
		return locale.New("warehouse.with_address", customer.name(), address)
	}
	notice := func(name string, label locale.Code, to locale.Message, fields string) {
		rows = append(rows, Row{
			Name: name, Label: locale.New(label), Value: to, Role: Notice,
			From: append(fieldsOf(contactModel, fields), Field{transferModel, "partner_id"}),
		})
	}
	if isMailed(t.Record) && customer.has("email") {
		notice("mailed", "warehouse.mailed", at(customer.text("email")), "email")
	}
	if followers := t.followers(); isMailed(t.Record) && !followers.IsZero() {
		notice("followers", "warehouse.followers", followers, "name")
	}
	switch {
	case !isTexted(t.Record):
	case v.skipsTexts():
		rows = append(rows, Row{
			Name: "texted", Label: locale.New("warehouse.texted"), Value: locale.New("warehouse.no_texts"),
			Role: Remark,
		})
	default:
		number := cmp.Or(customer.text("mobile"), customer.text("phone"))
		notice("texted", "warehouse.texted", at(number), "phone mobile")
	}
	return rows
}

// followers names those who get the mail about a delivery besides its customer.
func (t *transfer) followers() locale.Message {
	var names []locale.Message
	for _, follower := range linkedRecords(t.following, "partner_id") {
		if follower.id() != t.ref("partner_id") {
			names = append(names, follower.name())
		}
	}
	return locale.Join(", ", names...)
}
