package predict

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// This file finds the documents that a change concerns, and reads them as they will be when it runs.

// needsLines reports whether the prediction rests on the lines that the change's own records have.
func (p *predictor) needsLines(s *Shape) bool {
	kind := p.change.Request.Kind
	return s.List != nil && (kind == change.Action || kind == change.Custom ||
		slices.ContainsFunc(p.change.Edits, func(e *resolve.Edit) bool {
			return s.reprices(e.Values) || s.redates(e.Values)
		}))
}

// Reads names the fields that Change reads of a record that is updated.
func Reads(model *orm.Model) []string {
	if known := catalog.For(model.Name()).Document; known != nil {
		return odoo.Names((&Shape{Document: known, Model: model}).fields())
	}
	return nil
}

func (p *predictor) prefetchDocuments(s *Shape, prefetch *orm.Prefetch) {
	c := p.change
	if s.Model.Name() == c.Model.Name() {
		p.prefetch(s, c.Request.IDs, p.needsLines(s), prefetch)
	} else if link := string(s.List.Inverse); len(c.Request.IDs) > 0 {
		prefetch.Read(c.Model, c.Request.IDs, link)
	}
	for e := range c.AllEdits() {
		if e.IsNew() && s.Pricing != nil && !e.IsWizard {
			prefetch.Defaults(e.Model.Name(), s.overridable(e.Model), c.Context)
		}
	}
}

func (p *predictor) prefetch(s *Shape, ids []int64, withLines bool, prefetch *orm.Prefetch) {
	if ids = orm.Existing(ids); len(ids) == 0 {
		return
	}
	prefetch.Read(s.Model, ids, p.reads(s, withLines)...)
	if withLines {
		prefetch.Ask("lines", func(ctx context.Context) error {
			return p.env.ReadLines(ctx, s.List, ids, p.lineReads(s))
		})
	}
}

func (p *predictor) reads(s *Shape, withLines bool) []string {
	more := append(firstSteps(p.Button.Reads), p.Button.MadeIn)
	if withLines {
		more = append(more, s.List.Name)
	}
	return odoo.Names(s.fields(more...))
}

func (p *predictor) lineReads(s *Shape) []string {
	return odoo.Names(s.lineFields(append(firstSteps(p.Button.LineReads), "name")...))
}

func firstSteps(paths []string) (names []string) {
	for _, path := range paths {
		name, _, _ := strings.Cut(path, ".")
		names = append(names, name)
	}
	return names
}

// loadDocuments fills in Documents, each with what it holds Before.
func (p *predictor) loadDocuments(ctx context.Context) error {
	s, err := p.shape(ctx)
	if s == nil || err != nil {
		return orm.UnlessRefusal(err)
	}
	withLines := true
	if s.Model.Name() == p.change.Model.Name() {
		withLines = p.needsLines(s)
		p.listDocuments(s)
	} else if err := p.listDocumentsOfLines(ctx, s); err != nil {
		return err
	}
	var ids []int64
	for _, d := range p.Documents {
		if d.ID != 0 {
			ids = append(ids, d.ID)
		}
	}
	prefetch := p.env.NewPrefetch()
	p.prefetch(s, ids, withLines, prefetch)
	if err := prefetch.Run(ctx); err != nil {
		return err
	}
	for _, d := range p.Documents {
		if err := p.load(ctx, d, withLines); fault.IsRefusal(err) {
			d.Unknown = true
		} else if err != nil {
			return err
		}
		d.After = s.complete(d.asGiven())
	}
	return nil
}

func (p *predictor) load(ctx context.Context, d *Document, withLines bool) error {
	if d.ID == 0 {
		return nil
	}
	found, err := p.env.Find(ctx, d.Model, []int64{d.ID}, p.reads(d.Shape, withLines)...)
	if err != nil {
		return err
	}
	d.Before.Values = found[0]
	if planned := p.env.Plan.Planned(d.Model.Name(), d.ID); planned != nil && (planned.Lines != nil || d.ID < 0) {
		d.Before.Lines = p.plannedLines(d, planned)
	} else if withLines {
		d.Before.Lines, err = p.env.Read(ctx, d.LineModel, found[0].IDs(d.List.Name), p.lineReads(d.Shape)...)
	}
	return err
}

// listDocuments lists the records of a change to documents.
func (p *predictor) listDocuments(s *Shape) {
	c := p.change
	if c.Request.Kind != change.Create && c.Request.Kind != change.Update {
		for _, id := range c.Request.IDs {
			p.Documents = append(p.Documents, &Document{Shape: s, ID: id})
		}
		return
	}
	for _, e := range c.Edits {
		for i, before := range e.Before {
			d := &Document{
				Shape: s, ID: before.ID(), Edit: e, values: change.Values{}, updated: map[int64]*resolve.Edit{},
				Repriced: s.Pricing != nil && e.IsNew() || s.reprices(e.Values), Redated: s.redates(e.Values),
			}
			for _, a := range e.Assignments {
				d.assign(a, i)
			}
			p.Documents = append(p.Documents, d)
		}
	}
}

// assign notes one of the values for the nth record of an edit.
func (d *Document) assign(a *resolve.Assignment, n int) {
	switch {
	case a.Field.Type == odoo.Binary || a.Field.Type == odoo.One2many && d.List == nil:
	case a.Field.Type != odoo.One2many:
		d.values[a.Field.Name] = a.Value
	case a.Field.Name == d.List.Name:
		d.created, d.removed = a.List.Lines(odoo.CommandCreate), slices.Concat(a.List.Deleted, a.List.Removed[n])
		for _, line := range a.List.Lines(odoo.CommandUpdate) {
			d.updated[line.IDs[0]] = line
		}
		d.Unknown = d.Unknown || d.Pricing != nil && len(a.List.Added[n]) > 0
	case a.Field.Relation == d.List.Relation: // another way to the lines, such as a journal entry's items
		d.Unknown = d.Pricing != nil
	}
}

// listDocumentsOfLines lists the documents whose lines a change creates, updates or deletes by themselves.
func (p *predictor) listDocumentsOfLines(ctx context.Context, s *Shape) error {
	c, link := p.change, string(s.List.Inverse)
	documentOf := func(id int64) *Document {
		at := slices.IndexFunc(p.Documents, func(d *Document) bool { return d.ID == id })
		if at < 0 {
			at = len(p.Documents)
			p.Documents = append(p.Documents, &Document{
				Shape: s, ID: id, Repriced: true, updated: map[int64]*resolve.Edit{},
			})
		}
		return p.Documents[at]
	}
	lines, err := p.env.Read(ctx, c.Model, c.Request.IDs, link)
	for _, line := range lines {
		if c.Request.Kind == change.Delete {
			d := documentOf(line.Link(link).ID)
			d.removed = append(d.removed, line.ID())
		}
	}
	for _, e := range c.Edits {
		if id, given := e.Values[link].(int64); given && e.IsNew() {
			d := documentOf(id)
			d.created = append(d.created, e)
		} else if given { // a line that moves alters two documents
			documentOf(id).Unknown = true
		}
		for _, line := range lines {
			if slices.Contains(e.IDs, line.ID()) && s.repricesLine(e.Values) {
				documentOf(line.Link(link).ID).updated[line.ID()] = e
			}
		}
	}
	return err
}

// repricesLine reports whether writing some values to a line can alter its document's amounts.
func (s *Shape) repricesLine(values change.Values) bool {
	return orm.HasAny(values, s.Columns) ||
		slices.ContainsFunc(fieldsOf(s.LineModel, s.Columns), func(column *odoo.Field) bool {
			return dependsOn(s.LineModel.Schema(), column, values)
		})
}
