package preview

import (
	"cmp"
	"context"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

// businessAction shows what an action of the catalog has said that it will do.
func (p *previewer) businessAction(ctx context.Context) error {
	c, action, button := p.change, p.prediction.Action, p.prediction.Button
	if err := cmp.Or(p.warnUnlessUndoable(ctx), p.title(ctx, button.Title), p.showContents(ctx)); err != nil {
		return err
	}
	if c.Method.Business.Summarizes {
		p.prepared.Summary.Entries = nil
	}
	for _, e := range c.Edits {
		entries, err := p.edit(ctx, e)
		if err != nil {
			return err
		}
		p.addEntries(change.Entry{Name: locale.New("actions.other_values"), Rows: entries[0].Rows})
	}
	entries, err := business.Entries(ctx, p.env, action.Entries)
	p.addEntries(entries...)
	p.dependOn(action.Basis...)
	p.dependOnRows(entries)
	for _, warning := range action.Warnings {
		p.dependOn(warning.String())
	}
	call := change.Call{Op: change.OpBusinessAction, IDs: c.Request.IDs, Makes: button.Makes, Send: action.Send}
	if action.Remaining != nil {
		call.IDs = action.Remaining
	}
	p.addCall(call)
	return cmp.Or(err, p.showPrediction(ctx))
}

// dependOnRows also binds what a comparison of figures overlooks: a row that was not there, or another unit. An action
// reads records besides its own, so nothing else in the fingerprint would tell.
func (p *previewer) dependOnRows(entries []change.Entry) {
	for _, entry := range entries {
		for _, row := range entry.Rows {
			if p.dependOnRows(row.Lines); row.Role != "" {
				p.dependOn(row.Field, cmp.Or(row.Old, row.New).String(), row.Detail.String())
			}
		}
	}
}

func (p *previewer) warnUnlessUndoable(ctx context.Context) (err error) {
	made := p.prediction.Button.Makes
	undoable := p.change.Method.Business.Undoable && !catalog.For(made).Undeletable
	if undoable {
		undoable, err = p.env.May(ctx, made, policy.Delete, nil)
	}
	if !undoable {
		p.warnIrreversible(locale.New("warning.known_action"))
	}
	return err
}
