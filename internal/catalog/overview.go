package catalog

import (
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// Section is a part of an overview: the first few of some records, their number, and their sums.
type Section struct {
	// Name is shared by the sections that stand in for one another, in other versions of Odoo or for other people. The
	// first that the caller can have is shown.
	Name     string
	Sequence Sequence
	// Party is the link to the contact whom a record is about, or "id". A section without one is of the person's day.
	Party string
	// Requires are fields that Odoo must show the person.
	Requires []Field
	// Domain is written in JSON.
	Domain string
	// Fields are shown where policy allows them.
	Fields []string
	Order  string
	// Opens, if set, is a link to the record that a row leads to, in place of its own.
	Opens string
	Sums  []SectionSum
	// Currency is the field that has the currency of the sums, unless that is the company's.
	Currency string
	// Trend is true if the second sum is the first one's figure for an earlier period.
	Trend bool
	Note  locale.Code
	// Model is filled in by the catalog.
	Model string
}

// SectionSum adds up a field over those of a section's records that match a further domain, if it has one.
type SectionSum struct {
	Name, Field, Domain string
	Negated             bool
}

// Sections lists those of all models, in order.
func Sections() []Section { return slices.Clone(load().sections) }
