package catalog

import "slices"

// Recipe is the call that answers a common question, with the conditions that are easy to forget.
// With Aggregates it is a call of aggregate_records, and otherwise of search_records.
type Recipe struct {
	// Sequence decides between recipes that answer the same question.
	Sequence Sequence
	// Phrases lead to it: all the words of one must be in the question. See relevance.Sentence.Cover.
	Phrases []string
	// Report names the one that answers better. The recipe is then only for those who cannot have it.
	Report string
	// Gives is the same for the recipes that stand in for one another in different versions of Odoo.
	Gives string

	// Model is filled in by the catalog.
	Model string
	// Domain is written in JSON. In it, "$period" is the question's period, or else Period.
	Domain, Period              string
	Fields, GroupBy, Aggregates []string
	Order                       string
	Limit                       int
	Count                       bool
}

// Recipes lists those of all models, in order.
func Recipes() []Recipe { return slices.Clone(load().recipes) }

// Skill is a set of instructions that comes with the gateway, for whoever may read its model.
type Skill struct {
	Name, Description, Instructions string
	// Creates is true if it is only for those who may create records too.
	Creates bool
	// Model is filled in by the catalog.
	Model string
}

// Skills lists those of all models, by name.
func Skills() []Skill { return slices.Clone(load().skills) }
