package records

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

const (
	// maxGroups bounds the groups that the gateway itself compares, filters or merges.
	maxGroups = 50_000
	memberIDs = "id:array_agg"
)

// group is one of a plan's groups, with values as Odoo gives them.
type group struct {
	// keys and ranks have an item for each of the plan's keys, and tallies for each of its measures.
	keys    []any
	tallies []tally
	// ranks say where Odoo sorts each key, among groups that are equal in the keys that sort before it.
	ranks   []int
	members []int64
}

// keyText is a text that is equal for equal keys.
func keyText(keys ...any) string {
	var text strings.Builder
	for _, key := range keys {
		if link := odoo.LinkOf(key); link.ID != 0 {
			key = link.ID
		}
		fmt.Fprintf(&text, "%#v,", key)
	}
	return text.String()
}

// firstGroups asks Odoo for the groups of the page, and for one more that tells whether there are more.
func (p groupPlan) firstGroups(ctx context.Context) ([]group, error) {
	grouping := odoo.Grouping{Search: p.search, Sort: p.fullSort()}
	grouping.Limit++
	return p.groups(ctx, grouping)
}

// allGroups returns the groups of all pages, with their ranks.
func (p groupPlan) allGroups(ctx context.Context) ([]group, error) {
	if p.followsLinksItself() {
		return p.groupsAlongLinks(ctx)
	}
	if err := p.checkComputedSize(ctx); err != nil {
		return nil, err
	}
	grouping := odoo.Grouping{Search: p.search, Sort: p.keySort(), Having: p.havingInOdoo()}
	grouping.Limit, grouping.Offset = maxGroups+1, 0
	groups, err := p.groups(ctx, grouping)
	if err != nil {
		return nil, err
	}
	if len(groups) > maxGroups {
		return nil, p.errTooManyGroups()
	}
	p.rank(groups)
	return groups, p.addComputed(ctx, groups)
}

func (p groupPlan) errTooManyGroups() error {
	return fault.New(fault.Invalid, "totals.too_many_groups", maxGroups, strings.Join(specs(p.keys), ", "))
}

// rank numbers the keys of groups that are in Odoo's order. That order cannot be told from their values: stages go by
// their sequence, and texts by the database's collation.
func (p groupPlan) rank(groups []group) {
	order := p.keySort()
	for i := range groups {
		g := &groups[i]
		g.ranks = make([]int, len(p.keys))
		same := i > 0
		for _, key := range order {
			at := indexOf(p.keys, key.Key)
			g.ranks[at] = i
			if same = same && keyText(g.keys[at]) == keyText(groups[i-1].keys[at]); same {
				g.ranks[at] = groups[i-1].ranks[at]
			}
		}
	}
}

// groups sends one grouping to Odoo.
func (p groupPlan) groups(ctx context.Context, grouping odoo.Grouping) ([]group, error) {
	grouping.By, grouping.Aggregates = specs(p.keys), p.aggregates()
	rows, err := p.model.reader.conn.Groups(ctx, grouping)
	groups := make([]group, len(rows))
	for i, row := range rows {
		answer := func(spec string) any {
			if at := slices.Index(grouping.Aggregates, spec); at >= 0 {
				return row[len(p.keys)+at]
			}
			return nil
		}
		g := group{keys: row[:len(p.keys)], tallies: make([]tally, len(p.measures)), members: idsIn(answer(memberIDs))}
		for at, measure := range p.measures {
			g.tallies[at] = p.tallyOf(measure, g.keys, answer)
		}
		groups[i] = g
	}
	return groups, err
}

// aggregates lists what Odoo is asked of each group.
func (p groupPlan) aggregates() (list []string) {
	var wanted []string
	for _, measure := range p.measures {
		wanted = append(wanted, p.partsOf(measure)...)
	}
	if p.listsMembers {
		wanted = append(wanted, memberIDs)
	}
	for _, spec := range wanted {
		if !slices.Contains(list, spec) {
			list = append(list, spec)
		}
	}
	return list
}

func idsIn(list any) []int64 { return odoo.Record{"ids": list}.IDs("ids") }
