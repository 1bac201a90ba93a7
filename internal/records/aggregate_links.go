package records

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// Before Odoo 19, a grouping cannot follow a link. For partner_id.country_id the gateway has Odoo group by partner_id,
// then has it group those contacts by country_id, and merges the groups of each country.

func (t term) followsLink() bool { return len(t.path) > 1 }

func (p groupPlan) followsLinksItself() bool {
	return !p.model.reader.version().GroupsAlongLinks() && slices.ContainsFunc(p.keys, term.followsLink)
}

// rankedKey is a value of a key, and its place in the key's order.
type rankedKey struct {
	value any
	rank  int
}

// groupsAlongLinks is allGroups where the gateway follows the links.
func (p groupPlan) groupsAlongLinks(ctx context.Context) ([]group, error) {
	source := p.byFirstLinks()
	parts, err := source.allGroups(ctx)
	if err != nil {
		return nil, err
	}
	keysOf, err := parallel.Map(ctx, maxParallel, p.keys, func(key term) (func(group) []rankedKey, error) {
		return source.follow(ctx, key, parts, p.sortsDescending(key))
	})
	if err != nil {
		return nil, err
	}
	if countCombinations(parts, keysOf) > maxCombinations {
		return nil, p.errTooManyGroups()
	}
	var groups []group
	var merged [][]group
	places := map[string]int{}
	for _, part := range parts {
		for _, g := range combinations(part, keysOf) {
			id := keyText(g.keys...)
			if _, known := places[id]; !known {
				places[id], groups, merged = len(groups), append(groups, g), append(merged, nil)
			}
			merged[places[id]] = append(merged[places[id]], part)
		}
		if len(groups) > maxGroups {
			return nil, p.errTooManyGroups()
		}
	}
	for i := range groups {
		groups[i].members = membersOf(merged[i])
		for at, measure := range p.measures {
			groups[i].tallies = append(groups[i].tallies, measure.merge(talliesAt(merged[i], at)))
		}
	}
	return groups, nil
}

// byFirstLinks is the plan with only the first link of each key that follows one.
func (p groupPlan) byFirstLinks() groupPlan {
	source := p
	source.merging, source.having = true, nil
	linked, own := partition(p.keys, term.followsLink)
	source.sort, _ = partition(p.keySort(), func(key odoo.SortKey) bool { return indexOf(own, key.Key) >= 0 })
	for _, key := range linked {
		if first := key.path[:1]; indexOf(own, first.String()) < 0 {
			own = append(own, term{path: first, spec: first.String()})
		}
	}
	source.keys = own
	return source
}

// follow returns a function that gives a key's values for one of the plan's groups. A list can have several.
func (p groupPlan) follow(
	ctx context.Context, key term, groups []group, descending bool,
) (func(group) []rankedKey, error) {
	if !key.followsLink() {
		at := indexOf(p.keys, key.spec)
		return func(g group) []rankedKey { return []rankedKey{{g.keys[at], g.ranks[at]}} }, nil
	}
	at := indexOf(p.keys, key.path[0].field.Name)
	found, err := p.linkedGroups(ctx, key.path[1:], key.granularity, linkIDs(groups, at))
	// As in Odoo 19, a record that the user may not open has no value, and empty values sort after all others.
	empty, direction := rankedKey{false, len(found)}, 1
	if key.path.last().Type == odoo.Boolean {
		empty.rank = -1
	}
	if descending {
		empty.rank, direction = -empty.rank, -1
	}
	byID := map[int64][]rankedKey{}
	for rank, linked := range found {
		for _, id := range linked.members {
			byID[id] = append(byID[id], rankedKey{linked.keys[0], direction * rank})
		}
	}
	return func(g group) []rankedKey {
		if values := byID[odoo.LinkOf(g.keys[at]).ID]; values != nil {
			return values
		}
		return []rankedKey{empty}
	}, err
}

// linkedGroups groups some records by a path that starts at their model, in the order of Odoo 19. It leaves out the
// records without a value.
func (p groupPlan) linkedGroups(ctx context.Context, steps path, granularity string, ids []int64) ([]group, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	// Exclusions do not apply, since groupPath has refused a path for which they matter.
	model, key := steps[0].model.withExcluded(), term{path: steps[:1], spec: steps[0].field.Name}
	search := model.byIDs(ids)
	search.Order, search.Context = "", p.search.Context
	if len(steps) == 1 && granularity != "" {
		key.spec += ":" + granularity
	}
	read := groupPlan{model: model, search: search, keys: []term{key}, listsMembers: true}.allGroups
	if !steps[0].field.Groupable {
		read = func(ctx context.Context) ([]group, error) { return steps[0].groupsByReading(ctx, search) }
	}
	found, err := read(ctx)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(g group) bool { return g.keys[0] == false })
	if len(steps) == 1 {
		slices.SortStableFunc(found, func(a, b group) int {
			return cmp.Compare(odoo.LinkOf(a.keys[0]).ID, odoo.LinkOf(b.keys[0]).ID)
		})
		return found, nil
	}
	further, err := p.linkedGroups(ctx, steps[1:], granularity, linkIDs(found, 0))
	byLink := map[int64][]int64{}
	for _, g := range found {
		byLink[odoo.LinkOf(g.keys[0]).ID] = g.members
	}
	for i, g := range further {
		further[i].members = nil
		for _, link := range g.members {
			further[i].members = append(further[i].members, byLink[link]...)
		}
	}
	return further, err
}

// groupsByReading groups records by a many2many, which Odoo 14 cannot.
func (s step) groupsByReading(ctx context.Context, search odoo.Search) ([]group, error) {
	found, err := s.model.fetch(ctx, search, []path{{s}})
	if err != nil {
		return nil, err
	}
	members := map[int64][]int64{}
	for _, record := range found {
		for _, id := range record.IDs(s.field.Name) {
			members[id] = append(members[id], record.ID())
		}
	}
	target, err := s.model.linked(ctx, s.field)
	if err != nil || len(members) == 0 {
		return nil, err
	}
	named, err := s.model.reader.conn.SearchRead(ctx, target.byIDs(slices.Sorted(maps.Keys(members))),
		[]string{"display_name"})
	groups := make([]group, len(named))
	for i, record := range named {
		groups[i] = group{keys: []any{[]any{record["id"], record["display_name"]}}, members: members[record.ID()]}
	}
	return groups, err
}

// linkIDs lists the records that the groups have in one of their keys.
func linkIDs(groups []group, at int) (ids []int64) {
	for _, g := range groups {
		if id := odoo.LinkOf(g.keys[at]).ID; id != 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// maxCombinations bounds how often parts are put into groups. Each list among the keys multiplies that.
const maxCombinations = 10 * maxGroups

// countCombinations counts in a float, which cannot overflow.
func countCombinations(parts []group, keysOf []func(group) []rankedKey) (count float64) {
	for _, part := range parts {
		product := 1.0
		for _, valuesOf := range keysOf {
			product *= float64(len(valuesOf(part)))
		}
		count += product
	}
	return count
}

// combinations returns the keys and ranks of each group that a part belongs to.
func combinations(part group, keysOf []func(group) []rankedKey) []group {
	found := []group{{}}
	for _, valuesOf := range keysOf {
		var longer []group
		for _, key := range valuesOf(part) {
			for _, g := range found {
				longer = append(longer, group{
					keys: append(slices.Clip(g.keys), key.value), ranks: append(slices.Clip(g.ranks), key.rank),
				})
			}
		}
		found = longer
	}
	return found
}

func talliesAt(groups []group, at int) []tally {
	tallies := make([]tally, len(groups))
	for i, g := range groups {
		tallies[i] = g.tallies[at]
	}
	return tallies
}
