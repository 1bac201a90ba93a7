package preview

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// prefetchMembers reads together the records that leave a list or join one.
func (p *previewer) prefetchMembers(ctx context.Context) error {
	prefetch := p.env.NewPrefetch()
	for e := range p.change.AllEdits() {
		for _, a := range e.Assignments {
			if a.List != nil && !e.IsNew() { // those of a new record have been found with their names
				prefetch.Names(a.List.Model, slices.Concat(a.List.Removed...))
				prefetch.Names(a.List.Model, slices.Concat(a.List.Added...))
			}
		}
	}
	return prefetch.Run(ctx)
}

// list adds a row to each record's entry, with the lines that change. Its errors carry their path.
func (p *previewer) list(ctx context.Context, e *resolve.Edit, a *resolve.Assignment, entries []change.Entry) error {
	var lines []change.Entry
	for _, c := range a.List.Commands {
		written, err := p.command(ctx, a.Field, c)
		if err != nil {
			return err
		}
		lines = append(lines, written...)
	}
	if len(a.List.Deleted) > 0 {
		model, err := p.env.Comodel(ctx, a.Field)
		if err != nil {
			return err
		}
		deleted, err := p.deleted(ctx, model, a.List.Deleted)
		if err != nil {
			return a.Path.Wrap(err)
		}
		lines = append(lines, deleted...)
	}
	for i := range entries {
		removed, added := a.List.Removed[i], a.List.Added[i]
		moved, err := describe.ListDiff(ctx, p.env, a.List.Model, removed, added)
		if err == nil && !e.IsNew() {
			err = p.warnOfArchived(ctx, a.List.Model, added)
		}
		if err != nil {
			return a.Path.Wrap(err)
		}
		p.dependOn(removed, added)
		row := change.Row{Label: describe.Label(a.Field), Field: a.Field.Name, Lines: slices.Concat(moved, lines)}
		entries[i].Rows = append(entries[i].Rows, row)
	}
	return nil
}

// command returns the entry of a line that is created or updated, and warns of lines that leave or join a one2many.
func (p *previewer) command(ctx context.Context, list *odoo.Field, c *resolve.Command) ([]change.Entry, error) {
	if line := c.Line; line != nil {
		entries, err := p.edit(ctx, line)
		if err == nil && !line.IsNew() {
			err = c.Path.Wrap(p.translations.CheckLine(ctx, line.Model, line.IDs[0], line.Values))
		}
		return entries, err
	}
	if len(c.Removed) > 0 {
		p.prepared.Risky = true
		p.warnIrreversible(locale.New("warning.lines_removed"))
		model, err := p.env.Comodel(ctx, list)
		if err == nil {
			_, err = p.dependOnContents(ctx, model, c.Removed)
		}
		if err != nil {
			return nil, c.Path.Wrap(err)
		}
	}
	if len(c.Added) > 0 {
		p.warnIrreversible(locale.New("warning.lines_moved"))
	}
	return nil, nil
}

// warnOfArchived notices that archived records join an existing list. Odoo then neither shows them in it nor takes
// them out again.
func (p *previewer) warnOfArchived(ctx context.Context, model *orm.Model, added []int64) error {
	active := orm.ActiveField(model)
	if active == nil {
		return nil
	}
	found, err := p.env.Read(ctx, model, added, active...)
	if slices.ContainsFunc(found, func(record odoo.Record) bool { return record[active[0]] == false }) {
		p.warnIrreversible(locale.New("warning.archived_added"))
	}
	return err
}
