package resolve

import (
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// Edit is the values for a new record, or for some records that exist.
type Edit struct {
	Path  Path
	Model *orm.Model
	// IDs is empty for a new record.
	IDs []int64
	// Inverse, for a line of a one2many, is its field that leads to the parents, and Parents are those that exist.
	Inverse string
	Parents []int64
	// IsWizard is true for the record of a dialog, whose form fills in what is not given.
	IsWizard bool
	// CopyOf are the records of which the new ones are copies, and from which they get what is not given.
	CopyOf []int64

	// Assignments are in the order in which they are shown, and Values holds them as Odoo takes them.
	Assignments []*Assignment
	Values      change.Values
	// Before is what each record holds now in the assigned fields. For a new record it is one that holds nothing.
	Before []odoo.Record
}

// IsNew reports whether the edit creates a record.
func (e *Edit) IsNew() bool { return len(e.IDs) == 0 }

// Op is the operation that policy and Odoo must allow.
func (e *Edit) Op() policy.Operation {
	if e.IsNew() {
		return policy.Create
	}
	return policy.Write
}

// Fields lists the assigned fields.
func (e *Edit) Fields() []*odoo.Field {
	fields := make([]*odoo.Field, len(e.Assignments))
	for i, a := range e.Assignments {
		fields[i] = a.Field
	}
	return fields
}

// Assignment returns that of a field, or nil.
func (e *Edit) Assignment(field string) *Assignment {
	if at := slices.IndexFunc(e.Assignments, func(a *Assignment) bool { return a.Field.Name == field }); at >= 0 {
		return e.Assignments[at]
	}
	return nil
}

// Cascades reports whether the record is a line of a new document, with which Odoo would delete it whatever the
// rights on lines.
func (e *Edit) Cascades() bool {
	link := orm.DocumentLink(e.Model.Schema())
	return link != nil && e.Inverse == link.Name && len(e.Parents) == 0
}

// Owner returns the record that the values say an attachment, a message or the like belongs to.
// ok is false unless they name both its model and its id.
func (e *Edit) Owner() (owner orm.Key, ok bool) {
	field, _ := policy.OwnerField(e.Model.Name())
	owner.Model, _ = e.Values[field].(string)
	owner.ID, ok = e.Values["res_id"].(int64)
	return owner, ok && owner.Model != "" && e.Inverse == ""
}

// Assignment is the value for one field.
type Assignment struct {
	Path  Path
	Field *odoo.Field
	// Value is as Odoo takes it. It is nil for a File, which is kept apart.
	Value any

	// One of these is set for a many2one or a reference that is not emptied, a file, and a list.
	Link odoo.Link
	File *change.File
	List *List
	// Arithmetic is set for a number that is calculated from the one which the record holds.
	Arithmetic *Arithmetic
}

// List is the change to a one2many or a many2many.
type List struct {
	// Model is that of its records, whether or not policy allows them to be changed.
	Model    *orm.Model
	Commands []*Command
	// Removed and Added have, for each record of the edit, those that leave its list and those that join it.
	// Lines that are created or Deleted are not among them.
	Removed, Added [][]int64
	Deleted        []int64

	// ambiguous is what was given, if it is two numbers that can be read as two ids or as one command.
	ambiguous []any
}

// Lines lists the edits of those commands that are of some kinds.
func (l *List) Lines(kinds ...odoo.Command) (lines []*Edit) {
	for _, c := range l.Commands {
		if slices.Contains(kinds, c.Kind) {
			lines = append(lines, c.Line)
		}
	}
	return lines
}

// Command is one command on a list. A Clear has become a Set of no records.
type Command struct {
	Path Path
	Kind odoo.Command
	// Links are the records that it names, and Line is the values of a Create or an Update.
	Links []odoo.Link
	Line  *Edit
	// Removed and Added are the existing records that it takes out of a one2many and puts into it.
	// Odoo writes to those, and may delete the first.
	Removed, Added []int64
}

// IDs lists the records that the command names.
func (c *Command) IDs() []int64 {
	ids := make([]int64, len(c.Links))
	for i, link := range c.Links {
		ids[i] = link.ID
	}
	return ids
}
