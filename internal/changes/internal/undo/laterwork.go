package undo

import (
	"maps"
	"slices"
	"sync"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// maxFindings keeps a refusal readable.
const maxFindings = 12

// laterWork collects what has happened since a change, and would be lost if it were undone.
// It is safe for concurrent use.
type laterWork struct {
	mu       sync.Mutex
	findings []locale.Message
	// about has a finding for each record that one is known to be about.
	about map[orm.Key]locale.Message
}

// add notes a finding about some records of a model. It gives no ids if it cannot tell which.
func (w *laterWork) add(finding locale.Message, model *orm.Model, ids ...int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.findings = append(w.findings, finding); w.about == nil {
		w.about = map[orm.Key]locale.Message{}
	}
	for _, id := range ids {
		w.about[orm.Key{Model: model.Name(), ID: id}] = finding
	}
}

// changed notes a field that no longer holds what the change left in it.
func (w *laterWork) changed(model *orm.Model, field *odoo.Field, record odoo.Record) {
	if slices.Contains(catalog.For(model.Name()).Progress, field.Name) {
		w.add(locale.New("undo.moved_on", describe.Name(record), describe.Label(field)), model, record.ID())
	} else {
		w.add(locale.New("undo.field_changed", describe.Label(field), describe.Name(record)), model, record.ID())
	}
}

// writtenTo notes a record of which it is only known that somebody has written to it.
func (w *laterWork) writtenTo(model *orm.Model, record odoo.Record) {
	writer := describe.Link(record.Link("write_uid"))
	w.add(locale.New("undo.record_changed", describe.Name(record), writer), model, record.ID())
}

// refusal is nil if nothing was found.
func (w *laterWork) refusal() error {
	byText := map[string]locale.Message{}
	for _, finding := range w.findings {
		byText[finding.String()] = finding
	}
	var items []locale.Message
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		if len(items) == maxFindings {
			items = append(items, locale.New("undo.item", locale.New("undo.and_more", len(byText)-maxFindings)))
			break
		}
		items = append(items, locale.New("undo.item", byText[text]))
	}
	if items == nil {
		return nil
	}
	return fault.New(fault.Invalid, "changes.later_work", locale.Join("\n", items...))
}
