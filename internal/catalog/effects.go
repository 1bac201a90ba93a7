package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// This file is what a write does besides storing its values, which an undo must know.

// Irreversible says why a write to a field cannot be undone, or "" if it can.
func Irreversible(model, field string) (reason string) {
	for _, app := range apps {
		reason = cmp.Or(reason, app.irreversible[Field{model, field}], app.irreversible[Field{Model: model}])
	}
	return reason
}

// Maintained returns the group of fields that Odoo keeps in step with a field, itself among them, or nil.
// To write an old value into one would put it out of step, as a journal item's balance with its price.
func Maintained(model, field string) []string {
	for _, app := range apps {
		for _, group := range app.maintained[model] {
			if fields := strings.Fields(group); slices.Contains(fields, field) {
				return fields
			}
		}
	}
	return nil
}

// IsDated reports whether a read-only field notes when something happened. Odoo would note the time of an undo in it.
func IsDated(model, field string) bool {
	return slices.ContainsFunc(apps, func(app app) bool {
		return slices.Contains(strings.Fields(app.dated[model]), field)
	})
}

// Sync is some fields that Odoo keeps the same on a record and on the one that it links to,
// whichever of them is written.
type Sync struct {
	Link string
	// Fields are the record's. Renamed has the linked record's name for those where that differs.
	Fields  []string
	Renamed map[string]string
	// Triggers are the fields, Link among them, that make Odoo copy all of Fields.
	Triggers []string
	// List, if set, is the inverse of Link. Those of its records that Covers accepts get the values too; it looks at
	// Facts.
	List   string
	Facts  []string
	Covers func(record map[string]any) bool
}

// Syncs lists what a model's records share with those that they link to.
func Syncs(model string) (syncs []Sync) {
	for _, app := range apps {
		syncs = append(syncs, app.syncs[model]...)
	}
	return syncs
}

// Cascade says that a write to one of a record's Triggers makes Odoo set Fields on the records of Model that Link to
// it.
type Cascade struct{ Triggers, Model, Link, Fields string }

// Cascades lists those that start at a model.
func Cascades(model string) (cascades []Cascade) {
	for _, app := range apps {
		cascades = append(cascades, app.cascades[model]...)
	}
	return cascades
}

// PrivateLink is a kind of record that links to Target, that record rules keep from some users,
// and that no list of Target holds.
// Such a user has no way to learn whether one exists.
type PrivateLink struct {
	Target string
	// Records names them in the plural.
	Records string
	// UsedBy is the group that users are in where such records are in use, and SeenBy the group that sees them all.
	UsedBy, SeenBy string
}

// PrivateLinks lists those that lead to a model.
func PrivateLinks(target string) (links []PrivateLink) {
	for _, app := range apps {
		for _, link := range app.privateLinks {
			if link.Target == target {
				links = append(links, link)
			}
		}
	}
	return links
}
