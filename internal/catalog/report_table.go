package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// Table is a report for one period.
type Table struct {
	Columns []Column
	// Rows have their values by the names of the columns.
	Rows   []Values
	Totals []Sum
	// Figure names the column that a comparison and a chart are of.
	Figure string
	// Order sorts the rows. Without it, they are consecutive periods.
	Order func(a, b Values) int
	// DrillDown selects the records of the report's model that it sums.
	DrillDown domain.Node
	Notes     []locale.Message
	// Sections name the values of the column "section".
	Sections []Column

	byKey map[string]Values
}

// Column is a column of a report, or one of its totals.
type Column struct {
	Name  string
	Label locale.Code
	Kind  ColumnKind
}

// ColumnKind says what a column holds.
type ColumnKind int

// The kinds of column.
const (
	// Heading is shared by the rows that have a subtotal together.
	Heading ColumnKind = iota
	// Key tells rows apart. It is named as the field by which to drill down.
	Key
	Detail
	Money
	Quantity
	Percentage
)

// Adds reports whether the column's values can be added up.
func (c Column) Adds() bool { return c.Kind == Money || c.Kind == Quantity }

// Sum is one of a report's totals.
type Sum struct {
	Column
	Value float64
}

func newTable(figure Column, columns, totals []Column) *Table {
	t := &Table{Columns: columns, Figure: figure.Name}
	for _, total := range totals {
		t.Totals = append(t.Totals, Sum{Column: total})
	}
	return t
}

// Add adds a row's numbers to the row that has the same headings and keys, or else appends it. It returns that row.
func (t *Table) Add(row Values) Values {
	key := t.keyOf(row)
	same, exists := t.byKey[key]
	if !exists {
		if t.byKey == nil {
			t.byKey = map[string]Values{}
		}
		same = Values{}
		t.byKey[key], t.Rows = same, append(t.Rows, same)
	}
	for _, column := range t.Columns {
		if column.Adds() {
			same[column.Name] = same.number(column.Name) + row.number(column.Name)
		} else if !exists {
			same[column.Name] = row[column.Name]
		}
	}
	return same
}

func (t *Table) keyOf(row Values) string {
	var key strings.Builder
	for _, column := range t.Columns {
		if id := row.ref(column.Name); id != 0 && column.Kind == Key {
			fmt.Fprintf(&key, "%d\x00", id)
		} else if column.Kind == Heading || column.Kind == Key {
			fmt.Fprintf(&key, "%v\x00", row[column.Name])
		}
	}
	return key.String()
}

func (t *Table) addToTotal(name string, value float64) {
	t.Totals[slices.IndexFunc(t.Totals, func(s Sum) bool { return s.Name == name })].Value += value
}

// addUp adds the rows' values to the totals that are named as their columns.
func (t *Table) addUp() {
	for i, total := range t.Totals {
		for _, row := range t.Rows {
			t.Totals[i].Value += row.number(total.Name)
		}
	}
}

// dropZeros removes the rows in which all is zero, such as those of a customer whose credit note covers their invoice.
func (t *Table) dropZeros() {
	t.Rows = slices.DeleteFunc(t.Rows, func(row Values) bool {
		isZero := !slices.ContainsFunc(t.Columns, func(c Column) bool {
			return c.Adds() && !isNegligible(row.number(c.Name))
		})
		if isZero {
			delete(t.byKey, t.keyOf(row))
		}
		return isZero
	})
}

// isNegligible allows for what binary fractions add to a long sum.
func isNegligible(number float64) bool { return -1e-5 < number && number < 1e-5 }

func (t *Table) note(code locale.Code, args ...any) {
	t.Notes = append(t.Notes, locale.New(code, args...))
}

// largestFirst orders by a figure, and then by the name in a link.
func largestFirst(figure, link Column) func(a, b Values) int {
	return func(a, b Values) int {
		return cmp.Or(cmp.Compare(b.number(figure.Name), a.number(figure.Name)), byName(link, a, b))
	}
}

func byName(link Column, a, b Values) int {
	idA, nameA := a.link(link.Name)
	idB, nameB := b.link(link.Name)
	return cmp.Or(cmp.Compare(nameA, nameB), cmp.Compare(idA, idB))
}

// periodColumns are by the word for them in a request.
var periodColumns = map[string]Column{
	"month": {"date:month", "report.month", Key}, "quarter": {"date:quarter", "report.quarter", Key},
}

// addPeriods gives the table a row for each month or quarter, so that one without entries shows as zero.
func (t *Table) addPeriods(r ReportRequest) {
	first := r.Period.First
	for day := first.AddDate(0, 0, 1-first.Day()); !day.After(r.Period.Last); day = day.AddDate(0, 1, 0) {
		t.Add(Values{periodColumns[r.GroupBy].Name: dates.PeriodName(day, r.GroupBy)})
	}
}

func isoDay(day time.Time) string { return day.Format(time.DateOnly) }

func onOrBefore(path string, day time.Time) domain.Node {
	return domain.Condition{Path: path, Operator: domain.LessOrEqual, Value: isoDay(day)}
}

func onOrAfter(path string, day time.Time) domain.Node {
	return domain.Condition{Path: path, Operator: domain.GreaterOrEqual, Value: isoDay(day)}
}

// byID indexes records.
func byID(records []Values) map[int64]Values {
	index := make(map[int64]Values, len(records))
	for _, record := range records {
		index[record.id()] = record
	}
	return index
}

// refsIn lists the different ids that some records have in some links.
func refsIn(records []Values, links ...string) (ids []int64) {
	for _, record := range records {
		for _, link := range links {
			if id := record.ref(link); id != 0 {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
