package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo/domain"
)

// removalStrategies are the categories and locations that say which lots leave first, each with that method.
type removalStrategies struct{ categories, locations []Values }

const removalMethod = "removal_strategy_id.method"

func readRemovalStrategies(ctx context.Context, env Env, moves []Values) (s removalStrategies, err error) {
	hasLots := func(move Values) bool { return move.holds("product_id.tracking", "lot", "serial") }
	if !slices.ContainsFunc(moves, hasLots) {
		return s, nil
	}
	const link = "removal_strategy_id"
	isSet := domain.Not{Node: unset(link)}
	if s.categories, err = env.Search(ctx, Search{Model: "product.category", Where: isSet}, link); err != nil {
		return s, err
	}
	innermostFirst := Search{Model: locationModel, Where: isSet, Order: "parent_path desc"}
	if s.locations, err = env.Search(ctx, innermostFirst, link); err != nil {
		return s, err
	}
	return s, readPaths(ctx, env, pathLink{
		slices.Concat(s.categories, s.locations), link, "product.removal",
		[]string{removalMethod},
	})
}

// sort puts the stock that a move can draw on, oldest first, in the order in which Odoo takes it.
func (s removalStrategies) sort(move Values, stock []*supply) {
	owner := withID(s.categories, move.linked(ProductField).ref("categ_id"))
	for _, location := range s.locations {
		if owner == nil && isWithin(move.linked("location_id"), location.id()) {
			owner = location
		}
	}
	sortBy := func(key func(*supply) string) {
		slices.SortStableFunc(stock, func(a, b *supply) int { return strings.Compare(key(a), key(b)) })
	}
	switch {
	case owner.holds(removalMethod, "lifo"):
		slices.Reverse(stock)
	case owner.holds(removalMethod, "fefo"):
		sortBy(func(s *supply) string { return cmp.Or(s.text("removal_date"), "never") })
	case owner.holds(removalMethod, "closest"):
		sortBy(func(s *supply) string { return s.linked("location_id").text("display_name") })
	}
	// Stock without a lot comes last.
	slices.SortStableFunc(stock, func(a, b *supply) int { return int(min(b.lot.id, 1) - min(a.lot.id, 1)) })
}
