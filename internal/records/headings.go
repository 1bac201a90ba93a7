package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Heading says what a column holds, so that a view can show it to a person. It comes from definitions alone.
type Heading struct {
	Label string     `json:"label"`
	Kind  ColumnKind `json:"kind"`
	// Granularity is set for a group that is a period.
	Granularity string `json:"granularity,omitzero"`
	// Options are the labels of a selection's values.
	Options map[string]string `json:"options,omitempty"`
	// Additive is true for a sum or a count, which is zero for a group without records.
	Additive bool `json:"additive,omitzero"`
	// CurrencyIn names the column that tells an amount's currency, if the rows may differ in it.
	CurrencyIn string `json:"currency_in,omitzero"`
	// Mixed is true for an amount that may add up several currencies.
	Mixed bool `json:"mixed,omitzero"`
}

// ColumnKind is the part that a column has in a chart.
type ColumnKind string

// The kinds. The first three tell rows apart, and the last three can be drawn.
const (
	SectionColumn  ColumnKind = "section"
	GroupColumn    ColumnKind = "group"
	CurrencyColumn ColumnKind = "currency"
	DetailColumn   ColumnKind = "detail"
	DateColumn     ColumnKind = "date"
	AmountColumn   ColumnKind = "amount"
	NumberColumn   ColumnKind = "number"
	PercentColumn  ColumnKind = "percent"
)

// Headings describe a table.
type Headings struct {
	Title   string             `json:"title"`
	Columns map[string]Heading `json:"headings"`
	// Figure names the column to draw first, and Stack those that add up to it.
	Figure string   `json:"figure,omitzero"`
	Stack  []string `json:"stack,omitempty"`
}

// headings describes the columns that running the plan gave.
func (p groupPlan) headings(ctx context.Context, columns []string) Headings {
	described := map[string]Heading{}
	var labels []string
	for _, key := range p.keys {
		labels = append(labels, key.label().String())
	}
	keys := slices.Clone(p.keys)
	for _, name := range columns[min(len(p.keys)+len(p.measures), len(columns)):] {
		if added, err := p.model.groupKey(ctx, name); err == nil { // it keeps currencies apart
			added.asked = name
			keys = append(keys, added)
		}
	}
	for _, key := range keys {
		described[key.asked] = key.heading()
	}
	for _, measure := range p.measures {
		described[measure.asked] = p.measureHeading(ctx, measure, keys)
	}
	title := p.model.label(ctx)
	if labels != nil {
		title = locale.New("view.by", title, joinNames("notes.and", labels))
	}
	return Headings{Title: title.String(), Columns: described}
}

func (m *Model) label(ctx context.Context) locale.Message {
	key := odoo.SchemaKey{Model: m.Name(), Lang: m.reader.context.Lang, Rights: m.reader.caller.User.Rights}
	if label, err := m.reader.conn.ModelLabel(ctx, key); err == nil && label != m.Name() {
		return locale.Text(label)
	}
	return locale.New("view.totals") // only a word is lost, and Odoo never tells it to a portal user
}

var functionLabels = map[string]locale.Code{
	"avg": "view.avg", "min": "view.min", "max": "view.max", "count": "view.count",
	"count_distinct": "view.count_distinct", "bool_and": "view.bool_and", "bool_or": "view.bool_or",
}

func (t term) label() locale.Message {
	if len(t.path) == 0 || t.spec == "id:count" {
		return locale.New("view.records")
	}
	var labels []locale.Message
	for _, s := range t.path {
		labels = append(labels, locale.Text(string(s.field.Label)))
	}
	if code, ok := functionLabels[t.function]; ok {
		return locale.New(code, locale.Join(" / ", labels...))
	}
	return locale.Join(" / ", labels...)
}

func (t term) heading() Heading {
	heading := Heading{Label: t.label().String(), Granularity: t.granularity, Additive: t.counts() || t.function == "sum"}
	if t.counts() {
		heading.Kind = NumberColumn
		return heading
	}
	field := t.path.last()
	switch isKey := t.function == ""; {
	case isKey && field.Relation == "res.currency":
		heading.Kind = CurrencyColumn
	case isKey:
		heading.Kind = GroupColumn
	case field.Type.IsNumber():
		heading.Kind = NumberColumn
	case field.Type.IsTime():
		heading.Kind = DateColumn
	default:
		heading.Kind = DetailColumn
	}
	heading.Options = make(map[string]string, len(field.Options))
	for _, option := range field.Options {
		heading.Options[string(option[0])] = string(option[1])
	}
	return heading
}

func (p groupPlan) measureHeading(ctx context.Context, measure term, keys []term) Heading {
	heading := measure.heading()
	if measure.counts() {
		return heading
	}
	currency, isAmount := p.model.CurrencyOf(measure.path.last())
	if !isAmount {
		return heading
	}
	at := slices.Index(specs(keys), currency)
	if company := slices.Index(specs(keys), "company_id"); at < 0 && company >= 0 && p.companyTells(ctx, currency) {
		at = company
	}
	if at >= 0 {
		heading.CurrencyIn = keys[at].asked
	}
	heading.Kind, heading.Mixed = AmountColumn, p.model.reader.noted("notes.mixed_currencies", measure.asked)
	return heading
}

// companyTells reports whether the companies differ in a currency that the rows could not be grouped by.
func (p groupPlan) companyTells(ctx context.Context, currency string) bool {
	if _, err := p.model.groupKey(ctx, currency); err == nil || !p.model.isCompanyCurrency(currency) {
		return false
	}
	common, _ := p.model.reader.commonCurrency(ctx) // in doubt, they are kept apart
	return common == ""
}
