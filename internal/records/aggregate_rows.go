package records

import (
	"slices"
)

// groupRow is a group as the caller gets it.
type groupRow struct {
	// cells hold presented values, by the ids of their columns.
	cells map[string]any
	// groups are the row's group in its own period, and in the one that it is compared with. Either may be nil.
	groups [2]*group
}

// column is a key, a measure, or something that a comparison adds to one.
type column struct {
	term
	// suffix is what a comparison adds to the name.
	suffix string
}

func (c column) id() string { return c.spec + c.suffix }

// comparisonSuffixes end the names of comparisonColumns. The first is that of the other period's value.
var comparisonSuffixes = comparisonColumns("")

// columnsOf lists a measure's own column, and those that a comparison adds to it.
func (p groupPlan) columnsOf(measure term) []column {
	columns := []column{{term: measure}}
	if p.comparison != nil {
		for _, suffix := range comparisonSuffixes {
			columns = append(columns, column{measure, suffix})
		}
	}
	return columns
}

// nameOf is a column's name in the result.
func (p groupPlan) nameOf(c column) string {
	if c.suffix != "" && p.model.schema.Fields[c.asked+c.suffix] != nil { // as margin_percent is
		return c.id()
	}
	return c.asked + c.suffix
}

// columns lists all the plan's columns. Those that were asked for come first, so that they keep their places.
func (p groupPlan) columns() (columns []column) {
	currencies, keys := partition(p.keys, func(key term) bool { return key.implicit })
	for _, key := range keys {
		columns = append(columns, column{term: key})
	}
	for _, measure := range p.measures {
		columns = append(columns, p.columnsOf(measure)...)
	}
	for _, key := range keys {
		if p.linesUp(key) {
			columns = append(columns, column{key, comparisonSuffixes[0]})
		}
	}
	for _, key := range currencies {
		columns = append(columns, column{term: key})
	}
	return columns
}

// isGrouped reports whether the caller asked for any key.
func (p groupPlan) isGrouped() bool { return len(p.keys) > 0 && !p.keys[0].implicit }

// rows presents the groups of one period.
func (p groupPlan) rows(groups []group) []groupRow {
	rows := make([]groupRow, len(groups))
	for i := range groups {
		rows[i] = groupRow{cells: p.keyCells(groups[i]), groups: [2]*group{&groups[i]}}
		p.addFigures(rows[i])
	}
	return rows
}

func (p groupPlan) keyCells(g group) map[string]any {
	cells := make(map[string]any, len(p.keys)+len(p.measures))
	for at, key := range p.keys {
		cells[key.spec] = key.present(p.model.reader, g.keys[at])
	}
	return cells
}

func (p groupPlan) addFigures(row groupRow) {
	for at, measure := range p.measures {
		var values [2]any
		for period, g := range row.groups {
			if g != nil {
				values[period] = g.tallies[at].value
			}
		}
		figures := p.figures(measure, values)
		for i, column := range p.columnsOf(measure) {
			row.cells[column.id()] = figures[i]
		}
	}
}

// figures are the values of columnsOf, given a measure's value in each period.
func (p groupPlan) figures(measure term, values [2]any) []any {
	own, other := measure.present(p.model.reader, values[0]), measure.present(p.model.reader, values[1])
	if p.comparison == nil {
		return []any{own}
	}
	a, ownIsNumber := own.(float64)
	b, otherIsNumber := other.(float64)
	if ownIsNumber && otherIsNumber || measure.function == "sum" { // no records add up to 0, but have no average
		return append([]any{a}, comparisonValues(a, b)...)
	}
	return []any{own, other, nil, nil}
}

// orGrandTotal returns the rows or, for a grand total of no records, its one row.
func (p groupPlan) orGrandTotal(rows []groupRow) []groupRow {
	if len(rows) > 0 || p.isGrouped() {
		return rows
	}
	row := groupRow{cells: map[string]any{}}
	p.addFigures(row)
	return []groupRow{row}
}

// groupsOf lists the rows' groups in one period.
func groupsOf(rows []groupRow, period int) (groups []group) {
	for _, row := range rows {
		if g := row.groups[period]; g != nil {
			groups = append(groups, *g)
		}
	}
	return groups
}

// page keeps the columns that were asked for and, if the groups are split by currency, those of the currencies.
func (p groupPlan) page(found groupPage, split bool) Page {
	columns := slices.DeleteFunc(p.columns(), func(c column) bool { return c.implicit && (!c.isKey() || !split) })
	page := Page{HasMore: found.hasMore, Rows: make([][]any, len(found.rows))}
	for i := range page.Rows {
		page.Rows[i] = make([]any, len(columns))
	}
	for at, column := range columns {
		page.Columns = append(page.Columns, p.nameOf(column))
		id := column.id()
		for i, row := range found.rows {
			page.Rows[i][at] = row.cells[id]
		}
	}
	return page
}
