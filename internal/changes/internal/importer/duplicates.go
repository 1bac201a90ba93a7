package importer

import (
	"slices"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// Duplicates are found from the file alone, so that a second import leaves out the same rows as the first.

// slot is one value of a key.
type slot struct {
	key   *key
	value string
}

// ownIDs and wholeRow stand in slots as keys do.
var (
	ownIDs   = []*key{{fields: []*odoo.Field{externalID}}, {fields: []*odoo.Field{databaseID}}}
	wholeRow = &key{}
)

// markDuplicates keeps, of rows that are the same record, the first. A row that says more surely which record it is
// counts as earlier: one with an id before one with a key, and that before one with only a name.
func (x *matcher) markDuplicates(rows []*row) {
	var byStrength [3][]*row
	for _, r := range rows {
		switch {
		case !r.isOpen():
		case x.hasID(r):
			byStrength[0] = append(byStrength[0], r)
		case x.hasStrongKey(r):
			byStrength[1] = append(byStrength[1], r)
		default:
			byStrength[2] = append(byStrength[2], r)
		}
	}
	for _, r := range slices.Concat(byStrength[:]...) {
		slots := x.slotsOf(r)
		if r.repeats = x.original(r, slots); r.repeats == nil {
			for _, s := range slots {
				x.kept[s] = append(x.kept[s], r)
			}
		}
	}
}

func (x *matcher) slotsOf(r *row) (slots []slot) {
	for _, k := range ownIDs {
		if value := r.values[k.fields[0].Name]; value != nil { // in which letter case counts
			slots = append(slots, slot{k, orm.JSON(value)})
		}
	}
	for _, k := range x.keys {
		if value := x.value(k, r.values); value != "" {
			slots = append(slots, slot{k, value})
		}
	}
	if !x.hasID(r) && !x.hasStrongKey(r) {
		slots = append(slots, slot{wholeRow, x.whole(r)})
	}
	return slots
}

// whole is all of a row in the form in which keys are compared.
func (x *matcher) whole(r *row) string {
	values := map[string]any{}
	for _, field := range x.mapped {
		if text, isText := r.values[field.Name].(string); isText {
			values[field.Name] = records.Fold(text)
		} else if r.values[field.Name] != nil {
			values[field.Name] = orm.Comparable(field, r.values)
		}
	}
	return orm.JSON([]any{values, r.steps})
}

// original returns the kept row that a row repeats, or nil.
func (x *matcher) original(r *row, slots []slot) *row {
	for _, s := range slots {
		if x.hasID(r) && !slices.Contains(ownIDs, s.key) {
			break
		}
		// Those that are looked at are bounded, or else thousands of namesakes would each be compared with all others.
		for _, other := range x.kept[s][:min(len(x.kept[s]), maxNamesakes)] {
			if !x.areApart(s.key, r.values, other.values) {
				return other
			}
		}
	}
	return nil
}
