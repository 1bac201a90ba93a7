package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/records"
)

// From Odoo 17 it is the form that says when a field is read-only, and write takes the value regardless.
// This file holds an update to the form.

// locks is what the forms say about some fields of a model.
type locks struct {
	places map[string]form.Places
	// own and parents are the fields that decide, of the record and of the one that it is a line of.
	own, parents []*odoo.Field
	link         *odoo.Field
	parent       *records.UnfilteredModel
	// reads names all that is needed of the record.
	reads []string
}

func (p *plan) locksOn(ctx context.Context, model *records.UnfilteredModel, fields []*odoo.Field) (*locks, error) {
	return once(p, "locks "+model.Name()+" "+strings.Join(odoo.Names(fields), " "), func() (*locks, error) {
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
		if l.reads = odoo.Names(l.own); len(l.parents) > 0 {
			l.reads = append(l.reads, l.link.Name)
		}
		if model.Schema().Fields["state"] != nil && slices.ContainsFunc(fields, (*odoo.Field).DependsOnState) {
			l.reads = append(l.reads, "state")
		}
		return l, err
	})
}

// settled keeps the visible fields that an update cannot set. A lock that one more value would lift, as a
// contact's company locks its address, is a help in typing rather than a rule, and would only hinder ordinary work.
func settled(ctx context.Context, model *records.UnfilteredModel, names []string) ([]*odoo.Field, error) {
	fields, err := model.Visible(ctx, unique(names))
	return slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		return isSettable(field) || followsSettable(model.Schema(), field)
	}), err
}

func isSettable(field *odoo.Field) bool {
	return !field.Readonly && !slices.Contains(catalog.StageFields, field.Name)
}

// followsSettable reports whether Odoo computes a field from nothing but values of the same record that an update
// can set, as it does whether a lead is won from its stage and its probability.
func followsSettable(schema *odoo.Schema, field *odoo.Field) bool {
	return len(field.Sources()) > 0 && !slices.Contains(catalog.StageFields, field.Name) &&
		!slices.ContainsFunc(field.Sources(), func(name string) bool {
			source := schema.Fields[name]
			return source == nil || !isSettable(source) || source.DependsOnState() || source.Type.IsMany()
		})
}

// findPlaces looks for the fields in the model's form and, for a model such as sale.order.line,
// in the lists of its document's.
func (p *plan) findPlaces(ctx context.Context, l *locks, model *records.UnfilteredModel, fields []*odoo.Field) error {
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
	if l.parent, err = p.reader.ModelForWrite(ctx, string(l.link.Relation)); err != nil {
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
			if !slices.Contains(catalog.For(model.Name()).NeverLocked, field.Name) {
				l.places[field.Name] = slices.Concat(l.places[field.Name], places)
			}
		}
	}
	return nil
}

// documentOf names the model whose lines a model holds, going by its name.
func documentOf(model string) (document string, isLine bool) {
	return strings.CutSuffix(model, ".line")
}

// documents finds the documents that some lines belong to, and the link that leads there, if the model has one.
func (p *plan) documents(
	ctx context.Context, name string, ids []int64,
) (link *odoo.Field, documents []int64, err error) {
	model, err := p.reader.ModelForLookup(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	if link = documentLink(model.Schema()); link == nil {
		return nil, nil, nil
	}
	lines, err := p.held(ctx, model, ids, link.Name)
	for _, line := range lines {
		documents = append(documents, line.Link(link.Name).ID)
	}
	return link, unique(documents), err
}

// documentLink is the field that leads from a line to its document, or nil.
func documentLink(schema *odoo.Schema) *odoo.Field {
	if document, isLine := documentOf(schema.Model); isLine {
		for _, name := range schema.Names {
			if field := schema.Fields[name]; field.Type == odoo.Many2one && field.Required &&
				string(field.Relation) == document {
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

// write gathers what the checks of a write to the fields read.
func (a *lookahead) write(
	ctx context.Context, model *records.UnfilteredModel, ids []int64, fields []*odoo.Field,
) error {
	l, err := a.locksOn(ctx, model, fields)
	if err != nil {
		return err
	}
	a.read(model, ids, append(toRead(model, fields), l.reads...)...)
	if len(l.parents) > 0 {
		a.later = append(a.later, func() {
			for _, line := range a.known.recall(model.Name(), ids) {
				a.read(l.parent, []int64{line.Link(l.link.Name).ID}, odoo.Names(l.parents)...)
			}
		})
	}
	return nil
}

// locked finds the first of the fields that is read-only in the present state of one of the records, and that record.
// It may find none.
func (p *plan) locked(
	ctx context.Context, model *records.UnfilteredModel, ids []int64, fields []*odoo.Field,
) (_ *odoo.Field, id int64, _ error) {
	l, err := p.locksOn(ctx, model, fields)
	if err != nil {
		return nil, 0, err
	}
	found, err := p.find(ctx, model, ids, l.reads...)
	for _, record := range found {
		values := withValues(form.Values{}, "", record, l.own)
		if len(l.parents) > 0 {
			parents, err := p.held(ctx, l.parent, []int64{record.Link(l.link.Name).ID}, odoo.Names(l.parents)...)
			if err != nil {
				return nil, 0, err
			}
			for _, parent := range parents {
				withValues(values, form.Parent, parent, l.parents)
			}
		}
		for _, field := range fields {
			if field.DependsOnState() && field.ReadonlyIn(record.Text("state")) || l.places[field.Name].Locked(values) {
				return field, record.ID(), nil
			}
		}
	}
	return nil, 0, err
}

func (p *plan) checkUnlocked(ctx context.Context, s subject, fields []*odoo.Field) error {
	if s.isNew() {
		return nil
	}
	field, id, err := p.locked(ctx, s.model, s.ids, fields)
	if field != nil {
		return fault.New(fault.Invalid, "changes.field_locked", field.Name, id, p.lockHint(ctx, s.model, id))
	}
	return err
}

func (p *plan) lockHint(ctx context.Context, model *records.UnfilteredModel, id int64) string {
	if link := documentLink(model.Schema()); link != nil {
		return "Leave it out, or first have an action reopen its " + string(link.Relation) + "."
	}
	return "Leave it out, or first have an action reopen the record." + p.offeredOn(ctx, model, id)
}

// checkRemovable refuses to delete or move the lines of a document whose lines are locked.
func (p *plan) checkRemovable(ctx context.Context, model *records.UnfilteredModel, ids []int64) error {
	link := documentLink(model.Schema())
	if link == nil {
		return nil
	}
	field, id, err := p.locked(ctx, model, ids, []*odoo.Field{link})
	if field != nil {
		return fault.New(fault.Invalid, "changes.line_locked", id, p.lockHint(ctx, model, id))
	}
	return err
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
	document, err := p.reader.ModelForWrite(ctx, string(link.Relation))
	if err != nil {
		return err
	}
	return fault.Within(link.Name, p.checkLinesOpen(ctx, document, []int64{id}, s.model, link))
}

// checkLinesOpen refuses to change which lines some documents have if one of their lists of those lines is locked.
// The others are ways to the same lines, which the form may not show.
func (p *plan) checkLinesOpen(
	ctx context.Context, document *records.UnfilteredModel, ids []int64, lines *records.UnfilteredModel,
	link *odoo.Field,
) error {
	if len(ids) == 0 {
		return nil
	}
	list, id, err := p.locked(ctx, document, ids, listsOf(document.Schema(), lines.Name(), link))
	if list != nil {
		return fault.New(fault.Invalid, "changes.lines_locked", id, p.lockHint(ctx, document, id))
	}
	return err
}
