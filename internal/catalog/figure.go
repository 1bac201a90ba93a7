package catalog

import "odoo-mcpd/internal/odoo/domain"

// Figure is one business figure that Odoo keeps in many fields, each a copy of another or one step of arithmetic
// from it: a cost, and the value of some stock. Any of them gives the others away, so they are hidden together.
type Figure struct {
	// Covers tells an administrator what the fields are.
	Covers string
	// PlainNames, if set, is the key of Odoo's context that keeps the figure out of the names of records.
	PlainNames string
}

// Figures has, for each figure, the fields of one model that hold it.
type Figures map[*Figure][]string

func figuresByField(figures Figures) map[string]*Figure {
	byField := map[string]*Figure{}
	for figure, fields := range figures {
		for _, field := range fields {
			byField[field] = figure
		}
	}
	return byField
}

// FigureOf returns the figure that a field holds, or nil.
func FigureOf(model, field string) *Figure { return For(model).figures[field] }

// Fields lists the fields that hold the figure.
func (f *Figure) Fields() []Field { return load().figureFields[f] }

// Exclusion leaves out the records that hold a hidden figure in fields which other records use for something else:
// a journal item's price is a sale price on one line, and the cost on the next.
type Exclusion struct {
	Figure *Figure
	// Requires is a field that the model has wherever such records can exist.
	Requires string
	// Keep selects the other records.
	Keep domain.Node
	// Note says what is left out.
	Note string
}
