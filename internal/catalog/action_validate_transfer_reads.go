package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

// This file reads all that a validation rests on.

const transferModel = "stock.picking"

var (
	transferFields = list(`state picking_type_code picking_type_id company_id partner_id location_id location_dest_id`)
	transferPaths  = slices.Concat(validateButton.Reads, list("partner_id.email"))
	moveFields     = list(`picking_id state product_id product_uom product_uom_qty location_id location_dest_id picked
		procure_method move_orig_ids sale_line_id purchase_line_id`)
	movePaths = slices.Concat(validationEffects.LineReads, list(`location_id.usage location_id.parent_path
		product_id.type product_id.is_storable product_id.tracking product_id.uom_id product_id.categ_id`))
	moveLineFields = list(`move_id picking_id product_uom_id location_id location_dest_id lot_id lot_name package_id
		result_package_id owner_id quantity picked qty_done reserved_uom_qty product_uom_qty`)
)

func (v *validation) read(ctx context.Context, env Env) error {
	var calls parallel.Group
	calls.Go(func() (err error) {
		v.units, err = readUnits(ctx, env)
		return err
	})
	calls.Go(func() error {
		if err := v.readTransfers(ctx, env); err != nil {
			return err
		}
		return v.readLinked(ctx, env)
	})
	if err := calls.Wait(); err != nil {
		return err
	}
	return v.readStock(ctx, env)
}

func (v *validation) ids() (ids []int64) {
	for _, t := range v.transfers {
		if t.id() > 0 {
			ids = append(ids, t.id())
		}
	}
	return ids
}

func (v *validation) moves() (moves []Values) {
	for _, t := range v.transfers {
		moves = append(moves, t.Lines...)
	}
	return moves
}

func (v *validation) readTransfers(ctx context.Context, env Env) error {
	var headers, moves, lines []Values
	open := domain.And{fieldIn("picking_id", v.ids()...), fieldNotIn("state", "done", "cancel")}
	var calls parallel.Group
	calls.Go(func() (err error) {
		headers, err = env.Read(ctx, transferModel, v.ids(), transferFields...)
		return err
	})
	calls.Go(func() (err error) {
		moves, err = env.Search(ctx, Search{Model: "stock.move", Where: open, Order: "sequence, id"}, moveFields...)
		return err
	})
	calls.Go(func() (err error) {
		lines, err = env.Search(ctx, Search{Model: "stock.move.line", Where: open, Order: "id"}, moveLineFields...)
		return err
	})
	err := calls.Wait()
	for _, t := range v.transfers {
		if t.id() > 0 {
			t.Values, t.Lines, t.moveLines = withID(headers, t.id()), linkedTo(moves, "picking_id", t.id()), lines
			continue
		}
		planned, readErr := env.Read(ctx, transferModel, slices.DeleteFunc([]int64{t.id()}, isZero), transferFields...)
		for _, values := range planned {
			maps.Copy(t.Values, values)
		}
		for _, move := range t.Lines {
			move["location_id"], move["state"] = t.Values["location_id"], "draft"
		}
		err = cmp.Or(err, readErr)
	}
	return err
}

// readLinked gives the transfers and their moves the values at the end of their paths.
func (v *validation) readLinked(ctx context.Context, env Env) error {
	var headers []Values
	for _, t := range v.transfers {
		headers = append(headers, t.Values)
	}
	links := []pathLink{
		{headers, "picking_type_id", "stock.picking.type", transferPaths},
		{headers, "company_id", "res.company", transferPaths},
		{headers, "partner_id", contactModel, transferPaths},
		{v.moves(), ProductField, variantModel, movePaths},
		{v.moves(), "location_id", locationModel, movePaths},
	}
	for _, f := range fulfilments {
		if v.action.HasLater {
			links = append(links, pathLink{v.moves(), f.link, f.model, movePaths})
		}
	}
	return readPaths(ctx, env, links...)
}

// readStock reads the quants that the moves can draw on, and the lots that the caller has named.
func (v *validation) readStock(ctx context.Context, env Env) error {
	stocked := slices.DeleteFunc(v.moves(), func(move Values) bool { return !drawsOnStock(move) })
	var quants []Values
	var strategies removalStrategies
	var calls parallel.Group
	if len(stocked) > 0 {
		calls.Go(func() (err error) {
			quants, err = env.Search(ctx, Search{Model: quantModel, Order: "in_date, id", Where: domain.And{
				fieldIn(ProductField, linkedIDs(stocked, ProductField)...),
				childOf("location_id", linkedIDs(stocked, "location_id")...),
				differs("quantity", 0.0),
			}}, list("product_id location_id lot_id package_id owner_id quantity available_quantity removal_date")...)
			if err != nil {
				return err
			}
			return readPaths(ctx, env, pathLink{quants, "location_id", locationModel, movePaths})
		})
		calls.Go(func() (err error) {
			strategies, err = readRemovalStrategies(ctx, env, stocked)
			return err
		})
	}
	calls.Go(func() error { return v.readNamedLots(ctx, env) })
	calls.Go(func() error { return v.readFollowers(ctx, env) })
	err := calls.Wait()
	v.quants, v.strategies = quants, strategies
	return cmp.Or(err, v.readExpiry(ctx, env))
}

// readFollowers finds who gets the mail about a delivery for following it. Its author does not.
func (v *validation) readFollowers(ctx context.Context, env Env) error {
	if !slices.ContainsFunc(v.transfers, func(t *transfer) bool { return isMailed(t.Record) }) {
		return nil
	}
	followers, err := env.Search(ctx, Search{Model: "mail.followers", Order: "id", Where: domain.And{
		fieldIs("res_model", transferModel), fieldIn("res_id", v.ids()...),
		fieldNotIn("partner_id.user_ids", v.action.User),
	}}, "res_id", "partner_id")
	for _, t := range v.transfers {
		t.following = slices.DeleteFunc(slices.Clone(followers), func(f Values) bool {
			return f.number("res_id") != t.number("id")
		})
	}
	return err
}

func (v *validation) readNamedLots(ctx context.Context, env Env) (err error) {
	var names []string
	for _, line := range v.action.Form.lines("quantities") {
		if name := strings.TrimSpace(line.text("lot")); name != "" {
			names = append(names, name)
		}
	}
	company := cmp.Or(v.transfers[0].ref("company_id"), v.action.Company)
	v.lots, err = readLots(ctx, env, linkedIDs(v.moves(), ProductField), names, company)
	return err
}

// readExpiry finds the lots that are past their date, where Odoo keeps such dates.
func (v *validation) readExpiry(ctx context.Context, env Env) error {
	const alert = "product_expiry_alert"
	model, holders := lotModel(ctx, env), slices.Clone(v.quants)
	for _, t := range v.transfers {
		holders = append(holders, t.moveLines...)
	}
	ids := linkedIDs(holders, "lot_id")
	if ids == nil || !env.Has(ctx, model, alert) {
		return nil
	}
	lots, err := env.Read(ctx, model, ids, alert)
	v.expired = slices.DeleteFunc(lots, func(lot Values) bool { return !lot.has(alert) })
	return err
}

// drawsOnStock reports whether Odoo reserves goods for a move. What comes from a vendor is not limited.
func drawsOnStock(move Values) bool {
	return isStocked(move.linked(ProductField)) && move.holds("location_id.usage", "internal", "transit", "view")
}
