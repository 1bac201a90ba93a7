package catalog

import (
	"context"

	"odoo-mcpd/internal/kit/locale"
)

// send applies a count as the list "Update Quantity" does, which touches no other count that is waiting.
func (c *stockCount) send(ctx context.Context, sender Sender, quants []Values, difference float64) (Outcome, error) {
	var partly Outcome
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
	call := createRecord(quantModel, values, inventoryMode) // Odoo takes the quant that it has
	if len(quants) > 1 {
		call = writeRecord(quantModel, quants[0].id(), Values{field: quantity}, inventoryMode)
	}
	if _, err := sender.Send(ctx, call); err != nil {
		return partly, err
	}
	return Outcome{}, nil
}

func (c *stockCount) createLot(ctx context.Context, sender Sender) error {
	values := Values{"name": c.lot.name, "product_id": c.product.id(), "company_id": c.company}
	answer, err := sender.Send(ctx, createRecord(lotModel(ctx, sender), values, nil))
	for _, id := range idsIn(answer) {
		c.lot.id = id
	}
	return err
}
