package catalog

import (
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// Noun is what people call the records of a model. Odoo's own label can mislead: an invoice is a "Journal Entry".
type Noun struct {
	Plural   string
	Sequence Sequence
	// Model is filled in by the catalog.
	Model string
}

// Nouns lists those of all models, in the order in which to name them.
func Nouns() []Noun { return slices.Clone(load().nouns) }

// OtherNames lists what a model is called in other versions of Odoo, earlier or later.
func OtherNames(model string) []string {
	return slices.DeleteFunc(slices.Clone(load().versions[model]), func(name string) bool { return name == model })
}

// RetiredOption is a value of a selection that the field Successor replaces, in the versions that have that field.
type RetiredOption struct {
	Value, Successor string
	Refusal          locale.Code
}
