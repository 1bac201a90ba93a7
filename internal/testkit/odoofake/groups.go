package odoofake

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/odoo"
)

// Groups implements records.Conn, for a model's own fields. Periods are days, months, quarters and years, in UTC.
func (o *Odoo) Groups(_ context.Context, grouping odoo.Grouping) ([][]any, error) {
	grouping.Order = odoo.OrderBy(grouping.Sort)
	columns := slices.Concat(grouping.By, grouping.Aggregates)
	request := Request{Search: grouping.Search, Method: "formatted_read_group", Fields: columns}
	return serve(o, request, func() (rows [][]any, err error) {
		groups, members, err := o.group(grouping)
		if err != nil {
			return nil, err
		}
		for i, group := range groups {
			for _, spec := range grouping.Aggregates {
				if group[spec], err = o.aggregate(spec, members[i]); err != nil {
					return nil, err
				}
			}
		}
		sortRows(groups, parseOrder(grouping.Order))
		for _, group := range page(groups, grouping.Search) {
			row := make([]any, len(columns))
			for i, column := range columns {
				row[i] = group[column]
			}
			rows = append(rows, row)
		}
		return rows, nil
	})
}

// group returns the keys of each group, and its records.
func (o *Odoo) group(grouping odoo.Grouping) (groups []odoo.Record, members [][]odoo.Record, err error) {
	ids, err := o.matching(grouping.Search)
	if err != nil {
		return nil, nil, err
	}
	if len(grouping.By) == 0 { // a grand total is one group, even of no records
		groups, members = []odoo.Record{{}}, make([][]odoo.Record, 1)
	}
	records, _ := o.read(grouping.Model, ids, o.schemas[grouping.Model].Names) // the fields exist
	for _, record := range records {
		keys := odoo.Record{}
		for _, spec := range grouping.By {
			if keys[spec], err = o.groupKey(spec, record); err != nil {
				return nil, nil, err
			}
		}
		at := slices.IndexFunc(groups, func(group odoo.Record) bool { return fmt.Sprint(group) == fmt.Sprint(keys) })
		if at < 0 {
			at, groups, members = len(groups), append(groups, keys), append(members, nil)
		}
		members[at] = append(members[at], record)
	}
	return groups, members, nil
}

var monthsIn = map[string]time.Month{"month": 1, "quarter": 3, "year": 12}

func (o *Odoo) groupKey(spec string, record odoo.Record) (any, error) {
	name, period, _ := strings.Cut(spec, ":")
	if record[name] == nil || period != "" && period != "day" && monthsIn[period] == 0 {
		return nil, o.unsupported("grouping by %s", spec)
	} else if period == "" || record[name] == false {
		return record[name], nil
	}
	day, err := time.Parse(time.DateOnly, fmt.Sprintf("%.10s", record.Text(name)))
	if months := monthsIn[period]; months > 0 {
		day = time.Date(day.Year(), day.Month()-(day.Month()-1)%months, 1, 0, 0, 0, 0, time.UTC)
	}
	return day.Format(time.DateOnly), err
}

func (o *Odoo) aggregate(spec string, records []odoo.Record) (any, error) {
	if spec == odoo.Count {
		return float64(len(records)), nil
	}
	name, function, _ := strings.Cut(spec, ":")
	var values []any
	var sum float64
	for _, record := range records {
		if value := record[name]; value != false {
			number, _ := value.(float64)
			values, sum = append(values, value), sum+number
		}
	}
	switch {
	case function == "count":
		return float64(len(values)), nil
	case function == "count_distinct":
		distinct := map[string]bool{}
		for _, value := range values {
			distinct[fmt.Sprint(value)] = true
		}
		return float64(len(distinct)), nil
	case values == nil:
		return false, nil
	case function == "array_agg":
		return values, nil
	case function == "sum":
		return sum, nil
	case function == "avg":
		return sum / float64(len(values)), nil
	case function == "min":
		return slices.MinFunc(values, compareValues), nil
	case function == "max":
		return slices.MaxFunc(values, compareValues), nil
	}
	return nil, o.unsupported("the aggregate %s", spec)
}
