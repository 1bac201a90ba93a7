package catalog

import (
	"slices"
	"strings"
)

// StageFields say, on any model, how far a record has come, though Odoo may leave them writable.
var StageFields = []string{"state", "locked", "is_locked"}

// Progress lists the fields that change when a record moves on, as an order does when it is confirmed,
// delivered or invoiced.
func Progress(model string) []string {
	fields := slices.Clone(StageFields)
	for _, app := range apps {
		fields = append(fields, strings.Fields(app.progress[model])...)
	}
	return fields
}

// KeepsLines reports whether Odoo refuses to delete the lines of a document in a state, though it lets more be added.
func KeepsLines(model, state string) bool {
	return slices.ContainsFunc(apps, func(app app) bool {
		return slices.Contains(strings.Fields(app.keepsLines[model]), state)
	})
}

// DeletableWhenNew is false for a model whose records Odoo deletes only after an action, such as cancelling them.
func DeletableWhenNew(model string) bool {
	return !slices.ContainsFunc(apps, func(app app) bool {
		return slices.Contains(strings.Fields(app.undeletable), model)
	})
}

// Lines names the lists that hold what people enter under a record.
// It is nil where those are all the lists of its ".line" model.
func Lines(model string) (lists []string) {
	for _, app := range apps {
		lists = append(lists, strings.Fields(app.lines[model])...)
	}
	return lists
}
