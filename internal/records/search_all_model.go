package records

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// This file searches one of the models of a search across models.

const (
	// maxOwnTexts bounds the short texts that are searched in a model that the catalog does not know.
	maxOwnTexts = 8
	// maxLongTextWords bounds the words that are looked for in long texts. Each takes a call: see outsideTokens.
	maxLongTextWords = 4
)

func (r *Reader) searchModel(ctx context.Context, t *target, limit int) (found modelHits, err error) {
	m, err := r.Model(ctx, t.Model)
	if err != nil {
		return found, err
	}
	read := m.termsOf(ctx, t)
	paths := m.searchedPaths(ctx, t, read)
	if t.loose && read.parts() == nil || paths == nil && read.words != nil {
		return found, nil
	}
	fields, err := m.hitFields(ctx, paths)
	if err != nil {
		return found, err
	}
	search := func(where domain.Node) (*Page, error) {
		return m.Search(ctx, Selection{Domain: where, Limit: limit, IncludeArchived: read.words != nil},
			odoo.Names(fields), false)
	}
	page, err := search(read.where(paths, t.loose))
	if linked, own := partition(paths, isDotted); fault.Is(err, fault.OdooDenied) && linked != nil {
		page, err = search(read.where(own, t.loose)) // Odoo may have closed only a linked model
	}
	if err != nil {
		return found, err
	}
	pages := []*Page{page}
	if page.HasMore && read.words != nil && slices.Contains(paths, "display_name") {
		// The record of just this name may be beyond the page.
		exact, err := search(domain.And{read.where(paths, t.loose), domain.Condition{
			Path: "display_name", Operator: domain.In, Value: []any{t.query.String(), read.words.String()},
		}})
		if err != nil {
			return found, err
		}
		pages = append(pages, exact)
	}
	found.hasMore = page.HasMore
	for _, page := range pages {
		for i, id := range page.IDs {
			if !slices.ContainsFunc(found.hits, func(hit Hit) bool { return hit.ID == id }) {
				found.hits = append(found.hits, m.hitOf(t, read, id, fields, page.Rows[i][1:]))
			}
		}
	}
	return found, nil
}

func isDotted(path string) bool { return strings.Contains(path, ".") }

// searchedPaths lists the visible paths at which a record may have a query's words.
func (m *Model) searchedPaths(ctx context.Context, t *target, read terms) (paths []string) {
	known := catalog.For(m.Name())
	if named, err := m.searchableNameFields(ctx); err == nil && named != nil {
		paths = []string{"display_name"}
	}
	candidates := slices.Concat(known.KnownBy, known.Keywords.Paths)
	if contact := m.schema.Fields["partner_id"]; contact != nil && contact.Stored {
		candidates = append(candidates, catalog.ContactPaths...)
		if strings.Contains(read.words.String(), "@") {
			candidates = append(candidates, catalog.ContactEmailPath)
		}
	}
	if t.named {
		candidates = append(candidates, known.Keywords.LinePaths...)
	}
	if !known.IsCommon() {
		candidates = append(candidates, m.shortTexts()...)
		if t.named || m.HasChatter() {
			candidates = append(candidates, catalog.TextFields...)
		}
	}
	withLongTexts := !t.loose && len(read.words) <= maxLongTextWords && read.filters == nil
	for _, dotted := range candidates {
		steps := m.searchablePath(ctx, dotted)
		if steps != nil && steps.last().Type.IsText() && (withLongTexts || !mayHoldURLs(steps.last())) &&
			!slices.Contains(paths, dotted) {
			paths = append(paths, dotted)
		}
	}
	return paths
}

func (m *Model) shortTexts() (names []string) {
	for _, name := range m.defaultNames(false) {
		if field := m.schema.Fields[name]; field != nil && field.Type == odoo.Char && field.Stored &&
			!mayHoldURLs(field) && !m.isName(name) {
			names = append(names, name)
		}
	}
	return paginate(names, 0, maxOwnTexts)
}

// titleNames are the fields that follow a record's name in its title.
func (m *Model) titleNames() []string {
	known := catalog.For(m.Name())
	names := slices.Concat(catalog.TitleFacts, []string{m.dateField()}, known.Keywords.Facts)
	if slices.Contains(known.ListFields, "company_id") && m.reader.seesSeveralCompanies() {
		names = append(names, "company_id")
	}
	return names
}

func (m *Model) kindField() string { return catalog.For(m.Name()).Keywords.Kind }

// hitFields are those that make a record's title, and the short ones that may have matched.
func (m *Model) hitFields(ctx context.Context, paths []string) ([]*odoo.Field, error) {
	names := slices.Concat([]string{"display_name", m.kindField(), "active", "name"}, m.titleNames(),
		catalog.IdentifierFields, paths)
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		field := m.schema.Fields[name]
		return name != "display_name" && (field == nil || !field.Stored && field.Related == "" || mayHoldURLs(field))
	})
	return m.visibleAmong(ctx, names, len(names))
}

func (m *Model) hitOf(t *target, read terms, id int64, fields []*odoo.Field, row []any) Hit {
	texts, archived := map[string]string{}, false
	var own []string
	for i, field := range fields {
		texts[field.Name] = valueText(field, row[i])
		archived = archived || field.Name == "active" && row[i] == false
		if field.Type == odoo.Char && (m.isName(field.Name) || slices.Contains(catalog.IdentifierFields, field.Name)) {
			own = append(own, texts[field.Name])
		}
		if field.Type == odoo.Datetime {
			texts[field.Name], _, _ = strings.Cut(texts[field.Name], "T")
		}
	}
	hit := Hit{
		Model: m.Name(), ID: id, Kind: cmp.Or(texts[m.kindField()], t.Label), Name: texts["display_name"],
		URL: m.URL(id), Partial: t.loose,
	}
	for _, name := range m.titleNames() {
		if fact := texts[name]; fact != hit.Kind && fact != hit.Name {
			hit.Facts = append(hit.Facts, fact)
		}
	}
	if hit.score = t.score(read.words, own, hit.Facts); archived {
		hit.Facts, hit.score = append(hit.Facts, locale.New("search.archived").String()), hit.score-0.5
	}
	return hit
}

// score ranks a record by its names and its other facts. One that is called just what was asked comes first, then one
// of a model that the query names, and then one that has the words in its own name.
func (t *target) score(words relevance.Sentence, names, facts []string) (score float64) {
	isCalled := func(asked relevance.Sentence) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			own := relevance.Split(name)
			return asked != nil && (own.Equal(asked) || significant(own).Equal(asked))
		})
	}
	share := func(texts ...string) (found float64) {
		all := relevance.Split(strings.Join(texts, " "))
		for i, word := range words {
			if all.Index(words[i:i+1]) >= 0 {
				found++
			} else if strings.Contains(strings.ToLower(all.String()), strings.ToLower(word)) {
				found += 0.4
			}
		}
		return found / float64(max(1, len(words)))
	}
	switch {
	case isCalled(t.query):
		score = 8
	case isCalled(words), t.loose && slices.ContainsFunc(terms{words: words}.parts(), isCalled):
		score = 3
	}
	if t.named {
		score += 4
	}
	return score + share(names...) + share(slices.Concat(names, facts)...)
}
