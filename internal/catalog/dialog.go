package catalog

import (
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// Dialog is a wizard that is run straight on its records. A wizard trusts its active_ids to be of the model that it
// was written for, and ordinary users cannot ask Odoo which that is, so the catalog lists the pairs.
// Any other wizard is reached through the button that opens it.
type Dialog struct {
	// A rule that names Method on Model allows the dialog on the records of Source, which the catalog fills in.
	Model, Method, Source string
	Label                 string
	// Opener is the button that does nothing but open it, if it has one.
	Opener string
	// Shown are the fields that the person sees, whether they were given or not.
	Shown []string
	// Button says what Method does, and Reads are the further fields of the form that its Predict needs.
	Button *Button
	Reads  []string
	// Assumes, if set, gives what the form will hold for so many records that it cannot be opened on yet.
	Assumes func(records int) Values
	// PreviewedForOne are the fields that may be previewed only for a single record.
	PreviewedForOne []string
	// Context, if set, gives the keys that Odoo's own button adds to active_ids.
	Context func(ids []int64) map[string]any
	// Ignores, if set, finds what Odoo ignores when the form holds some values.
	Ignores func(form map[string]any) Ignored
}

// Ignored is the fields that a dialog's form hides, given its other values.
// Odoo takes a value for them, and ignores it.
type Ignored struct {
	Fields []string
	// Fix tells the caller how to make them count.
	Fix locale.Message
	// Instead tells the person what happens without them.
	Instead string
}

// Dialogs lists the dialogs of all models.
func Dialogs() []Dialog { return slices.Clone(load().dialogs) }
