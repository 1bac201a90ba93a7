package records

import (
	"math"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// ReportTable is the figures of a report: in order, rounded, and beside those of the period that it is compared with.
type ReportTable struct {
	Columns []ReportColumn
	Rows    [][]any
	// Subtotals are rows too, one for each run of rows with the same headings.
	Subtotals [][]any
	Totals    []ReportTotal
	// Figure names the column that matters most.
	Figure string
	// OverTime is true if the rows are consecutive periods.
	OverTime bool
	// DrillDown selects the records that were summed. A row's own also have its values in the fields of DrillBy.
	DrillDown domain.Node
	DrillBy   []string

	sections []catalog.Column
}

// ReportColumn is a column of a report, or the name of a total.
type ReportColumn struct {
	Name  string
	Label locale.Message
	Kind  catalog.ColumnKind
}

// ReportTotal has a number, or nil for a percentage of zero.
type ReportTotal struct {
	ReportColumn
	Value any
}

// layOut takes the table of a period and, in a comparison, that of the other.
func layOut(tables []*catalog.Table, currency string) ReportTable {
	t, l := tables[0], layout{currency: currency, columns: tables[0].Columns}
	if len(tables) > 1 {
		l.compare(t, tables[1])
	}
	if t.Order != nil {
		slices.SortStableFunc(t.Rows, t.Order)
	}
	laid := ReportTable{Figure: t.Figure, OverTime: t.Order == nil, DrillDown: t.DrillDown, sections: t.Sections}
	for _, column := range l.columns {
		laid.Columns = append(laid.Columns, reportColumns(column, column.Name == l.compared)...)
		if field, _, _ := strings.Cut(column.Name, ":"); column.Kind == catalog.Key {
			laid.DrillBy = append(laid.DrillBy, field)
		}
	}
	laid.Rows, laid.Subtotals = l.rows(t.Rows), l.rows(subtotalsOf(t))
	for _, total := range t.Totals {
		values := []any{l.round(total.Column, total.Value)}
		if other := tables[len(tables)-1]; other != t {
			if at := slices.IndexFunc(other.Totals, func(s catalog.Sum) bool { return s.Name == total.Name }); at >= 0 {
				values = l.comparison(total.Column, total.Value, other.Totals[at].Value)
			}
		}
		for i, column := range reportColumns(total.Column, len(values) > 1) {
			laid.Totals = append(laid.Totals, ReportTotal{column, values[i]})
		}
	}
	return laid
}

type layout struct {
	currency string
	columns  []catalog.Column
	// compared names the column that is compared, if any.
	compared string
}

// otherPeriod is the name under which a row holds the other period's figure.
const otherPeriod = "compared"

// compare gives t the other table's figure, also for the rows that only that one has. Periods pair up in their order.
func (l *layout) compare(t, other *catalog.Table) {
	l.compared, t.Figure = other.Figure, other.Figure
	if !slices.ContainsFunc(t.Columns, func(c catalog.Column) bool { return c.Name == l.compared }) {
		l.compared, t.Figure = t.Columns[len(t.Columns)-1].Name, t.Columns[len(t.Columns)-1].Name
	}
	t.Columns = append(slices.Clone(t.Columns), catalog.Column{Name: otherPeriod, Kind: catalog.Money})
	for i, row := range other.Rows {
		switch {
		case t.Order != nil:
			named := catalog.Values{otherPeriod: row[l.compared]}
			for _, column := range l.columns {
				if column.Kind <= catalog.Detail {
					named[column.Name] = row[column.Name]
				}
			}
			t.Add(named)
		case i < len(t.Rows):
			t.Rows[i][otherPeriod] = row[l.compared]
		}
	}
}

func subtotalsOf(t *catalog.Table) []catalog.Values {
	sums := catalog.Table{Columns: slices.DeleteFunc(slices.Clone(t.Columns), func(c catalog.Column) bool {
		return c.Kind != catalog.Heading && c.Kind != catalog.Money
	})}
	if t.Columns[0].Kind == catalog.Heading {
		for _, row := range t.Rows {
			sums.Add(row)
		}
	}
	return sums.Rows
}

func (l *layout) rows(all []catalog.Values) [][]any {
	rows := make([][]any, len(all))
	for i, row := range all {
		for _, column := range l.columns {
			number, isNumber := row[column.Name].(float64)
			switch other, _ := row[otherPeriod].(float64); {
			case column.Name == l.compared:
				rows[i] = append(rows[i], l.comparison(column, number, other)...)
			case isNumber:
				rows[i] = append(rows[i], l.round(column, number))
			default:
				rows[i] = append(rows[i], row[column.Name])
			}
		}
	}
	return rows
}

func (l *layout) comparison(column catalog.Column, value, other float64) []any {
	value = l.round(column, value)
	return append([]any{value}, comparisonValues(value, l.round(column, other))...)
}

func (l *layout) round(column catalog.Column, value float64) float64 {
	switch column.Kind {
	case catalog.Money:
		value = locale.RoundAmount(value, l.currency)
	case catalog.Percentage:
		value = math.Round(value*10) / 10
	default:
		value = math.Round(value*1e6) / 1e6
	}
	if value == 0 {
		return 0 // and not -0
	}
	return value
}

func reportColumns(column catalog.Column, compared bool) []ReportColumn {
	own := ReportColumn{column.Name, locale.New(column.Label), column.Kind}
	if !compared {
		return []ReportColumn{own}
	}
	names := comparisonColumns(column.Name)
	return []ReportColumn{
		own,
		{names[0], locale.New("report.compared", own.Label), own.Kind},
		{names[1], locale.New("report.difference", own.Label), own.Kind},
		{names[2], locale.New("report.percent", own.Label), catalog.Percentage},
	}
}

// Page returns some of the rows.
func (t ReportTable) Page(offset, limit int) *Page {
	page := &Page{Rows: paginate(t.Rows, offset, limit)}
	page.HasMore = len(t.Rows)-len(page.Rows) > offset
	for _, column := range t.Columns {
		page.Columns = append(page.Columns, column.Name)
	}
	return page
}

// SectionLabel is what people call a value of a heading.
func (t ReportTable) SectionLabel(value string) string {
	if at := slices.IndexFunc(t.sections, func(c catalog.Column) bool { return c.Name == value }); at >= 0 {
		return t.sections[at].Label.Format()
	}
	return value
}
