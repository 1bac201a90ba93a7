package admin

import (
	"cmp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// affectsOtherFields reports whether the rule page has more to say once a field is hidden.
func affectsOtherFields(model, field string) bool {
	return catalog.FigureOf(model, field) != nil || catalog.Lookalikes(model, field) != nil
}

// hiddenFigure is a figure that some ticked fields hide wherever Odoo keeps it.
type hiddenFigure struct {
	*catalog.Figure
	Labels []string
}

func hiddenFigures(model string, fields picker) (figures []hiddenFigure) {
	for _, field := range fields.Choices {
		figure := catalog.FigureOf(model, field.Value)
		if !field.On || figure == nil {
			continue
		}
		at := slices.IndexFunc(figures, func(f hiddenFigure) bool { return f.Figure == figure })
		if at < 0 {
			at, figures = len(figures), append(figures, hiddenFigure{Figure: figure})
		}
		figures[at].Labels = append(figures[at].Labels, cmp.Or(field.Label, field.Value))
	}
	return figures
}

// lookalike is a proposal to hide one more field.
type lookalike struct {
	catalog.Lookalike
	Label, ModelLabel string
	// Covers says what would be hidden with it, if anything.
	Covers string
}

// visibleLookalikes lists those of a rule's hidden fields that the group leaves visible, each figure once.
func visibleLookalikes(group policy.Group, model string) (visible []catalog.Lookalike) {
	grant := group.Grant()
	for _, hidden := range group.Models[model].Hide {
		for _, l := range catalog.Lookalikes(model, strings.ToLower(hidden)) {
			figure := catalog.FigureOf(l.Model, l.Name)
			listed := slices.ContainsFunc(visible, func(other catalog.Lookalike) bool {
				return other.Field == l.Field || figure != nil && figure == catalog.FigureOf(other.Model, other.Name)
			})
			if !listed && !grant.Hides(l.Model, l.Name) && !grant.HidesFigure(l.Model, l.Name) {
				visible = append(visible, l)
			}
		}
	}
	return visible
}

// lookalikes proposes those that this Odoo has, even on a model that only another group opens.
func (r *request) lookalikes(group policy.Group, model string) ([]lookalike, error) {
	visible := visibleLookalikes(group, model)
	proposals, err := parallel.Map(r.ctx(), maxParallel, visible, func(l catalog.Lookalike) (lookalike, error) {
		fields, err := r.odoo.Fields(r.ctx(), l.Model)
		at := slices.IndexFunc(fields, func(field odoosetup.Named) bool { return field.Name == l.Name })
		if _, err = refusalAsNote(err); err != nil || at < 0 {
			return lookalike{}, err
		}
		labels, err := r.odoo.Labels(r.ctx(), []string{l.Model})
		proposal := lookalike{Lookalike: l, Label: fields[at].Label, ModelLabel: cmp.Or(labels[l.Model], l.Model)}
		if figure := catalog.FigureOf(l.Model, l.Name); figure != nil {
			proposal.Covers = figure.Covers
		}
		return proposal, err
	})
	return slices.DeleteFunc(proposals, func(proposal lookalike) bool { return proposal.Name == "" }), err
}

// hideLookalike hides one of the proposed fields. A model that the group lacks gets a rule that allows nothing.
func hideLookalike(r *request) error {
	from := r.value("model")
	model, field, _ := strings.Cut(r.value("field"), " ")
	err := r.editGroup(func(_ *settings.Config, group *policy.Group) error {
		chosen := func(l catalog.Lookalike) bool { return l.Model == model && l.Name == field }
		if !slices.ContainsFunc(visibleLookalikes(*group, from), chosen) {
			return fault.New(fault.NotFound, "admin.not_a_lookalike")
		}
		rule := group.Models[model]
		rule.Hide = sortedSet(append(rule.Hide, field))
		group.Models[model] = rule
		return nil
	})
	if err != nil {
		return err
	}
	return r.redirect(rulePath(r.value("group"), from),
		"Hid %s on %s. To show it again, untick it on that model's page.", field, model)
}
