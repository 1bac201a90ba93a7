package catalog

import (
	"slices"
	"strings"
)

// StageFields say, on any model, how far a record has come, though Odoo may leave them writable.
var StageFields = []string{"state", "locked", "is_locked"}

// Progress lists the fields that change when a record moves on, as an order does when it is confirmed, delivered or invoiced.
func Progress(model string) []string {
	fields := slices.Clone(StageFields)
	for _, app := range apps {
		fields = append(fields, strings.Fields(app.progress[model])...)
	}
	return fields
}

// KeepsLines reports whether Odoo refuses to delete the lines of a document in a state, though it lets more be added.
func KeepsLines(model, state string) bool {
	return slices.ContainsFunc(apps, func(app app) bool { return slices.Contains(strings.Fields(app.keepsLines[model]), state) })
}

// DeletableWhenNew is false for a model whose records Odoo deletes only after an action, such as cancelling them.
func DeletableWhenNew(model string) bool {
	return !slices.ContainsFunc(apps, func(app app) bool { return slices.Contains(strings.Fields(app.undeletable), model) })
}

// Sync is some fields that Odoo keeps the same on a record and on the one that it links to, whichever of them is written.
type Sync struct {
	Link string
	// Fields maps the record's fields to those of the linked record.
	Fields map[string]string
	// Triggers are the fields, Link among them, that make Odoo copy all of Fields.
	Triggers []string
	// List, if set, is the inverse of Link. The records in it get the values too.
	List string
}

// SyncOf returns what a model's records share with the one that they link to. It may have no fields.
func SyncOf(model string) Sync {
	for _, app := range apps {
		if sync, ok := app.syncs[model]; ok {
			return sync
		}
	}
	return Sync{}
}

// PrivateLink is a kind of record that links to Target, that record rules keep from some users, and that no list of Target holds.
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
