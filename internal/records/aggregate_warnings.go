package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// warn adds the notes without which the figures could mislead.
func (p groupPlan) warn(ctx context.Context) error {
	if err := p.warnAboutSums(ctx); err != nil {
		return err
	}
	search := p.search
	if p.comparison != nil {
		search.Where = domain.Or{search.Where, p.comparison.otherWhere}
	}
	return p.model.warnAboutCosts(ctx, search, paths(p.measures))
}

// warnAboutSums adds a note if a sum includes records that the caller probably did not mean, such as drafts. Odoo's own
// screens filter those out, so the plain total differs from the one that people know.
func (p groupPlan) warnAboutSums(ctx context.Context) error {
	m := p.model
	sums := slices.DeleteFunc(slices.Clone(p.measures), func(t term) bool { return t.function != "sum" })
	conditions, required := domain.Conditions(p.search.Where), domain.Required(p.search.Where)
	picked := slices.ContainsFunc(required, func(c domain.Condition) bool {
		return c.Path == "id" && (c.Operator == domain.Equal || c.Operator == domain.In)
	})
	if len(sums) == 0 || picked {
		return nil
	}
	grouped := func(name string) bool { return slices.Contains(specs(p.keys), name) }
	chosen := func(name string) bool {
		return grouped(name) || slices.ContainsFunc(conditions, func(c domain.Condition) bool {
			return slices.Contains(strings.Split(c.Path, "."), name)
		})
	}
	oneKind := grouped(catalog.KindField) || slices.ContainsFunc(required, func(c domain.Condition) bool {
		list, _ := c.Value.([]any)
		return c.Path == catalog.KindField &&
			(c.Operator == domain.Equal || c.Operator == domain.In && len(list) == 1)
	})

	// Each warning names a field, and is given only if that field is visible.
	var names []string
	warnings := map[string]locale.Message{}
	add := func(name string, note locale.Message) { names, warnings[name] = append(names, name), note }
	for _, name := range catalog.StateFields {
		if cancellable(m.schema.Fields[name]) && !slices.ContainsFunc(catalog.StateFields, chosen) {
			add(name, locale.New("notes.drafts_count", name))
		}
	}
	for _, sum := range sums {
		if name := sum.path.String(); !oneKind {
			add(name+"_signed", locale.New("notes.unsigned_amount", name))
		}
	}
	known := catalog.For(m.Name())
	for _, caution := range known.SumCautions {
		if !slices.ContainsFunc(caution.Unless, chosen) {
			add(caution.Field, locale.Text(caution.Note))
		}
	}
	if m.reader.seesSeveralCompanies() && !chosen("company_id") {
		note := locale.New("notes.all_companies_own_values")
		if known.CostFields != nil { // these records use the cost in their own company
			note = locale.New("notes.all_companies")
		}
		add("company_id", note)
	}
	fields, err := m.visibleAmong(ctx, names, len(names))
	for _, field := range fields {
		m.reader.addNote(warnings[field.Name])
	}
	return err
}

// warnAboutTotals adds a note if the rows keep companies or currencies apart, and a total does not. Odoo declares many
// amounts as plain numbers, such as those of its analyses.
func (p groupPlan) warnAboutTotals(page groupPage) {
	plain, _ := partition(p.measures, func(t term) bool {
		return !t.implicit && !t.counts() && t.path.last().Type == odoo.Float && t.currency == amountCurrency{} &&
			!catalog.IsQuantity(t.path.last().Name)
	})
	for _, key := range p.keys {
		relation := key.path.last().Relation
		if plain == nil || key.implicit || relation != "res.company" && relation != "res.currency" {
			continue
		}
		if page.hasMore || p.search.Offset > 0 || slices.ContainsFunc(page.rows, func(row groupRow) bool {
			return keyText(row.cells[key.spec]) != keyText(page.rows[0].cells[key.spec])
		}) {
			p.model.reader.note("totals.across_groups", joinNames("notes.and", specs(plain)), key.spec)
		}
	}
}

func cancellable(state *odoo.Field) bool {
	return state != nil && slices.ContainsFunc(state.Options, func(option [2]odoo.Text) bool {
		return option[0] == "cancel"
	})
}
