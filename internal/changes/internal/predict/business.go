package predict

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// businessAction has an action of the catalog say what it will do.
func (p *predictor) businessAction(ctx context.Context, a catalog.Action) (err error) {
	c, env := p.change, business.NewEnv(p.env)
	a.Form, a.Model, a.User, a.Company = c.Parameters, c.Model.Name(), p.env.Caller.User.ID, p.env.CompanyID()
	for _, id := range c.Request.IDs {
		planned, unsettled := env.Planned(catalog.Ref{Model: a.Model, ID: id})
		a.Planned, a.Unsettled = a.Planned || planned, a.Unsettled || unsettled
	}
	a.Planned = a.Planned || p.env.InvolvesPlanned()
	a.Earlier, a.HasLater = earlierRecords(p.env.Plan), p.env.Plan.HasLater
	if err := p.addRecords(ctx, &a); err != nil {
		return err
	}
	if p.Action, err = c.Method.Business.Prepare(ctx, env, a); err != nil {
		return err
	}
	mayKnow := env.AppMaySee(ctx, p.Action.DrawsOn...)
	p.OutcomeWithheld, p.Withheld = !mayKnow || !p.mayTellOutcome(ctx), p.Withheld || !mayKnow
	switch {
	case p.Action.Refusal.IsZero():
		return p.conclude(ctx, a)
	case p.OutcomeWithheld:
		return fault.New(fault.Invalid, "actions.refusal_withheld", c.Method.Method)
	}
	return fault.New(fault.Invalid, "actions.refused", c.Method.Method, p.Action.Refusal)
}

func earlierRecords(plan *orm.Plan) (refs []catalog.Ref) {
	for _, step := range plan.Earlier {
		for _, records := range []change.Recordset{step.Made, step.ActedOn} {
			for _, id := range records.IDs {
				refs = append(refs, catalog.Ref{Model: records.Model, ID: id})
			}
		}
	}
	return refs
}

// setLines gives a document's lines the values that a business action leaves in them.
func (d *Document) setLines(all []catalog.Values) {
	d.After.Lines, d.set = slices.Clone(d.After.Lines), orm.Merged(d.set)
	for i, values := range all[:min(len(all), len(d.After.Lines))] {
		d.After.Lines[i] = orm.Merged(d.After.Lines[i], odoo.Record(values))
	}
}

// businessButton is how the stages treat a business action's records.
func businessButton(action *catalog.BusinessAction, model string) *catalog.Button {
	button := action.Button
	if action.Creates() {
		button.Makes = model
	}
	return &button
}

// plainRecords returns the records of a business action that are no documents.
func (p *predictor) plainRecords(ctx context.Context) (records []catalog.Record, _ error) {
	c := p.change
	found, err := business.NewEnv(p.env).Read(ctx, c.Model.Name(), c.Request.IDs, p.plainReads()...)
	for _, values := range found {
		records = append(records, catalog.Record{Values: values})
	}
	return records, err
}

func (p *predictor) plainReads() []string {
	return append(firstSteps(p.Button.Reads), "name", "company_id")
}
