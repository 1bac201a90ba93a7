package records

import (
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
)

var reportColumnKinds = map[catalog.ColumnKind]ColumnKind{
	catalog.Heading: SectionColumn, catalog.Key: GroupColumn, catalog.Detail: DetailColumn,
	catalog.Money: AmountColumn, catalog.Quantity: NumberColumn, catalog.Percentage: PercentColumn,
}

// Headings describes the report's columns and totals.
func (r *Report) Headings() Headings {
	headings := Headings{Title: locale.New(r.Title).String(), Columns: map[string]Heading{}, Figure: r.Figure}
	sections := map[string]string{} // a section is named as its total
	for _, total := range r.Totals {
		headings.Columns[total.Name], sections[total.Name] = total.heading(), total.Label.String()
	}
	for at, column := range r.Columns {
		heading := column.heading()
		if at == 0 && column.Kind == catalog.Heading {
			heading.Options = sections
		}
		isFigure := strings.HasPrefix(column.Name, r.Figure) // or a part of its comparison
		if r.Shape == catalog.Stacked && column.Kind == catalog.Money && !isFigure {
			headings.Stack = append(headings.Stack, column.Name)
		}
		headings.Columns[column.Name] = heading
	}
	return headings
}

func (c ReportColumn) heading() Heading {
	_, granularity, _ := strings.Cut(c.Name, ":")
	return Heading{
		Label: c.Label.String(), Kind: reportColumnKinds[c.Kind], Granularity: granularity,
		Additive: c.Kind == catalog.Money,
	}
}
