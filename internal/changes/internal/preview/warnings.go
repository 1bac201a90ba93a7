package preview

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// warnOfRisk notices the values that make a change risky.
func (p *previewer) warnOfRisk(e *resolve.Edit, a *resolve.Assignment) {
	known, name := catalog.For(e.Model.Name()), a.Field.Name
	reschedules := known.Invitees != nil && !e.IsNew() && a.Field.Type.IsTime()
	if p.change.Request.InBulk && !e.IsNew() && isFollowed(e.Model, name) {
		p.tell(locale.New("bulk.followers", describe.Label(a.Field)), true)
	}
	switch {
	case (name == "active" || name == "x_active") && a.Value == false:
		p.warnRisky(locale.New("warning.archived"))
	case slices.Contains(known.ActsLater, name) && a.Value != false && a.Value != "no":
		p.warnRisky(locale.New("warning.acts_later", describe.Label(a.Field)))
	case known.SentLater:
		p.warnRisky(locale.New("warning.sent_later"))
	case !p.change.Request.InBulk && (slices.Contains(known.Invitees, name) || reschedules):
		p.warnRisky(locale.New("warning.invitations"))
	}
}

// isFollowed reports whether a change of a field may reach a record's followers.
func isFollowed(model *orm.Model, name string) bool {
	hasStages := model.Schema().Fields[catalog.StageField] != nil
	return model.HasChatter() &&
		(slices.Contains(catalog.FollowedFields, name) || hasStages && slices.Contains(catalog.MovingFields, name))
}

// warnOfUndo says before approval what an undo could not take back.
func (p *previewer) warnOfUndo(ctx context.Context, e *resolve.Edit) error {
	known := catalog.For(e.Model.Name())
	for _, a := range e.Assignments {
		unused := e.IsNew() && orm.IsEmpty(a.Value)
		if reason := known.WhyIrreversible(a.Field.Name); reason != "" && !unused {
			p.warnIrreversible(locale.New("warning.irreversible", reason))
		}
	}
	if e.Cascades() {
		return nil
	}
	confirmed, err := p.inConfirmedDocument(ctx, e)
	switch {
	case err != nil:
		return err
	case confirmed && e.IsNew():
		p.warnIrreversible(locale.New("warning.line_of_confirmed"))
	case confirmed && slices.ContainsFunc(odoo.Names(e.Fields()), catalog.IsQuantity):
		p.warn(locale.New("warning.quantity_of_confirmed"))
	case e.IsNew() && known.Undeletable:
		p.warnIrreversible(locale.New("warning.undeletable"))
	case e.IsNew():
		allowed, err := p.env.May(ctx, e.Model.Name(), policy.Delete, nil)
		if !allowed {
			p.warnIrreversible(locale.New("warning.undeletable"))
		}
		return err
	}
	return nil
}

// inConfirmedDocument reports whether an edit's record is a line of a document that no longer gives up lines.
func (p *previewer) inConfirmedDocument(ctx context.Context, e *resolve.Edit) (bool, error) {
	link := orm.DocumentLink(e.Model.Schema())
	if link == nil {
		return false, nil
	}
	document, err := p.env.Comodel(ctx, link)
	if err != nil || document.Schema().Fields["state"] == nil {
		return false, err
	}
	ids, err := p.env.Documents(ctx, e.Model, e.IDs)
	if err != nil {
		return false, err
	}
	if id, given := e.Values[link.Name].(int64); given {
		ids = append(ids, id)
	} else if e.Inverse == link.Name {
		ids = append(ids, e.Parents...)
	}
	found, err := p.env.Read(ctx, document, ids, "state")
	return slices.ContainsFunc(found, func(record odoo.Record) bool {
		return slices.Contains(catalog.For(document.Name()).KeepsLinesIn, record.Text("state"))
	}), err
}
