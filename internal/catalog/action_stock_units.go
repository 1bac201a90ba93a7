package catalog

import (
	"cmp"
	"context"
	"math"

	"odoo-mcpd/internal/kit/locale"
)

const (
	unitModel = "uom.uom"
	// unitSizeField exists from Odoo 19, where a unit's factor is its size and no longer the inverse.
	unitSizeField = "relative_factor"
)

// unit is a unit of measure. The zero unit stands for one that is not known yet.
type unit struct {
	id   int64
	name string
	// size is how many of the reference unit it holds, and rounding is the least that Odoo counts of it.
	size, rounding float64
}

// readUnits returns all units by their ids. There are few, and so the call need not wait to learn which are needed.
func readUnits(ctx context.Context, env Env) (map[int64]unit, error) {
	found, err := env.With(Values{"active_test": false}).Search(ctx, Search{Model: unitModel}, "factor", "rounding")
	return unitsOf(found, env.Has(ctx, unitModel, unitSizeField)), err
}

func unitsOf(found []Values, factorIsSize bool) map[int64]unit {
	units := map[int64]unit{}
	for _, values := range found {
		u := unit{values.id(), values.text("display_name"), values.number("factor"), values.number("rounding")}
		if !factorIsSize {
			u.size = 1 / u.size
		}
		units[u.id] = u
	}
	return units
}

// as converts a quantity to another unit.
func (u unit) as(other unit, quantity float64) float64 {
	if u.id == other.id || u.id == 0 || other.id == 0 {
		return quantity
	}
	return quantity * u.size / other.size
}

// negligible is less than any quantity that Odoo stores, and more than what binary fractions add to one.
const negligible = 1e-7

func (u unit) round(quantity float64) float64 {
	steps := 1 / cmp.Or(u.rounding, 0.01)
	return math.Round(quantity*steps+math.Copysign(negligible, quantity)) / steps
}

func (u unit) roundUp(quantity float64) float64 {
	steps := 1 / cmp.Or(u.rounding, 0.01)
	return math.Ceil(quantity*steps-negligible) / steps
}

// fits reports whether Odoo takes a quantity without rounding it.
func (u unit) fits(quantity float64) bool {
	return u.id == 0 || math.Abs(u.round(quantity)-quantity) < negligible
}

func (u unit) show(quantity float64) locale.Message {
	return locale.Join(" ", locale.Number(quantity, 0), locale.Text(u.name))
}

// row shows a quantity. Its unit is no part of the value, since a plan may not know it yet.
func (u unit) row(name string, label locale.Code, quantity float64, from ...Field) Row {
	return Row{
		Name: name, Label: locale.New(label), Value: locale.Number(quantity, 0), Detail: locale.Text(u.name),
		From: from,
	}
}
