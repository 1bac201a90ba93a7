// Package resolve is the first stage of a change. It reads a request as callers write it, and finds the models,
// fields, methods and records that it names. No later stage looks at what was written.
//
// It has two halves, so that one round of calls to Odoo can serve this stage and the next:
//
//	draft, err := resolve.Parse(ctx, env, request) // reads no record, but lines that are given by name
//	draft.Prefetch(prefetch)                       // and likewise for the other stages; then prefetch.Run
//	err = draft.Resolve(ctx)                       // completes draft.Change
//
// It refuses what is wrong with a request whatever the records hold: a model, a method or a field that policy closes,
// a field that only Odoo may set, a value of the wrong kind, and a change that is too large.
package resolve

import (
	"iter"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

// Change is a request with all that it names. The fields that its kind does not use are zero.
type Change struct {
	// Request has every name resolved and every value as Odoo takes it.
	Request change.Request
	// OdooShaped is what the caller's request said. In Request it is always true.
	OdooShaped bool
	// Context is the one to send the change in, and Company the one that Odoo then acts in.
	Context odoo.Context
	Company odoo.Link

	// Model is nil for a custom tool that has none.
	Model *orm.Model
	// Records have the name and the company of each of the request's ids.
	Records []odoo.Record
	// Contents is all that the records have stored, if they are to be deleted or acted on.
	Contents *records.Snapshot
	// Edits has one for each object of values in a create or an update, or the one for a wizard or a copy.
	Edits []*Edit

	Method action.Method
	Wizard *Wizard
	// Parameters are the values that a business action is given.
	Parameters catalog.Values

	Tool      *settings.CustomTool
	Arguments []*Assignment

	Post                    odoo.Post
	Attachments, Recipients []odoo.Record
}

// Wizard is the dialog that an action fills in.
type Wizard struct {
	Button action.Method
	// Known is what the catalog knows of it, or nil.
	Known *catalog.Dialog
	// Direct is true if it runs straight on the records. Otherwise the change's method opens it.
	Direct bool
}

// AllEdits yields the edits, each followed by those of its lines.
func (c *Change) AllEdits() iter.Seq[*Edit] {
	return func(yield func(*Edit) bool) { yieldEdits(c.Edits, yield) }
}

func yieldEdits(edits []*Edit, yield func(*Edit) bool) bool {
	for _, e := range edits {
		if !yield(e) {
			return false
		}
		for _, a := range e.Assignments {
			if a.List != nil && !yieldEdits(a.List.Lines(odoo.CommandCreate, odoo.CommandUpdate), yield) {
				return false
			}
		}
	}
	return true
}

// Path is a place in a request, from the outside in, such as: order_line, item 2, product_id.
type Path []locale.Message

// At returns the path of a place inside this one.
func (p Path) At(place locale.Message) Path { return append(slices.Clip(p), place) }

// Field returns the path of a field or an argument inside this one.
func (p Path) Field(name string) Path { return p.At(locale.Text(name)) }

// Wrap puts the path before a failure's message. It leaves nil alone.
func (p Path) Wrap(err error) error {
	for _, place := range slices.Backward(p) {
		err = fault.Within(place, err)
	}
	return err
}
