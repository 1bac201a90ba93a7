package records

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// NativeContext is the keys of Odoo's context that a caller of its own API may set.
type NativeContext struct {
	Lang, TimeZone string
	Companies      []int64
	ActiveTest     *bool
	BinSize        bool
}

// Native is a model for a caller who speaks Odoo's own API. Policy is the same, but values
// in domains mean what they mean to Odoo, and results keep Odoo's shapes and are not cut short.
type Native struct{ model *Model }

// OpenNative returns a model that the caller may read.
func OpenNative(ctx context.Context, caller *identity.Caller, model string, in NativeContext) (*Native, error) {
	r := newReader(connOf(caller), caller, odoo.Context{
		Lang: in.Lang, TimeZone: in.TimeZone, Companies: in.Companies, ActiveTest: in.ActiveTest, BinSize: in.BinSize,
	})
	r.native = true
	opened, err := r.Model(ctx, model)
	return &Native{opened}, err
}

// Paging is the optional arguments of Odoo's searches.
type Paging struct {
	Offset, Limit int64
	Order         string
}

func (p Paging) kwargs(orderKey string) map[string]any {
	kwargs := map[string]any{"offset": p.Offset, "limit": p.Limit, orderKey: p.Order}
	maps.DeleteFunc(kwargs, func(_ string, value any) bool { return value == int64(0) || value == "" })
	return kwargs
}

// Search is Odoo's search.
func (n *Native) Search(ctx context.Context, filter domain.Node, paging Paging) (any, error) {
	kwargs, err := n.searchKwargs(ctx, paging)
	if err != nil {
		return nil, err
	}
	return n.callWithDomain(ctx, "search", filter, kwargs)
}

// Count is Odoo's search_count.
func (n *Native) Count(ctx context.Context, filter domain.Node, limit int64) (any, error) {
	return n.callWithDomain(ctx, "search_count", filter, Paging{Limit: limit}.kwargs("order"))
}

// SearchRead is Odoo's search_read. No fields means all visible ones.
func (n *Native) SearchRead(ctx context.Context, filter domain.Node, fields []string, paging Paging) (any, error) {
	kwargs, err := n.searchKwargs(ctx, paging)
	if err != nil {
		return nil, err
	}
	search, err := n.model.Select(ctx, Selection{Domain: filter})
	if err != nil {
		return nil, err
	}
	return n.readFields(ctx, fields, func(names []string) odoo.Call {
		own := maps.Clone(kwargs)
		own["fields"] = names
		return searchCall("search_read", search, own)
	})
}

// Read is Odoo's read. No fields means all visible ones.
func (n *Native) Read(ctx context.Context, ids []int64, fields []string) (any, error) {
	m := n.model
	if (m.scope() != nil || m.exclusions != nil) && len(ids) > 0 {
		inScope, err := m.reader.conn.SearchIDs(ctx, m.byIDs(ids))
		if err != nil {
			return nil, err
		}
		if len(inScope) < len(slices.Compact(slices.Sorted(slices.Values(ids)))) {
			return nil, fault.New(fault.Denied, "records.print_records_closed", m.Name())
		}
	}
	return n.readFields(ctx, fields, func(names []string) odoo.Call {
		return odoo.Call{
			Method: "read", IDs: append([]int64{}, ids...), Args: []odoo.Arg{{Name: "fields", Value: names}},
		}
	})
}

// readFields makes a call that reads fields. If the caller asked for all fields, it leaves out those that Odoo cannot
// compute for them.
func (n *Native) readFields(ctx context.Context, asked []string, call func(names []string) odoo.Call) (any, error) {
	fields, err := n.model.Describe(ctx, asked)
	if err != nil {
		return nil, err
	}
	result, err := n.call(ctx, call(odoo.Names(fields)))
	if !mayBeFieldError(err) || !n.model.isAllFields(ctx, fields) {
		return result, err
	}
	result, _, err = lenientRead[any]{n.model, func(ctx context.Context, part []*odoo.Field) (any, error) {
		return n.call(ctx, call(append(odoo.Names(part), "id")))
	}}.run(ctx, slices.DeleteFunc(fields, func(field *odoo.Field) bool { return field.Name == "id" }))
	return result, err
}

// isAllFields reports whether fields has every visible field, apart from files and HTML. That is how mcp-server-odoo
// asks for a whole record.
func (m *Model) isAllFields(ctx context.Context, fields []*odoo.Field) bool {
	visible, err := m.Fields(ctx)
	names := odoo.Names(fields)
	return err == nil && !slices.ContainsFunc(visible, func(field *odoo.Field) bool {
		bulky := field.Type == odoo.Binary || field.Type == odoo.HTML || field.Type == "serialized"
		return !bulky && !strings.HasPrefix(field.Name, "_") && !slices.Contains(names, field.Name)
	})
}

// FieldsGet is Odoo's fields_get, without the fields that are not visible.
func (n *Native) FieldsGet(ctx context.Context, fields, attributes []string) (any, error) {
	names, err := n.visibleNames(ctx)
	if err != nil {
		return nil, err
	}
	if len(fields) > 0 {
		if names = slices.DeleteFunc(names, func(name string) bool {
			return !slices.Contains(fields, name)
		}); len(names) == 0 {
			return map[string]any{}, nil // to Odoo, no names would mean all
		}
	}
	kwargs := map[string]any{}
	if len(attributes) > 0 {
		kwargs["attributes"] = attributes
	}
	return n.call(ctx, odoo.Call{
		Method: "fields_get", Args: []odoo.Arg{{Name: "allfields", Value: names}}, Kwargs: kwargs,
	})
}

func (n *Native) visibleNames(ctx context.Context) ([]string, error) {
	fields, err := n.model.Fields(ctx)
	return odoo.Names(fields), err
}

// searchKwargs checks the order of a search. Odoo's default one is kept, unless it might rank by a hidden field.
func (n *Native) searchKwargs(ctx context.Context, paging Paging) (kwargs map[string]any, err error) {
	m := n.model
	if strings.TrimSpace(paging.Order) != "" || m.defaultOrderUsesHidden(ctx) {
		if paging.Order, err = m.order(ctx, paging.Order); err != nil {
			return nil, fault.Within("order", err)
		}
	}
	return paging.kwargs("order"), nil
}

func (n *Native) callWithDomain(
	ctx context.Context, method string, filter domain.Node, kwargs map[string]any,
) (any, error) {
	search, err := n.model.Select(ctx, Selection{Domain: filter})
	if err == nil && strings.HasSuffix(method, "read_group") {
		search, err = n.model.restrictToAccessible(ctx, search)
	}
	if err != nil {
		return nil, err
	}
	return n.call(ctx, searchCall(method, search, kwargs))
}

func searchCall(method string, search odoo.Search, kwargs map[string]any) odoo.Call {
	return odoo.Call{
		Method: method, Args: []odoo.Arg{{Name: "domain", Value: domain.Encode(search.Where)}}, Kwargs: kwargs,
	}
}

func (n *Native) call(ctx context.Context, call odoo.Call) (any, error) {
	r := n.model.reader
	call.Model, call.Context = n.model.Name(), r.context
	value, err := r.conn.CallExact(ctx, call)
	return policy.Scrubbed(value, nil), err
}
