package odoo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
)

// Count is the aggregate that counts a group's records.
const Count = "__count"

// Grouping asks for groups of the records that its Search selects, and pages through them.
type Grouping struct {
	Search
	// By holds fields, those of dates with a granularity: "date_order:month".
	// They may be dotted if the version GroupsAlongLinks.
	By []string
	// Aggregates holds Count, or fields with a function: "amount_total:sum".
	Aggregates []string
	// Sort holds items of By and Aggregates.
	Sort []SortKey
	// Having holds conditions on Aggregates. It only saves work: older versions ignore it.
	Having domain.And
}

// SortKey is one step of an order.
type SortKey struct {
	Key        string
	Descending bool
	nullsLast  bool
}

func (k SortKey) String() string {
	if k.nullsLast {
		return k.Key + " desc nulls last"
	}
	if k.Descending {
		return k.Key + " desc"
	}
	return k.Key + " asc"
}

// OrderBy spells an order for Odoo.
func OrderBy(keys []SortKey) string {
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = key.String()
	}
	return strings.Join(parts, ", ")
}

// Groups returns a row per group: the values of By, then those of Aggregates.
// A period is given by its start, as a date or a datetime in UTC.
func (c *Conn) Groups(ctx context.Context, grouping Grouping) ([][]any, error) {
	grouping.Context = grouping.Context.WithoutPrefetch()
	if !c.server.Version.hasFormattedReadGroup() {
		return c.readGroup(ctx, grouping)
	}
	grouping.Order = OrderBy(grouping.Sort)
	kwargs := grouping.paging(map[string]any{"groupby": grouping.By, "aggregates": grouping.Aggregates}, "order")
	if len(grouping.Having) > 0 {
		kwargs["having"] = domain.Encode(grouping.Having)
	}
	var groups []Record
	if err := c.Call(ctx, grouping.call("formatted_read_group", kwargs), &groups); err != nil {
		return nil, err
	}
	return groupRows(groups, grouping.By, grouping.Aggregates, func(group Record, key string) any {
		if startAndLabel, ok := group[key].([]any); ok && len(startAndLabel) > 0 {
			return startAndLabel[0]
		}
		return false
	}), nil
}

// readGroup groups with the older method. That one knows an aggregate only by its field, so each gets an alias.
func (c *Conn) readGroup(ctx context.Context, grouping Grouping) ([][]any, error) {
	aliases, fields := make([]string, len(grouping.Aggregates)), make([]string, len(grouping.Aggregates))
	for i, aggregate := range grouping.Aggregates {
		field, function, _ := strings.Cut(aggregate, ":")
		if aggregate == Count {
			field, function = "id", "count"
		}
		if slices.ContainsFunc(grouping.By, func(by string) bool {
			return by == field || strings.HasPrefix(by, field+":")
		}) {
			return nil, fault.New(fault.Invalid, "odoo.group_and_aggregate", c.server.Version.Major, field)
		}
		aliases[i] = fmt.Sprintf("aggregate_%d", i)
		fields[i] = fmt.Sprintf("%s:%s(%s)", aliases[i], function, field)
	}
	sort := slices.Clone(grouping.Sort)
	for i, key := range sort {
		if at := slices.Index(grouping.Aggregates, key.Key); at >= 0 {
			sort[i].Key = aliases[at]
		}
	}
	grouping.Order = OrderBy(sort)
	kwargs := grouping.paging(map[string]any{"groupby": grouping.By, "fields": fields, "lazy": false}, "orderby")
	var groups []Record
	if err := c.Call(ctx, grouping.call("read_group", kwargs), &groups); err != nil {
		return nil, err
	}
	return groupRows(groups, grouping.By, aliases, func(group Record, key string) any {
		return periodStart(group, key, grouping.By)
	}), nil
}

func groupRows(groups []Record, by, aggregates []string, start func(group Record, key string) any) [][]any {
	rows := make([][]any, len(groups))
	for i, group := range groups {
		for _, key := range by {
			if strings.Contains(key, ":") {
				rows[i] = append(rows[i], start(group, key))
			} else {
				rows[i] = append(rows[i], group[key])
			}
		}
		for _, key := range aggregates {
			rows[i] = append(rows[i], group[key])
		}
	}
	return rows
}

// periodStart finds where a group of read_group begins. Its value is only a translated label, so the start
// comes from __range, or on Odoo 14 from the group's domain, whose first conditions are those of the groupings.
func periodStart(group Record, key string, by []string) any {
	if group[key] == false {
		return false
	}
	ranges, _ := group["__range"].(map[string]any)
	if bounds, ok := ranges[key].(map[string]any); ok {
		return bounds["from"]
	}
	field, _, _ := strings.Cut(key, ":")
	skip := 0
	for _, earlier := range by[:slices.Index(by, key)] {
		if strings.HasPrefix(earlier, field+":") {
			skip++
		}
	}
	terms, _ := group["__domain"].([]any)
	for _, term := range terms {
		if condition, ok := term.([]any); ok && len(condition) == 3 && condition[0] == field && condition[1] == ">=" {
			if skip--; skip < 0 {
				return condition[2]
			}
		}
	}
	return group[key]
}
