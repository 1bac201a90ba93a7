package predict

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// This file decides what a prediction would give away. An app must not learn a hidden price by proposing a quotation
// that nobody approves.

// withholds reports whether the figures rest on something that the app may not see.
func (p *predictor) withholds(ctx context.Context) bool {
	if p.env.Plan.Withheld || len(p.Documents) == 0 {
		return p.env.Plan.Withheld
	}
	s := p.Documents[0].Shape
	if p.hasExcluded(ctx) {
		return true
	}
	if p.change.Request.Kind == change.Action {
		sources := slices.Concat(s.Totals, firstSteps(p.Button.Reads), []string{s.Party})
		return p.Button.Makes != "" && (!p.mayRead(s.Model.Name()) || !p.areVisible(ctx, s.Model, sources) ||
			s.List != nil && !p.areVisible(ctx, s.LineModel, s.Columns))
	}
	return slices.ContainsFunc(p.Documents, func(d *Document) bool { return d.Repriced || d.Redated }) &&
		(slices.ContainsFunc(s.Pricing.DrawsOn, p.isHidden) ||
			slices.ContainsFunc(s.Pricing.PricedFrom, func(model string) bool { return !p.mayRead(model) }) ||
			slices.ContainsFunc(s.Pricing.MayDrawOn, func(from catalog.Indirect) bool { return p.drawsOn(ctx, from) }))
}

// hasExcluded reports whether an app's reads leave out one of the change's records or documents.
func (p *predictor) hasExcluded(ctx context.Context) bool {
	c, documents := p.change, p.Documents[0].Model
	byModel := map[*orm.Model][]int64{c.Model: c.Request.IDs}
	for _, d := range p.Documents {
		if d.ID != 0 && documents.Name() != c.Model.Name() {
			byModel[documents] = append(byModel[documents], d.ID)
		}
	}
	for model, ids := range byModel {
		if excluded, err := model.Excludes(ctx, orm.Existing(ids)); excluded || err != nil {
			return true
		}
	}
	return false
}

// drawsOn reports whether a hidden field can go into prices as this Odoo is set up.
func (p *predictor) drawsOn(ctx context.Context, source catalog.Indirect) bool {
	if !p.isHidden(source.Field) {
		return false
	}
	found, err := p.env.Conn.SearchIDs(ctx, odoo.Search{
		Model: source.Through, Where: source.Where, Limit: 1, Context: p.env.Context.WithArchived(),
	})
	return len(found) > 0 || err != nil
}

// mayTellOutcome reports whether the app may know what a button's refusal, question or warnings rest on.
func (p *predictor) mayTellOutcome(ctx context.Context) bool {
	progress := func(fields []*odoo.Field) []string {
		return slices.DeleteFunc(odoo.Names(fields), func(name string) bool {
			return !catalog.IsQuantity(name) && !slices.Contains(catalog.StateFields, name)
		})
	}
	s, restsOn := &Shape{Document: &catalog.Document{}, Model: p.change.Model}, p.Action.RestsOn
	if len(p.Documents) > 0 {
		s = p.Documents[0].Shape
	}
	return p.mayRead(s.Model.Name()) && (restsOn == nil || !p.env.Plan.Withheld) &&
		p.areVisible(ctx, s.Model, slices.Concat(progress(s.fields()), restsOn)) &&
		(s.List == nil || p.areVisible(ctx, s.LineModel, progress(s.lineFields(p.Button.LineReads...))))
}

func (p *predictor) mayRead(model string) bool {
	grant := p.env.Caller.Grant
	return grant.Allows(model, policy.Read) || grant.Allows(catalog.For(model).Twin, policy.Read)
}

func (p *predictor) isHidden(field catalog.Field) bool {
	grant := p.env.Caller.Grant
	return grant.Hides(field.Model, field.Name) || grant.HidesFigure(field.Model, field.Name)
}

// areVisible reports whether the app may see all of some paths that this Odoo has.
func (p *predictor) areVisible(ctx context.Context, model *orm.Model, paths []string) bool {
	fields := fieldsOf(model, firstSteps(paths))
	visible, err := model.Visible(ctx, odoo.Names(fields))
	return err == nil && len(visible) == len(fields) && !slices.ContainsFunc(paths, func(path string) bool {
		name, target, follows := strings.Cut(path, ".")
		link := model.Schema().Fields[name]
		return follows && link != nil && p.isHidden(catalog.Field{Model: string(link.Relation), Name: target})
	})
}
