package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

const (
	allFields  = "__all__"
	maxColumns = 200
	// maxListsInPath bounds a value's size: each list in a path multiplies it.
	maxListsInPath = 2
)

// columnSet is the checked columns of a read, the first of which is the id.
type columnSet struct {
	paths []path
	// optional are the fields that the gateway picked, and so may drop if Odoo cannot compute them.
	optional []*odoo.Field
}

func (m *Model) columns(ctx context.Context, asked []string, single bool) (columnSet, error) {
	if len(asked) > maxColumns {
		return columnSet{}, fault.New(fault.Invalid, "records.too_many_fields", maxColumns)
	}
	var set columnSet
	listed := map[string]bool{}
	add := func(column path) {
		if name := column.String(); !listed[name] {
			listed[name], set.paths = true, append(set.paths, column)
		}
	}
	var picked []*odoo.Field
	var err error
	for _, name := range slices.Concat([]string{"id"}, asked) {
		if name == allFields || name == "*" {
			picked, err = m.Fields(ctx)
		} else {
			var column path
			if column, err = m.column(ctx, name); err == nil {
				add(column)
			}
		}
		if err != nil {
			return columnSet{}, err
		}
	}
	if len(asked) == 0 {
		if picked, err = m.visibleAmong(ctx, m.defaultNames(single), m.reader.caller.Config.DefaultFields); err != nil {
			return columnSet{}, err
		}
	}
	named := set.paths
	for _, field := range picked {
		add(path{{m, field}})
		if !slices.ContainsFunc(named, func(column path) bool { return column[0].field.Name == field.Name }) {
			set.optional = append(set.optional, field)
		}
	}
	if len(asked) > 0 || !single {
		return set, nil
	}
	lines, err := m.lineColumns(ctx, picked)
	set.paths = append(set.paths, lines...)
	return set, err
}

func (m *Model) column(ctx context.Context, name string) (path, error) {
	column, err := m.path(ctx, name)
	lists := 0
	for _, s := range column {
		if s.field.Type.IsMany() {
			lists++
		}
	}
	if lists > maxListsInPath {
		return nil, fault.New(fault.Invalid, "records.too_many_lists", column, maxListsInPath)
	}
	return column, err
}
