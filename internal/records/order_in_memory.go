package records

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Odoo sorts only by what is stored on the model itself. "The lowest stock" and "the largest debt" ask for
// computed values, so the gateway reads those for all the matching records, and ranks them itself.

// maxComputed bounds the records for which Odoo computes a value in one call.
const maxComputed = 5000

// needsSortInMemory reports whether Odoo cannot sort as asked.
func (m *Model) needsSortInMemory(order string) bool {
	keys, _ := parseOrder(order) // a malformed one is refused where Odoo's order is checked
	return slices.ContainsFunc(keys, func(key odoo.SortKey) bool {
		if key.Descending && m.reader.version().NullsLast(key) == key && descNullsLast.MatchString(order) {
			return true // an older version, which puts empty values first
		}
		field := findField(m.schema, key.Key)
		return strings.ContainsAny(key.Key, "./") || field != nil && !field.Sortable && field.Name != "display_name"
	})
}

// sortInMemory lists all the selected records in the order asked for. Ties keep the usual order, so paging is stable.
func (m *Model) sortInMemory(ctx context.Context, selection Selection, fields []string) ([]int64, columnSet, error) {
	keys, paths, err := m.inMemorySortKeys(ctx, selection.Order)
	if err != nil {
		return nil, columnSet{}, fault.Within("order", err)
	}
	selection.Order = ""
	search, columns, err := m.prepare(ctx, selection, fields)
	if err != nil {
		return nil, columns, err
	}
	ids, err := m.firstIDs(ctx, search, maxComputed+1)
	if err != nil {
		return nil, columns, err
	}
	if len(ids) > maxComputed {
		return nil, columns, fault.New(fault.Invalid, "records.ranking_too_large", maxComputed, m.Name())
	}
	values, err := m.rowsByID(ctx, slices.Clone(ids), paths)
	ids = slices.DeleteFunc(ids, func(id int64) bool { return values[id] == nil }) // deleted meanwhile
	slices.SortStableFunc(ids, func(a, b int64) int {
		for i, key := range keys {
			if order := compareForSort(paths[i].last().Type, values[a][i], values[b][i], key.Descending); order != 0 {
				return order
			}
		}
		return 0
	})
	return ids, columns, err
}

func (m *Model) inMemorySortKeys(ctx context.Context, order string) (keys []odoo.SortKey, paths []path, err error) {
	if keys, err = parseOrder(order); err != nil {
		return nil, nil, err
	}
	if len(keys) > maxGroupColumns {
		return nil, nil, fault.New(fault.Invalid, "records.too_many_order_fields", maxGroupColumns)
	}
	for _, key := range keys {
		steps, err := m.path(ctx, key.Key)
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(steps, func(s step) bool {
			return s.field.Type.IsMany() || slices.Contains(unsortableTypes, s.field.Type)
		}) {
			return nil, nil, fault.New(fault.Invalid, "records.order_not_scalar", steps)
		}
		paths = append(paths, steps)
	}
	return keys, paths, nil
}

var unsortableTypes = []odoo.FieldType{odoo.Binary, odoo.HTML, odoo.JSON}

// compareForSort orders two presented values. Empty ones come last either way, and links go by their names.
func compareForSort(fieldType odoo.FieldType, a, b any, descending bool) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	case descending:
		a, b = b, a
	}
	a, b = cell(fieldType, a), cell(fieldType, b)
	switch a := a.(type) {
	case float64:
		number, _ := b.(float64)
		return cmp.Compare(a, number)
	case time.Time:
		moment, _ := b.(time.Time)
		return a.Compare(moment)
	case Day:
		day, _ := b.(Day)
		return a.Compare(day.Time)
	}
	return strings.Compare(strings.ToLower(cellText(fieldType, a)), strings.ToLower(cellText(fieldType, b)))
}
