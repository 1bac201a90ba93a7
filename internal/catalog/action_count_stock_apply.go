package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This file sets a count against the stock, and applies it.

// split returns the quants that are counted, and how much lies in other locations.
func (c *stockCount) split() (counted []Values, elsewhere float64) {
	for _, quant := range c.quants {
		switch {
		case quant.ref("lot_id") != c.lot.id:
		case quant.ref("location_id") != c.location.id():
			elsewhere += quant.number("quantity")
		case quant.number("quantity") != 0 || hasNoPackageOrOwner(quant):
			counted = append(counted, quant)
		}
	}
	return counted, c.unit.round(elsewhere)
}

func hasNoPackageOrOwner(quant Values) bool {
	return !quant.has("package_id") && !quant.has("owner_id")
}

func (c *stockCount) predict(a Action, unsettled bool) (p Prediction) {
	p.Increases = []Increase{} // no order is touched
	rows := []Row{
		linkRow("location", "warehouse.location", locationModel, c.location, Field{quantModel, "location_id"}),
	}
	if c.lot.name != "" {
		rows = append(rows, Row{
			Name: "lot", Label: locale.New("warehouse.lot"), Value: locale.Text(c.lot.name), Detail: c.lot.newLabel(),
			From: fieldsOf(quantModel, "lot_id"),
		})
	}
	counted := c.unit.row("counted", "warehouse.counted", c.quantity, Field{a.Model, "uom_id"})
	if unsettled {
		rows = append(rows, counted)
	} else {
		rows = append(rows, c.compare(&p, counted)...)
	}
	record := a.Records[0]
	p.Entries = []Entry{{Name: record.name(), Record: Ref{a.Model, record.id()}, Rows: rows}}
	return p
}

// compare sets the count against the stock, and returns the rows that show both.
func (c *stockCount) compare(p *Prediction, counted Row) []Row {
	quants, elsewhere := c.split()
	before := sumOf(quants, "quantity")
	difference := c.unit.round(c.quantity - before)
	c.checkStock(p, quants, difference, elsewhere)
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) {
		return c.send(ctx, sender, quants, difference)
	}

	if p.Basis = []any{before}; c.isHiddenFromPage {
		return []Row{counted}
	}
	change := c.unit.row("difference", "warehouse.difference", difference, quantOnHand)
	if difference > 0 {
		change.Value = locale.Join("", locale.Text("+"), change.Value)
	}
	rows := []Row{c.unit.row("on_hand", "warehouse.on_hand", c.unit.round(before), quantOnHand), counted, change}
	if elsewhere != 0 {
		others := c.unit.row("elsewhere", "warehouse.elsewhere", elsewhere, quantOnHand)
		others.Role = Remark
		rows = append(rows, others)
	}
	return rows
}

// checkStock refuses a count, or warns of it.
func (c *stockCount) checkStock(p *Prediction, quants []Values, difference, elsewhere float64) {
	if slices.ContainsFunc(quants, func(quant Values) bool { return quant.has("inventory_quantity_set") }) {
		p.Warnings = append(p.Warnings, locale.New("warehouse.replaces_count"))
	}
	switch reserved := c.unit.round(sumOf(quants, "reserved_quantity")); {
	case slices.ContainsFunc(quants, func(quant Values) bool { return !hasNoPackageOrOwner(quant) }):
		p.Refusal = locale.New("warehouse.count_packaged")
	case difference == 0 && c.isHidden:
		p.Warnings = []locale.Message{locale.New("warehouse.count_changes_nothing")}
	case difference == 0:
		p.Refusal = locale.New("warehouse.count_changes_nothing")
	case c.product.text("tracking") == "serial" && c.quantity > 0 && elsewhere > 0:
		p.Refusal = locale.New("warehouse.serial_in_stock", c.lot.name)
	case c.quantity < reserved:
		p.Warnings = append(p.Warnings, locale.New("warehouse.below_reserved", c.unit.show(reserved)))
		p.DrawsOn = fieldsOf(quantModel, "reserved_quantity")
	}
	if c.isHidden {
		p.DrawsOn = []Field{quantOnHand, productOnHand}
	}
}

func sumOf(records []Values, field string) (sum float64) {
	for _, record := range records {
		sum += record.number(field)
	}
	return sum
}

// send applies a count as the list "Update Quantity" does, which touches no other count that is waiting.
func (c *stockCount) send(ctx context.Context, sender Sender, quants []Values, difference float64) (Outcome, error) {
	var partly Outcome
	if difference == 0 {
		return partly, nil
	}
	if c.lot.name != "" && c.lot.id == 0 {
		if err := c.createLot(ctx, sender); err != nil {
			return Outcome{}, err
		}
		partly.Problem = locale.New("warehouse.lot_left")
	}
	// Odoo may hold the stock in several quants until it next merges them. The first takes the difference.
	quantity := c.quantity
	if len(quants) > 1 {
		quantity = c.unit.round(quants[0].number("quantity") + difference)
	}
	values := Values{"product_id": c.product.id(), "location_id": c.location.id(), "lot_id": c.lot.link()}
	inventoryMode := Values{"inventory_mode": true}
	field := "inventory_quantity" // up to Odoo 14, which has no counts that wait
	if sender.Has(ctx, quantModel, "inventory_quantity_set") {
		field = "inventory_quantity_auto_apply"
	}
	values[field] = quantity
	call := createCall(quantModel, inventoryMode, values) // Odoo takes the quant that it has
	if len(quants) > 1 {
		call = writeCall(quantModel, quants[0].id(), inventoryMode, Values{field: quantity})
	}
	if _, err := sender.Send(ctx, call); err != nil {
		return partly, err
	}
	onHand := c.unit.row("on_hand", "warehouse.now_on_hand", c.quantity)
	if !c.isHiddenFromPage {
		onHand.Old = locale.Number(c.unit.round(c.quantity-difference), 0)
	}
	name := locale.Join(", ", c.product.name(), c.location.name(), locale.Text(c.lot.name))
	return Outcome{Entries: []Entry{{Name: name, Record: Ref{variantModel, c.product.id()}, Rows: []Row{onHand}}}}, nil
}

func (c *stockCount) createLot(ctx context.Context, sender Sender) error {
	values := Values{"name": c.lot.name, "product_id": c.product.id(), "company_id": c.company}
	answer, err := sender.Send(ctx, createCall(lotModel(ctx, sender), nil, values))
	for _, id := range idsIn(answer) {
		c.lot.id = id
	}
	return err
}
