package records

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/relevance"
)

const (
	maxQueryRunes = 500
	// maxSearchedModels bounds each of the two rounds of a search. The second also takes maxLooseModels of the first.
	maxSearchedModels = 40
	maxLooseModels    = 12
	// candidatesPerModel are read and ranked. Of those, hitsPerModel are shown before any model shows more.
	candidatesPerModel = 25
	hitsPerModel       = 4
	maxHits            = 20
	maxListedHits      = 100
)

// Hit is a record that a search across models found.
type Hit struct {
	Model string
	ID    int64
	// Kind says what the record is, and Facts tell it from others of its name.
	Kind, Name string
	Facts      []string
	URL        string
	// Partial is true if it has only some of the query's words.
	Partial bool

	score float64
	// place is that among its model's hits.
	place int
}

// Hits is the result of a search across models.
type Hits struct {
	// Best come best first.
	Best []Hit
	// More are the models that have further matches, and Unsearched those that may have some.
	More, Unsearched []Allowed
}

// modelHits is what one model gave.
type modelHits struct {
	*target
	hits    []Hit
	hasMore bool
	failed  bool
}

// SearchAll finds the records of any readable model that have all the words of a query. If there are none, it looks in
// secondary models, such as lines, and for records that have some of the words.
func (r *Reader) SearchAll(ctx context.Context, query string) (*Hits, error) {
	targets, err := r.targets(ctx, query)
	if err != nil {
		return nil, err
	}
	secondary, main := partition(targets, func(t *target) bool { return t.secondary })
	main, unsearched, err := r.likeliest(ctx, main)
	if err != nil {
		return nil, err
	}
	secondary = slices.DeleteFunc(secondary, (*target).isAnalysis)
	found, err := r.searchRounds(ctx, main, paginate(secondary, 0, maxSearchedModels), candidatesPerModel)
	if err != nil {
		return nil, err
	}
	if len(found) > len(main) { // there was a second round
		unsearched = slices.Concat(unsearched, paginate(secondary, maxSearchedModels, len(secondary)))
	}
	hits := bestHits(found, maxHits)
	for _, t := range unsearched {
		hits.Unsearched = append(hits.Unsearched, t.Allowed)
	}
	return hits, nil
}

// SearchOne is SearchAll in one model, with room for more of its records.
func (r *Reader) SearchOne(ctx context.Context, model, query string) (*Hits, error) {
	targets, err := r.targets(ctx, query)
	if err != nil {
		return nil, err
	}
	if targets = slices.DeleteFunc(targets, func(t *target) bool { return t.Model != model }); len(targets) == 0 {
		return nil, r.errModelClosed(model)
	}
	found, err := r.searchRounds(ctx, targets, nil, maxListedHits)
	return bestHits(found, maxListedHits), err
}

func parseQuery(query string) (relevance.Sentence, error) {
	if utf8.RuneCountInString(query) > maxQueryRunes {
		return nil, fault.New(fault.Invalid, "records.query_too_long", maxQueryRunes)
	}
	sentence := relevance.Split(query)
	if len(sentence) == 0 {
		return nil, fault.New(fault.Invalid, "records.empty_query")
	}
	return sentence, nil
}

func (r *Reader) searchRounds(ctx context.Context, main, secondary []*target, limit int) ([]modelHits, error) {
	search := func(t *target) (modelHits, error) { return r.searchTarget(ctx, t, limit) }
	found, err := parallel.Map(ctx, maxParallel, main, search)
	if err != nil || slices.ContainsFunc(found, func(m modelHits) bool { return len(m.hits) > 0 }) {
		return found, err
	}
	second := slices.Clone(secondary)
	for _, m := range paginate(found, 0, maxLooseModels) {
		if loose := *m.target; !m.failed {
			loose.loose = true
			second = append(second, &loose)
		}
	}
	more, err := parallel.Map(ctx, maxParallel, second, search)
	return append(found, more...), err
}

// searchTarget fails only if Odoo does as a whole. One model that cannot be searched must not hide the others.
func (r *Reader) searchTarget(ctx context.Context, t *target, limit int) (found modelHits, err error) {
	own := newReader(r.conn, r.caller, r.context) // a reader's budget is that of one domain at a time
	if t.Model == attachmentModel {
		found, err = own.searchFiles(ctx, t, limit)
	} else {
		found, err = own.searchModel(ctx, t, limit)
	}
	switch {
	case fault.Is(err, fault.OdooDenied, fault.NotFound): // nothing there is the person's to read
		return modelHits{target: t}, nil
	case fault.Is(err, fault.Invalid, fault.OdooRefused, fault.OdooFailed):
		return modelHits{target: t, failed: true}, nil
	}
	found.target = t
	slices.SortStableFunc(found.hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	for i := range found.hits {
		found.hits[i].place = i
	}
	return found, err
}

// bestHits merges the hits of several models. Where scores are equal, the models take turns.
func bestHits(found []modelHits, limit int) *Hits {
	dropTwins(found)
	var first, spare []Hit
	for _, m := range found {
		share := min(hitsPerModel, len(m.hits))
		if m.named {
			share = len(m.hits)
		}
		first, spare = append(first, m.hits[:share]...), append(spare, m.hits[share:]...)
	}
	ranked := func(hits []Hit) []Hit {
		return slices.SortedStableFunc(slices.Values(hits), func(a, b Hit) int {
			return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.place, b.place))
		})
	}
	all := slices.Concat(ranked(first), ranked(spare))
	hits := &Hits{Best: ranked(paginate(all, 0, limit))}
	left := paginate(all, limit, len(all))
	for _, m := range found {
		if m.failed {
			hits.Unsearched = append(hits.Unsearched, m.Allowed)
		} else if m.hasMore || slices.ContainsFunc(left, func(hit Hit) bool { return hit.Model == m.Model }) {
			hits.More = append(hits.More, m.Allowed)
		}
	}
	return hits
}

// dropTwins keeps one of two records that people know as the same thing, such as a product and its only variant.
func dropTwins(found []modelHits) {
	for i := range found {
		for _, earlier := range found[:i] {
			if catalog.For(found[i].Model).Twin != earlier.Model {
				continue
			}
			found[i].hits = slices.DeleteFunc(found[i].hits, func(hit Hit) bool {
				return slices.ContainsFunc(earlier.hits, func(twin Hit) bool { return twin.Name == hit.Name })
			})
		}
	}
}
