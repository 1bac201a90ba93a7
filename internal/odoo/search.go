package odoo

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
)

// Search selects records of a model.
type Search struct {
	Model string
	Where domain.Node
	Order string
	// Limit is none if zero.
	Limit, Offset int
	Context       Context
}

func (s Search) paging(kwargs map[string]any, orderKey string) map[string]any {
	if s.Limit > 0 {
		kwargs["limit"] = s.Limit
	}
	if s.Offset > 0 {
		kwargs["offset"] = s.Offset
	}
	if s.Order != "" {
		kwargs[orderKey] = s.Order
	}
	return kwargs
}

func (s Search) call(method string, kwargs map[string]any) Call {
	return Call{
		Model: s.Model, Method: method, Args: []Arg{
			{"domain", domain.Encode(s.Where)},
		}, Kwargs: kwargs, Context: s.Context,
	}
}

// SearchRead reads fields of the selected records. A binary value comes as its size, never its content.
func (c *Conn) SearchRead(ctx context.Context, search Search, fields []string) (records []Record, err error) {
	search.Context.BinSize = c.server.Version.hasBinSize()
	err = c.Call(ctx, search.call("search_read", search.paging(map[string]any{"fields": orID(fields)}, "order")),
		&records)
	return records, err
}

// SearchIDs lists the ids of the selected records.
func (c *Conn) SearchIDs(ctx context.Context, search Search) (ids []int64, err error) {
	err = c.Call(ctx, search.call("search", search.paging(map[string]any{}, "order")), &ids)
	return ids, err
}

// Count counts the selected records, whatever the limit and offset.
func (c *Conn) Count(ctx context.Context, search Search) (count int, err error) {
	err = c.Call(ctx, search.call("search_count", nil), &count)
	return count, err
}

// Read reads fields of records by id. It fails if the user may not read one of them, and omits those that do not exist.
func (c *Conn) Read(
	ctx context.Context, model string, ids []int64, fields []string, in Context,
) (records []Record, err error) {
	err = c.Call(ctx, Call{Model: model, Method: "read", IDs: ids, Args: []Arg{{"fields", orID(fields)}}, Context: in},
		&records)
	return records, err
}

// orID keeps an empty list of fields from meaning all of them, as it does to Odoo.
func orID(fields []string) []string {
	if len(fields) == 0 {
		return []string{"id"}
	}
	return fields
}

// maxLinkedIDs bounds the list of ids that stands in for a sub-domain.
const maxLinkedIDs = 50_000

// Linked returns the condition that some record linked through path matches where. Versions
// without the `any` operator get the same answer from a search for those records' ids.
func (c *Conn) Linked(
	ctx context.Context, path string, link *Field, where domain.Node, in Context,
) (domain.Node, error) {
	if c.server.Version.hasAny() {
		return domain.Any{Path: path, Where: where}, nil
	}
	if link.Type == Many2one {
		in = in.WithArchived()
	} else if link.Inverse != "" {
		// A record that belongs to nothing would put NULL into the SQL of `not in`, which then matches nothing.
		where = domain.And{where, domain.Condition{Path: string(link.Inverse), Operator: domain.NotEqual, Value: false}}
	}
	ids, err := c.SearchIDs(ctx, Search{
		Model: string(link.Relation), Where: where, Order: "id", Limit: maxLinkedIDs + 1, Context: in,
	})
	if err != nil {
		return nil, err
	}
	if len(ids) > maxLinkedIDs {
		return nil, fault.New(fault.Invalid, "odoo.subdomain_too_wide", path, maxLinkedIDs, link.Relation)
	}
	if len(ids) == 0 {
		return domain.Or{}, nil
	}
	return In(path, ids), nil
}

// Equal is the condition that a field holds a value.
func Equal(path string, value any) domain.Condition {
	return domain.Condition{Path: path, Operator: domain.Equal, Value: value}
}

// In is the condition that a field holds one of the ids.
func In(path string, ids []int64) domain.Condition {
	values := make([]any, len(ids))
	for i, id := range ids {
		values[i] = id
	}
	return domain.Condition{Path: path, Operator: domain.In, Value: values}
}

// NullSafe returns a domain in which "not before March" also matches records without a date,
// as it does from Odoo 19 on.
func (v Version) NullSafe(filter domain.Node) domain.Node {
	if v.negatesEmpty() || !domain.Negates(filter) {
		return filter
	}
	safe, _ := domain.Rewrite(filter, func(leaf domain.Node) (domain.Node, error) { // fails only if this does
		condition, ok := leaf.(domain.Condition)
		if !ok || !slices.Contains(nullBlindOperators, condition.Operator) || condition.Path == "id" {
			return leaf, nil
		}
		return domain.And{
			domain.Condition{Path: condition.Path, Operator: domain.NotEqual, Value: false}, condition,
		}, nil
	})
	return safe
}

var nullBlindOperators = []domain.Operator{
	domain.Less, domain.LessOrEqual, domain.Greater, domain.GreaterOrEqual, domain.EqualLike, domain.EqualILike,
}

// NullsLast returns a descending key under which records without a value come last, where Odoo can do that.
func (v Version) NullsLast(key SortKey) SortKey {
	key.nullsLast = key.Descending && v.placesNulls()
	return key
}
