package records

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// order checks a caller's order of the groups.
func (p groupPlan) order(ctx context.Context, asked string) ([]odoo.SortKey, error) {
	sort, err := parseOrder(asked)
	if err != nil {
		return nil, err
	}
	terms := slices.Concat(p.keys, p.measures)
	for i, key := range sort {
		name, suffix := p.cutSuffix(key.Key)
		at, err := p.find(ctx, name, terms)
		if err != nil {
			return nil, err
		}
		if at < 0 || suffix != "" && terms[at].isKey() {
			return nil, fault.New(fault.Invalid, "records.bad_group_order", key.Key)
		}
		found := terms[at]
		if found.isKey() {
			if err := found.end().checkLinkOrder(ctx); err != nil {
				return nil, err
			}
		}
		sort[i].Key = column{found, suffix}.id()
		if !found.isKey() && !found.counts() || descNullsLast.MatchString(asked) && !found.followsLink() {
			sort[i] = p.model.reader.version().NullsLast(sort[i])
		}
	}
	return sort, nil
}

// cutSuffix splits the name of a column that the comparison adds into a measure's name and the suffix. Any other name
// has no suffix.
func (p groupPlan) cutSuffix(name string) (measure, suffix string) {
	if p.comparison == nil || p.model.schema.Fields[name] != nil || slices.ContainsFunc(p.measures, named(name)) {
		return name, ""
	}
	for _, suffix := range comparisonSuffixes {
		if strings.EqualFold(name, suffix[1:]) && (len(p.measures) == 1 || p.measures[1].implicit) {
			return p.measures[0].spec, suffix
		}
		if at := len(name) - len(suffix); at > 0 && strings.EqualFold(name[at:], suffix) {
			return name[:at], suffix
		}
	}
	return name, ""
}

// named matches the term that has a name, in the caller's spelling or in Odoo's.
func named(name string) func(term) bool {
	field, modifier := splitTerm(name)
	return func(t term) bool {
		return t.spec == field+":"+modifier || slices.ContainsFunc([]string{t.asked, t.spec, t.alias},
			func(own string) bool { return own != "" && strings.EqualFold(own, name) })
	}
}

// find returns the place of the term that a name stands for, or -1. A field stands for the only term that uses it.
func (p groupPlan) find(ctx context.Context, name string, terms []term) (int, error) {
	if at := slices.IndexFunc(terms, named(name)); at >= 0 {
		return at, nil
	}
	if isCount(name) {
		return slices.IndexFunc(terms, func(t term) bool { return t.spec == odoo.Count || t.spec == "id:count" }), nil
	}
	// Policy is checked first, so that a hidden field is refused as hidden.
	field, _ := splitTerm(name)
	steps, err := p.model.path(ctx, field)
	sameField := func(t term) bool { return t.path.String() == steps.String() }
	if at := slices.IndexFunc(terms, sameField); err == nil && field == name &&
		!slices.ContainsFunc(terms[at+1:], sameField) {
		return at, nil
	}
	return -1, err
}

// fullSort is the order that was asked for, and then all other keys, so that paging is stable.
func (p groupPlan) fullSort() (sort []odoo.SortKey) {
	add := func(key odoo.SortKey) {
		if !slices.ContainsFunc(sort, func(earlier odoo.SortKey) bool { return earlier.Key == key.Key }) {
			sort = append(sort, key)
		}
	}
	for _, key := range p.sort {
		add(key)
	}
	for _, key := range p.keys {
		add(odoo.SortKey{Key: key.spec})
	}
	return sort
}

// keySort is fullSort without the measures.
func (p groupPlan) keySort() []odoo.SortKey {
	return slices.DeleteFunc(p.fullSort(), func(key odoo.SortKey) bool { return indexOf(p.keys, key.Key) < 0 })
}

func (p groupPlan) sortsDescending(key term) bool {
	return slices.ContainsFunc(p.keySort(), func(s odoo.SortKey) bool { return s.Key == key.spec && s.Descending })
}

// checkKeyOrder fails if the order that Odoo gives the keys would rank by a hidden field.
func (p groupPlan) checkKeyOrder(ctx context.Context) error {
	for _, key := range p.keys {
		if err := key.end().checkLinkOrder(ctx); err != nil {
			return err
		}
	}
	return nil
}

// sortRows puts rows into fullSort. Keys go by their groups' ranks, or else by their values, and links by their names.
func (p groupPlan) sortRows(rows []groupRow, byRank bool) {
	var orders []func(a, b groupRow) int
	columns := p.columns()
	for _, key := range p.fullSort() {
		kind := columns[slices.IndexFunc(columns, func(c column) bool { return c.id() == key.Key })].valueType()
		order := func(a, b groupRow) int {
			return compareForSort(kind, a.cells[key.Key], b.cells[key.Key], key.Descending)
		}
		if at := indexOf(p.keys, key.Key); at >= 0 && byRank {
			order = func(a, b groupRow) int { return cmp.Compare(a.groups[0].ranks[at], b.groups[0].ranks[at]) }
		}
		orders = append(orders, order)
	}
	slices.SortStableFunc(rows, func(a, b groupRow) int {
		for _, order := range orders {
			if sign := order(a, b); sign != 0 {
				return sign
			}
		}
		return 0
	})
}

// valueType is the type of the column's presented values.
func (c column) valueType() odoo.FieldType {
	switch {
	case c.granularity != "":
		return odoo.Char
	case c.counts() || c.path.last().Type.IsNumber() || c.suffix != "" && c.suffix != comparisonSuffixes[0]:
		return odoo.Float
	case c.path.last().Type.IsLink():
		return odoo.Many2one
	}
	return c.path.last().Type
}
