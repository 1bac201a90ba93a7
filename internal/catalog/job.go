package catalog

import "slices"

// Job is a chain of changes that people ask for, whole or in part: "confirm and invoice" is two steps of a sale.
type Job []Step

// Jobs lists those of all models.
func Jobs() []Job { return slices.Clone(load().jobs) }

// Step is one call of a job.
type Step struct {
	// Gives says what it does, in a few words that can stand in a list.
	Gives string
	// Phrases ask for it, as those of a Recipe do. After an earlier step, those in Then are enough.
	Phrases, Then []string
	// Implied is true if the later steps need it after the earlier ones.
	Implied bool

	// Model is empty if the question chooses it.
	Model string
	// Operation is create, write or import. A step without one calls Method.
	Operation, Method string
	// ID is the name by which later steps refer to its records, in On.
	ID, On string
	// Domain and Values are written in JSON. The app fills in what stands in angle brackets. "$factor" is the
	// question's percentage, as in 1.05.
	Domain, Values string
}
