package records

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// nativeTerm is field, field:modifier or alias:function(field).
var nativeTerm = regexp.MustCompile(`^([\w.]+)(?::\w+(?:\((\w+)\))?)?$`)

// ReadGroup is Odoo's read_group.
func (n *Native) ReadGroup(
	ctx context.Context, filter domain.Node, fields, groupBy []string, paging Paging, lazy bool,
) (any, error) {
	if err := n.checkGrouping(ctx, groupBy, fields, paging.Order); err != nil {
		return nil, err
	}
	kwargs := paging.kwargs("orderby")
	kwargs["fields"], kwargs["groupby"], kwargs["lazy"] = fields, groupBy, lazy
	result, err := n.callWithDomain(ctx, "read_group", filter, kwargs)
	if err != nil || len(fields) > 0 {
		return result, err
	}
	// Given no fields, older versions sum up every number that the model has.
	visible, err := n.visibleNames(ctx)
	groups, _ := result.([]any)
	for _, group := range groups {
		values, _ := group.(map[string]any)
		maps.DeleteFunc(values, func(name string, _ any) bool {
			return n.model.schema.Fields[name] != nil && !slices.Contains(visible, name)
		})
	}
	return result, err
}

// FormattedReadGroup is Odoo's formatted_read_group.
func (n *Native) FormattedReadGroup(
	ctx context.Context, filter domain.Node, groupBy, aggregates []string, paging Paging,
) (any, error) {
	if err := n.checkGrouping(ctx, groupBy, aggregates, paging.Order); err != nil {
		return nil, err
	}
	kwargs := paging.kwargs("order")
	kwargs["groupby"], kwargs["aggregates"] = groupBy, aggregates
	return n.callWithDomain(ctx, "formatted_read_group", filter, kwargs)
}

// checkGrouping checks every field that a grouping names, which is then sent as it was written.
func (n *Native) checkGrouping(ctx context.Context, groupBy, aggregates []string, order string) error {
	m := n.model
	sort, err := parseOrder(order)
	if err != nil {
		return fault.Within("order", err)
	}
	written, aliases := slices.Concat(groupBy, aggregates), []string{odoo.Count}
	for _, key := range sort {
		written = append(written, key.Key)
	}
	for i, text := range written {
		parts := nativeTerm.FindStringSubmatch(text)
		// Odoo would read such an alias only up to its dot
		if parts == nil || parts[2] != "" && strings.Contains(parts[1], ".") {
			return fault.New(fault.Invalid, "records.bad_aggregate", text)
		}
		name, isKey, isSort := parts[1], i < len(groupBy), i >= len(groupBy)+len(aggregates)
		if parts[2] != "" && !isKey && !isSort {
			name, aliases = parts[2], append(aliases, name)
		} else if text == odoo.Count || isSort && slices.Contains(aliases, text) && m.schema.Fields[text] == nil {
			continue
		}
		steps, err := m.groupPath(ctx, name)
		if err != nil {
			return err
		}
		if steps.String() != name || strings.Contains(text, "(") && (isKey || isSort) {
			return fault.New(fault.Invalid, "records.aggregate_spelling", text, steps)
		}
		if isKey || isSort {
			if err := steps[len(steps)-1].checkLinkOrder(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
