package records

import (
	"context"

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

// headings describes the plan's columns. split says whether those of the currencies show.
func (p groupPlan) headings(ctx context.Context, split bool) Headings {
	described := map[string]Heading{}
	var labels []string
	keys, _ := partition(p.keys, func(key term) bool { return split || !key.implicit })
	for _, key := range keys {
		if described[key.asked] = key.heading(); !key.implicit {
			labels = append(labels, key.label().String())
		}
	}
	for _, measure := range p.measures {
		if !measure.implicit {
			described[measure.asked] = measure.measureHeading(keys)
		}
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
	switch isKey := t.isKey(); {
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

func (t term) measureHeading(keys []term) Heading {
	heading := t.heading()
	if t.currency != (amountCurrency{}) {
		heading.Kind, heading.Mixed = AmountColumn, t.currency.unknown
	}
	if at := indexOf(keys, t.currency.key); at >= 0 {
		heading.CurrencyIn = keys[at].asked
	}
	return heading
}
