package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/form"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// From Odoo 17 it is the form that says when a field is read-only, and write takes the value regardless. This file holds an update to the form.

// stageFields say how far a record has come, though Odoo may leave them writable.
var stageFields = []string{"state", "locked", "is_locked"}

// bookkeepingFields are edited in the list of journal items, also once their entry is posted.
var bookkeepingFields = []string{"analytic_distribution", "analytic_account_id", "analytic_tag_ids", "date_maturity", "blocked", "no_followup"}

// locks is what the forms say about some fields of a model.
type locks struct {
	places map[string]form.Places
	// own and parents are the fields that decide, of the record and of the one that it is a line of.
	own, parents []*odoo.Field
	link         *odoo.Field
	parent       *records.Model
}

func (p *plan) locksOn(ctx context.Context, model *records.Model, fields []*odoo.Field) (*locks, error) {
	return once(p, "locks "+model.Name()+" "+strings.Join(namesOf(fields), " "), func() (*locks, error) {
		l := &locks{places: map[string]form.Places{}}
		if err := p.findPlaces(ctx, l, model, fields); err != nil {
			return nil, err
		}
		var own, parents []string
		for _, field := range fields {
			for _, name := range l.places[field.Name].Names() {
				if name, ofParent := strings.CutPrefix(name, form.Parent); ofParent {
					parents = append(parents, name)
				} else {
					own = append(own, name)
				}
			}
		}
		var err error
		if l.own, err = settled(ctx, model, own); err == nil && l.parent != nil {
			l.parents, err = settled(ctx, l.parent, parents)
		}
		return l, err
	})
}

// settled keeps the visible fields that an update cannot set. A lock that one more value would lift, as a
// contact's company locks its address, is a help in typing rather than a rule, and would only hinder ordinary work.
func settled(ctx context.Context, model *records.Model, names []string) ([]*odoo.Field, error) {
	fields, err := model.Visible(ctx, unique(names))
	return slices.DeleteFunc(fields, func(field *odoo.Field) bool { return !field.Readonly && !slices.Contains(stageFields, field.Name) }), err
}

// findPlaces looks for the fields in the model's form and, for a model such as sale.order.line, in the lists of its document's.
func (p *plan) findPlaces(ctx context.Context, l *locks, model *records.Model, fields []*odoo.Field) error {
	own, err := p.form(ctx, model.Name())
	if err != nil {
		return err
	}
	for _, field := range fields {
		l.places[field.Name] = own.Fields[field.Name]
	}
	if l.link = documentLink(model.Schema()); l.link == nil {
		return nil
	}
	if l.parent, err = p.reader.Changing(ctx, string(l.link.Relation)); err != nil {
		return err
	}
	document, err := p.form(ctx, l.parent.Name())
	if err != nil {
		return err
	}
	for _, list := range listsOf(l.parent.Schema(), model.Name(), l.link) {
		for _, field := range fields {
			places := document.Fields[list.Name+"."+field.Name]
			if field.Name == l.link.Name { // to set it is to take the line out of the list
				places = document.Fields[list.Name].ForLines()
			}
			if !slices.Contains(bookkeepingFields, field.Name) {
				l.places[field.Name] = slices.Concat(l.places[field.Name], places)
			}
		}
	}
	return nil
}

// documentLink is the field that leads from a line to its document, or nil.
func documentLink(schema *odoo.Schema) *odoo.Field {
	if document, isLine := strings.CutSuffix(schema.Model, ".line"); isLine {
		for _, name := range schema.Names {
			if field := schema.Fields[name]; field.Type == odoo.Many2one && field.Required && string(field.Relation) == document {
				return field
			}
		}
	}
	return nil
}

// listsOf finds the lists in which a document shows the lines that link to it.
func listsOf(document *odoo.Schema, lines string, link *odoo.Field) (lists []*odoo.Field) {
	for _, name := range document.Names {
		if field := document.Fields[name]; string(field.Relation) == lines && string(field.Inverse) == link.Name {
			lists = append(lists, field)
		}
	}
	return lists
}

// toRead names what the checks of a write to the fields need to know of a record.
func (p *plan) toRead(ctx context.Context, model *records.Model, fields []*odoo.Field) ([]string, error) {
	l, err := p.locksOn(ctx, model, fields)
	if err != nil {
		return nil, err
	}
	names := namesOf(slices.Concat(fields, l.own))
	if names = append(names, companyFacts(model.Name(), fields)...); len(l.parents) > 0 {
		names = append(names, l.link.Name)
	}
	if model.Schema().Fields["state"] != nil && slices.ContainsFunc(fields, (*odoo.Field).DependsOnState) {
		names = append(names, "state")
	}
	return names, nil
}

// write gathers what the checks of a write to the fields read.
func (a *lookahead) write(ctx context.Context, model *records.Model, ids []int64, fields []*odoo.Field) error {
	names, err := a.toRead(ctx, model, fields)
	if err != nil {
		return err
	}
	a.read(model, ids, names...)
	l, err := a.locksOn(ctx, model, fields)
	if err == nil && len(l.parents) > 0 {
		a.later = append(a.later, func() {
			for _, line := range a.known.recall(model.Name(), ids) {
				a.read(l.parent, []int64{line.Link(l.link.Name).ID}, namesOf(l.parents)...)
			}
		})
	}
	return err
}

// locked returns the first of the fields that is read-only in the record's present state, or nil. The record holds what toRead names.
func (p *plan) locked(ctx context.Context, model *records.Model, record odoo.Record, fields []*odoo.Field) (*odoo.Field, error) {
	l, err := p.locksOn(ctx, model, fields)
	if err != nil {
		return nil, err
	}
	values := note(form.Values{}, "", record, l.own)
	if len(l.parents) > 0 {
		found, err := p.held(ctx, l.parent, []int64{record.Link(l.link.Name).ID}, namesOf(l.parents)...)
		if err != nil {
			return nil, err
		}
		for _, parent := range found {
			note(values, form.Parent, parent, l.parents)
		}
	}
	for _, field := range fields {
		if field.DependsOnState() && field.ReadonlyIn(record.Text("state")) || l.places[field.Name].Locked(values) {
			return field, nil
		}
	}
	return nil, nil
}

func (p *plan) checkUnlocked(ctx context.Context, s subject, fields []*odoo.Field, held []odoo.Record) error {
	if s.isNew() {
		return nil
	}
	for _, record := range held {
		if field, err := p.locked(ctx, s.model, record, fields); err != nil {
			return err
		} else if field != nil {
			return fault.New(fault.Invalid, "%s: It is read-only while record %d is in its present state. %s", field.Name, record.ID(), p.lockHint(ctx, s, record))
		}
	}
	return nil
}

func (p *plan) lockHint(ctx context.Context, s subject, record odoo.Record) string {
	if link := documentLink(s.model.Schema()); link != nil {
		return "Leave it out, or first have an action reopen its " + string(link.Relation) + "."
	}
	return "Leave it out, or first have an action reopen the record." + p.offeredOn(ctx, s.model, record.ID())
}

// checkMovable refuses to take lines out of a document whose lines are locked.
func (p *plan) checkMovable(ctx context.Context, s subject, link *odoo.Field) error {
	fields := []*odoo.Field{link}
	names, err := p.toRead(ctx, s.model, fields)
	if err != nil {
		return err
	}
	held, err := p.find(ctx, s.model, s.ids, names...)
	if err != nil {
		return err
	}
	return p.checkUnlocked(ctx, s, fields, held)
}

// checkDocumentOpen refuses to put a line into a document whose lines are locked, by way of the line's own link.
func (p *plan) checkDocumentOpen(ctx context.Context, s subject, done *edited) error {
	link := documentLink(s.model.Schema())
	if link == nil {
		return nil
	}
	id, given := done.values[link.Name].(int64)
	if !given {
		return nil
	}
	document, err := p.reader.Changing(ctx, string(link.Relation))
	if err != nil {
		return err
	}
	lists := listsOf(document.Schema(), s.model.Name(), link)
	names, err := p.toRead(ctx, document, lists)
	if err != nil {
		return err
	}
	found, err := p.find(ctx, document, []int64{id}, names[len(lists):]...)
	if err != nil {
		return err
	}
	locked, err := p.locked(ctx, document, found[0], lists)
	if locked != nil {
		return fault.New(fault.Invalid, "%s: Record %d takes no more lines in its present state. %s", link.Name, id, p.lockHint(ctx, subject{model: document}, found[0]))
	}
	return err
}
