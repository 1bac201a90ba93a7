package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file validates transfers as a person does: check availability, enter the quantities, validate.

func (v *validation) send(ctx context.Context, sender Sender) (Outcome, error) {
	var left locale.Message
	if ids := v.unreserved(); ids != nil {
		if _, err := sender.Send(ctx, Call{Model: transferModel, Method: "action_assign", IDs: ids}); err != nil {
			return Outcome{}, err
		}
		left = locale.New("warehouse.left_reserved")
		if same, err := v.reallocate(ctx, sender); err != nil || !same {
			return Outcome{Problem: left}, cmp.Or(err, error(fault.New(fault.Invalid, "warehouse.stock_moved")))
		}
	}
	for _, t := range v.transfers {
		if commands := v.commands(t); commands != nil {
			call := writeCall(transferModel, t.id(), nil, Values{"move_line_ids": commands})
			if _, err := sender.Send(ctx, call); err != nil {
				return Outcome{Problem: left}, err
			}
			left = locale.New("warehouse.left_entered")
		}
	}
	if err := v.validate(ctx, sender); err != nil {
		return Outcome{Problem: left}, err
	}
	return v.outcome(ctx, sender, left)
}

// unreserved returns the transfers that Odoo must first confirm or reserve for. Its own lines follow the putaway rules.
func (v *validation) unreserved() (ids []int64) {
	for _, t := range v.transfers {
		if slices.ContainsFunc(t.stockMoves(), func(m *stockMove) bool {
			state := m.text("state")
			return state == "draft" || state != "assigned" && drawsOnStock(m.Values) && total(m.portions, free) > 0
		}) {
			ids = append(ids, t.id())
		}
	}
	return ids
}

// reallocate takes the approved quantities and lots from the moves as they are now. It reports whether they are there.
func (v *validation) reallocate(ctx context.Context, env Env) (same bool, _ error) {
	approved, lacking := map[[2]int64][]portion{}, v.drawn(reservedElsewhere, outOfStock)
	all := v.drawn()
	for _, t := range v.transfers {
		for _, g := range t.goods {
			approved[[2]int64{t.id(), g.product.id()}] = g.byLot()
		}
	}
	if err := v.read(ctx, env); err != nil {
		return false, err
	}
	v.gather()
	for _, t := range v.transfers {
		for _, g := range t.goods {
			g.take(approved[[2]int64{t.id(), g.product.id()}])
		}
	}
	return v.drawn() > all-negligible && v.drawn(outOfStock) < lacking+negligible, nil
}

// commands enter the portions on a transfer's lines. There are none if the lines say as much already.
func (v *validation) commands(t *transfer) (commands []any) {
	var differs bool
	opened := t.openedPackages()
	for _, g := range t.goods {
		for _, m := range g.moves {
			for _, line := range m.supplies[onLine] {
				quantity := m.takenFrom(line)
				differs = differs || g.own.round(quantity-line.done) != 0
				unit := v.units[line.ref("product_uom_id")]
				commands = append(commands, v.lineCommand(m, line, unit.round(g.own.as(unit, quantity)), opened))
			}
			for _, p := range m.portions {
				if p.from.kind != onLine {
					differs, commands = true, append(commands, []any{0, 0, v.newLine(g, m, p)})
				}
			}
		}
	}
	if !differs {
		return nil
	}
	return commands
}

func (m *stockMove) takenFrom(line *supply) float64 {
	return total(slices.DeleteFunc(slices.Clone(m.portions), func(p portion) bool { return p.from != line }))
}

// openedPackages are those of which something stays behind, so that they cannot move as a whole.
func (t *transfer) openedPackages() (ids []int64) {
	for _, m := range t.stockMoves() {
		for _, line := range m.supplies[onLine] {
			if line.has("package_id") && line.left > negligible {
				ids = append(ids, line.ref("package_id"))
			}
		}
	}
	return ids
}

func (v *validation) lineCommand(m *stockMove, line *supply, quantity float64, opened []int64) []any {
	values := v.doneValues(quantity)
	switch {
	case quantity > 0 || v.action.Major < 17:
	case m.portions != nil:
		return []any{2, line.id(), 0}
	default:
		values = Values{"picked": false} // it stays reserved for the backorder
	}
	if id := line.ref("result_package_id"); id == line.ref("package_id") && slices.Contains(opened, id) {
		values["result_package_id"] = false
	}
	return []any{1, line.id(), values}
}

func (v *validation) doneValues(quantity float64) Values {
	if v.action.Major < 17 {
		return Values{"qty_done": quantity}
	}
	return Values{"quantity": quantity, "picked": true}
}

func (v *validation) newLine(g *goods, m *stockMove, p portion) Values {
	unit := m.unit
	if !unit.fits(g.own.as(unit, p.quantity)) || g.product.text("tracking") == "serial" {
		unit = g.own
	}
	values := v.doneValues(unit.round(g.own.as(unit, p.quantity)))
	values["move_id"], values[ProductField], values["product_uom_id"] = m.id(), g.product.id(), unit.id
	values["location_id"] = cmp.Or(p.from.ref("location_id"), m.ref("location_id"))
	values["location_dest_id"] = m.ref("location_dest_id")
	if lines := m.supplies[onLine]; lines != nil {
		values["location_dest_id"] = lines[0].ref("location_dest_id") // where Odoo puts the product away
	}
	for _, field := range list("package_id owner_id") {
		if p.from.has(field) {
			values[field] = p.from.ref(field)
		}
	}
	if values["lot_id"] = p.lot.link(); p.lot.id == 0 && p.lot.name != "" {
		values["lot_name"] = p.lot.name
	}
	return values
}

// validate presses Validate, with the answers that the page has shown.
// Only the dialog tells the people further down the chain that the rest is cancelled.
func (v *validation) validate(ctx context.Context, sender Sender) error {
	answers := Values{"skip_immediate": true, "skip_backorder": true, "skip_sms": v.skipsTexts()}
	var cancelled []any
	for _, t := range v.transfers {
		_, fixed := backorderSetting(t.Record)
		if keeps, _ := v.keepsRest(t); !keeps && !fixed && t.isShort() {
			cancelled = append(cancelled, []any{0, 0, Values{"picking_id": t.id(), "to_backorder": false}})
		}
		if slices.ContainsFunc(t.goods, func(g *goods) bool { return v.expiredOf(g) != nil }) {
			answers["skip_expired"] = true
		}
	}
	if cancelled == nil {
		_, err := sender.Send(ctx, Call{
			Model: transferModel, Method: "button_validate", IDs: v.ids(),
			Context: answers,
		})
		return err
	}
	answers["button_validate_picking_ids"] = v.ids()
	_, err := runDialog(ctx, sender, Call{Model: askBackorder.Dialog, Method: "process", Context: answers},
		Values{"backorder_confirmation_line_ids": cancelled})
	return err
}

// outcome finds the backorders, and makes sure that no further dialog has held the transfers up.
func (v *validation) outcome(ctx context.Context, env Env, left locale.Message) (done Outcome, _ error) {
	found, err := env.Search(ctx, Search{Model: transferModel, Order: "id", Where: domain.Or{
		fieldIn("id", v.ids()...), fieldIn("backorder_id", v.ids()...),
	}}, "state", "backorder_id")
	if err != nil {
		return Outcome{Problem: locale.New("warehouse.validated_unread")}, err
	}
	for _, t := range v.transfers {
		if isOpenTransfer(withID(found, t.id())) {
			return Outcome{Problem: left}, fault.New(fault.Invalid, "warehouse.held_up")
		} else if backorders := linkedTo(found, "backorder_id", t.id()); len(backorders) > 0 && t.isShort() {
			if keeps, _ := v.keepsRest(t); keeps {
				done.Made = append(done.Made, backorders[len(backorders)-1].id())
			}
		}
	}
	return done, nil
}
