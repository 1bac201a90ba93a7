package catalog

import (
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo/domain"
)

// Figure is one business figure that Odoo keeps in many fields, each a copy of another or one step of arithmetic
// from it: a cost, and the value of some stock. Any of them gives the others away, so they are hidden together.
type Figure struct {
	// Covers tells an administrator what the fields are.
	Covers string
	// PlainNames, if set, is the key of Odoo's context that keeps the figure out of the names of records.
	PlainNames string
	fields     []Field
}

var figures = indexFigures()

func indexFigures() map[Field]*Figure {
	index := map[Field]*Figure{}
	for _, app := range apps {
		for figure, models := range app.figures {
			for model, names := range models {
				for name := range strings.FieldsSeq(names) {
					index[Field{model, name}] = figure
					figure.fields = append(figure.fields, Field{model, name})
				}
			}
		}
	}
	return index
}

// FigureOf returns the figure that a field holds, or nil.
func FigureOf(model, field string) *Figure { return figures[Field{model, field}] }

// Fields lists the fields that hold the figure, in no order.
func (f *Figure) Fields() []Field { return f.fields }

var quantity = regexp.MustCompile(`(^|_)(qty|quantity)($|_)`)

// IsQuantity reports whether a field counts goods.
// Odoo recomputes some of these when an amount changes, yet none tells it.
func IsQuantity(field string) bool { return quantity.MatchString(field) }

// Exclusion leaves out the records that hold a hidden figure in fields which other records use for something else:
// a journal item's price is a sale price on one line, and the cost on the next.
type Exclusion struct {
	figure *Figure
	model  string
	// Requires is a field that the model has wherever such records can exist.
	Requires string
	// Keep selects the other records.
	Keep domain.Node
	// Note says what is left out.
	Note string
}

// Exclusions lists those that some hidden figures bring to a model.
func Exclusions(model string, hidden []*Figure) (found []Exclusion) {
	for _, app := range apps {
		for _, exclusion := range app.exclusions {
			if exclusion.model == model && slices.Contains(hidden, exclusion.figure) {
				found = append(found, exclusion)
			}
		}
	}
	return found
}

func unset(path string) domain.Node {
	return domain.Condition{Path: path, Operator: domain.Equal, Value: false}
}

func differs(path, value string) domain.Node {
	return domain.Condition{Path: path, Operator: domain.NotEqual, Value: value}
}
