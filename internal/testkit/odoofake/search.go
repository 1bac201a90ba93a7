package odoofake

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// SearchRead implements records.Conn.
func (o *Odoo) SearchRead(_ context.Context, search odoo.Search, fields []string) ([]odoo.Record, error) {
	return serve(o, Request{Search: search, Method: "search_read", Fields: fields}, func() ([]odoo.Record, error) {
		ids, err := o.search(search)
		if err != nil {
			return nil, err
		}
		return o.read(search.Model, ids, fields)
	})
}

// SearchIDs implements records.Conn.
func (o *Odoo) SearchIDs(_ context.Context, search odoo.Search) ([]int64, error) {
	return serve(o, Request{Search: search, Method: "search"}, func() ([]int64, error) { return o.search(search) })
}

// Count implements records.Conn.
func (o *Odoo) Count(_ context.Context, search odoo.Search) (int, error) {
	return serve(o, Request{Search: search, Method: "search_count"}, func() (int, error) {
		ids, err := o.matching(search)
		return len(ids), err
	})
}

// Read implements records.Conn.
func (o *Odoo) Read(
	_ context.Context, model string, ids []int64, fields []string, in odoo.Context,
) ([]odoo.Record, error) {
	request := Request{Search: on(model, in), Method: "read", IDs: ids, Fields: fields}
	return serve(o, request, func() ([]odoo.Record, error) { return o.read(model, ids, fields) })
}

// Linked implements records.Conn.
func (o *Odoo) Linked(
	_ context.Context, path string, _ *odoo.Field, where domain.Node, _ odoo.Context,
) (domain.Node, error) {
	return domain.Any{Path: path, Where: where}, nil
}

// matching lists the records that meet a search's domain. Archived ones count only if it or the context says so.
func (o *Odoo) matching(search odoo.Search) (ids []int64, err error) {
	if _, err := o.schema(search.Model); err != nil {
		return nil, err
	}
	withArchived := search.Context.ActiveTest != nil && !*search.Context.ActiveTest ||
		slices.ContainsFunc(domain.Conditions(search.Where),
			func(c domain.Condition) bool { return c.Path == "active" })
	rows := o.table(search.Model).rows
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		if met, err := o.matches(search.Model, rows[id], search.Where); err != nil {
			return nil, err
		} else if met && (withArchived || rows[id]["active"] != false) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (o *Odoo) search(search odoo.Search) ([]int64, error) {
	ids, err := o.matching(search)
	if err != nil {
		return nil, err
	}
	keys := parseOrder(search.Order)
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.name
	}
	rows, err := o.read(search.Model, ids, names)
	if err != nil {
		return nil, err
	}
	sortRows(rows, keys)
	for i, row := range rows {
		ids[i] = row.ID()
	}
	return page(ids, search), nil
}

type sortKey struct {
	name                  string
	descending, emptyLast bool
}

func parseOrder(order string) (keys []sortKey) {
	for part := range strings.SplitSeq(order, ",") {
		if words := strings.Fields(part); len(words) > 0 {
			keys = append(keys, sortKey{words[0], slices.Contains(words, "desc"), slices.Contains(words, "last")})
		}
	}
	return keys
}

func sortRows(rows []odoo.Record, keys []sortKey) {
	slices.SortStableFunc(rows, func(first, second odoo.Record) int {
		for _, key := range keys {
			a, b := first[key.name], second[key.name]
			if key.descending && (!key.emptyLast || a != false && b != false) {
				a, b = b, a
			}
			if order := compareValues(a, b); order != 0 {
				return order
			}
		}
		return 0
	})
}

func page[T any](all []T, search odoo.Search) []T {
	rest := all[min(search.Offset, len(all)):]
	if search.Limit > 0 {
		return rest[:min(search.Limit, len(rest))]
	}
	return rest
}
