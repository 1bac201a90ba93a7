package records

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// maxCandidates is how many records an error offers for a name that does not fit exactly one.
const maxCandidates = 5

// Resolver finds the one record that each Ref of a change stands for. It needs no rule on their models.
// It remembers what Odoo answered, so make a new one after a write. It is not safe for concurrent use.
//
//	resolver := reader.NewResolver()
//	err := resolver.Load(ctx, refs...)      // all of them together
//	link, err := resolver.Link(ctx, refs[0]) // the record, or why there is not exactly one
type Resolver struct {
	reader *UnfilteredReader
	// matches has the ids that each name could stand for, or some of them if there are many.
	matches map[Ref][]int64
	// links has, by model, each id that was read. The link is zero if the caller cannot see such a record.
	links map[string]map[int64]odoo.Link
	// refused has the refs whose lookup Odoo or policy refused.
	refused map[Ref]error
}

// NewResolver returns a resolver that knows no record yet.
func (r *UnfilteredReader) NewResolver() *Resolver {
	return &Resolver{r, map[Ref][]int64{}, map[string]map[int64]odoo.Link{}, map[Ref]error{}}
}

// Load looks up refs of any models together: it searches once for each distinct name, in parallel, and then reads
// once for each model. It fails only if Odoo gives no answer. What is wrong with one ref is left for Link to report,
// whose caller knows where the ref was given.
func (r *Resolver) Load(ctx context.Context, refs ...Ref) error {
	if err := r.searchNames(ctx, refs); err != nil {
		return err
	}
	return r.readLinks(ctx, refs)
}

// Link returns the id and display name of the one record that a ref stands for, and loads the ref if Load has not.
// If several records or none have a name, the error offers candidates.
func (r *Resolver) Link(ctx context.Context, ref Ref) (odoo.Link, error) {
	if err := cmp.Or(r.Load(ctx, ref), r.refused[ref]); err != nil {
		return odoo.Link{}, err
	}
	ids := r.candidates(ref)
	var found []odoo.Link
	for _, id := range ids {
		if link := r.links[ref.Model][id]; link.ID != 0 {
			found = append(found, link)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return odoo.Link{}, fault.New(fault.Invalid, "records.link_ambiguous", ref.Name, ref.Model, listLinks(found))
	case len(ids) > 0:
		return odoo.Link{}, NoSuchRecord(ref.Model, ids[0])
	}
	return odoo.Link{}, fault.New(fault.NotFound, "records.link_not_found", ref.Model, ref.Name, r.hint(ctx, ref))
}

// NoSuchRecord is the failure for an id that does not exist, or that the caller may not see.
func NoSuchRecord(model string, id int64) error {
	return fault.New(fault.NotFound, "records.no_such_record", model, id)
}

// candidates lists the ids that a ref could stand for. "7" could be the id 7, or an account with that code.
func (r *Resolver) candidates(ref Ref) []int64 {
	if ref.Name == "" {
		return []int64{ref.ID}
	}
	ids := r.matches[ref]
	if id, ok := numeralID(ref.Name); ok && !slices.Contains(ids, id) {
		return append(slices.Clip(ids), id)
	}
	return ids
}

// answer is what Odoo found, or else the refusal of Odoo or of policy.
type answer[T any] struct {
	found   T
	refusal error
}

// answerOf tells a refusal, which is an answer, from a failure to get one.
func answerOf[T any](found T, err error) (answer[T], error) {
	if fault.IsRefusal(err) {
		return answer[T]{refusal: err}, nil
	}
	return answer[T]{found: found}, err
}

func (r *Resolver) searchNames(ctx context.Context, refs []Ref) error {
	unknown := map[Ref]bool{}
	for _, ref := range refs {
		if _, known := r.matches[ref]; ref.Name != "" && !known {
			unknown[ref] = true
		}
	}
	named := slices.Collect(maps.Keys(unknown))
	answers, err := parallel.Map(ctx, maxParallel, named, func(ref Ref) (answer[[]int64], error) {
		return answerOf(r.search(ctx, ref))
	})
	for i, answer := range answers {
		r.matches[named[i]], r.refused[named[i]] = answer.found, answer.refusal
	}
	return err
}

func (r *Resolver) search(ctx context.Context, ref Ref) ([]int64, error) {
	model, err := r.reader.ModelForLookup(ctx, ref.Model)
	if err != nil {
		return nil, err
	}
	ids, err := model.idsNamed(ctx, ref.Name, maxCandidates+1)
	if _, isNumeral := numeralID(ref.Name); isNumeral && fault.Is(err, fault.Invalid) {
		return nil, nil // the model has no name to search, so this is an id
	}
	return ids, err
}

func (r *Resolver) readLinks(ctx context.Context, refs []Ref) error {
	unread, waiting := map[string][]int64{}, map[string][]Ref{}
	for _, ref := range refs {
		for _, id := range r.candidates(ref) {
			if _, read := r.links[ref.Model][id]; !read && r.refused[ref] == nil {
				unread[ref.Model], waiting[ref.Model] = append(unread[ref.Model], id), append(waiting[ref.Model], ref)
			}
		}
	}
	models := slices.Collect(maps.Keys(unread))
	answers, err := parallel.Map(ctx, maxParallel, models, func(model string) (answer[[]odoo.Link], error) {
		return answerOf(r.read(ctx, model, slices.Compact(slices.Sorted(slices.Values(unread[model])))))
	})
	for i, answer := range answers {
		if model := models[i]; answer.refusal == nil {
			r.remember(model, unread[model], answer.found)
		} else {
			for _, ref := range waiting[model] {
				r.refused[ref] = answer.refusal
			}
		}
	}
	return err
}

func (r *Resolver) read(ctx context.Context, name string, ids []int64) ([]odoo.Link, error) {
	model, err := r.reader.ModelForLookup(ctx, name)
	if err != nil {
		return nil, err
	}
	found, err := model.ReadUnfiltered(ctx, ids, "display_name")
	links := make([]odoo.Link, len(found))
	for i, record := range found {
		links[i] = odoo.Link{ID: record.ID(), Name: record.Text("display_name")}
	}
	return links, err
}

func (r *Resolver) remember(model string, asked []int64, found []odoo.Link) {
	if r.links[model] == nil {
		r.links[model] = map[int64]odoo.Link{}
	}
	for _, id := range asked {
		r.links[model][id] = odoo.Link{}
	}
	for _, link := range found {
		r.links[model][link.ID] = link
	}
}

// hint says how to find a record whose name fits none. A failure here loses only the list of near names.
func (r *Resolver) hint(ctx context.Context, ref Ref) locale.Message {
	if hint := catalog.For(ref.Model).NameHint; hint != "" {
		return locale.New(hint)
	}
	if near, _ := r.nearest(ctx, ref); len(near) > 0 {
		return locale.New("records.hint_nearest", listLinks(near))
	}
	return locale.New("records.hint_find_or_create")
}

func (r *Resolver) nearest(ctx context.Context, ref Ref) ([]odoo.Link, error) {
	model, err := r.reader.ModelForLookup(ctx, ref.Model)
	if err != nil {
		return nil, err
	}
	page, err := model.Search(ctx, Selection{Name: ref.Name, Limit: maxCandidates}, []string{"id"}, false)
	if err != nil {
		return nil, err
	}
	return r.read(ctx, ref.Model, page.IDs)
}

// listLinks lists the first few records, each as its id and name.
func listLinks(links []odoo.Link) string {
	var names []string
	for _, link := range links[:min(len(links), maxCandidates)] {
		names = append(names, fmt.Sprintf("%d (%.80s)", link.ID, cmp.Or(link.Name, fmt.Sprintf("#%d", link.ID))))
	}
	return strings.Join(names, ", ")
}
