package records

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// This file reads a query for one model. For invoices, "Acme unpaid invoices last month" has a kind, two filters and
// the word Acme. For tasks it has a filter and three words.

const maxQueryWords = 10

// fillers are what a question says about the answer that it wants, and not about the record.
var fillers = relevance.Split(`record, detail, information, info, data, list, search, lookup, get, odoo, latest, recent,
	status, history, summary, overview, related, regarding, named, called, number, amount, total, email, phone, please`)

// terms are what a query asks of one model's records.
type terms struct {
	// kinds has the conditions of the phrases that name the model, of which one must hold.
	kinds   domain.Or
	filters []wordFilter
	// words are the others. Each must be in one of the searched fields.
	words relevance.Sentence
}

// wordFilter is a condition with the words that ask for it. They may be part of a name instead, as in "Ready Mat".
type wordFilter struct {
	where domain.Node
	words relevance.Sentence
}

func (m *Model) termsOf(ctx context.Context, t *target) (read terms) {
	rest := slices.Clone(t.query)
	for _, kind := range m.takeFilters(ctx, rest, t.names()) {
		read.kinds = append(read.kinds, kind.where)
	}
	if t.named && m.schema.Fields["partner_id"] != nil { // as in "orders of the customer Acme"
		m.takeFilters(ctx, rest, []catalog.Filter{{Phrases: catalog.For("res.partner").Aliases}})
	}
	if start, end := dates.Find(rest, m.reader.now()); end > 0 {
		period := odoo.Equal(m.dateField(), rest[start:end].String())
		if m.canFilter(ctx, period) {
			read.filters = append(read.filters, wordFilter{period, take(rest[start:end])})
		}
	}
	read.filters = append(read.filters, m.takeFilters(ctx, rest, m.stateFilters())...)
	if read.words = significant(rest); read.words == nil && read.kinds == nil && read.filters == nil {
		read.words = rest
	}
	read.words = paginate(read.words, 0, maxQueryWords)
	return read
}

func significant(words relevance.Sentence) (kept relevance.Sentence) {
	for _, word := range words {
		if word != "" && !relevance.IsStopWord(word) && fillers.Index(relevance.Sentence{word}) < 0 {
			kept = append(kept, word)
		}
	}
	return kept
}

// take blanks some words of a sentence, and returns them.
func take(words relevance.Sentence) relevance.Sentence {
	defer clear(words)
	return slices.Clone(words)
}

// takeFilters takes the phrases of the usable filters out of a sentence, the longest first.
func (m *Model) takeFilters(ctx context.Context, from relevance.Sentence, known []catalog.Filter) (taken []wordFilter) {
	var asked []wordFilter
	for _, filter := range known {
		for _, phrase := range filter.Phrases {
			if words := relevance.Split(phrase); from.Index(words) >= 0 {
				if where, err := domain.Parse(cmp.Or(filter.Domain, "[]")); err == nil && m.canFilter(ctx, where) {
					asked = append(asked, wordFilter{where, words})
				}
			}
		}
	}
	slices.SortStableFunc(asked, func(a, b wordFilter) int { return cmp.Compare(len(b.words), len(a.words)) })
	for _, filter := range asked {
		if at := from.Index(filter.words); at >= 0 {
			taken = append(taken, wordFilter{filter.where, take(from[at : at+len(filter.words)])})
		}
	}
	return taken
}

// stateFilters are those of the catalog, and one for each of the model's states, by its label.
func (m *Model) stateFilters() []catalog.Filter {
	filters := slices.Clip(catalog.For(m.Name()).Keywords.States)
	if state := m.schema.Fields["state"]; state != nil {
		for _, option := range state.Options {
			filters = append(filters, catalog.Filter{
				Phrases: []string{string(option[1])}, Domain: `[["state", "=", "` + string(option[0]) + `"]]`,
			})
		}
	}
	return filters
}

func (m *Model) dateField() string { return cmp.Or(catalog.For(m.Name()).Keywords.Date, "date") }

// canFilter reports whether this Odoo has the fields and values of a domain, and policy shows them.
func (m *Model) canFilter(ctx context.Context, where domain.Node) bool {
	for _, condition := range domain.Conditions(where) {
		if m.searchablePath(ctx, condition.Path) == nil {
			return false
		}
	}
	_, err := m.checkDomain(ctx, where)
	return err == nil
}

// searchablePath is path for a name that only some versions have: it does not ask Odoo again about a missing field.
// It is nil unless the caller may filter on it.
func (m *Model) searchablePath(ctx context.Context, dotted string) (steps path) {
	for name := range strings.SplitSeq(dotted, ".") {
		var err error
		if steps != nil {
			if m, err = m.linked(ctx, steps.last()); err != nil {
				return nil
			}
		}
		fields, err := m.visibleAmong(ctx, []string{name}, 1)
		if err != nil || fields == nil || (step{m, fields[0]}).checkFilterable() != nil {
			return nil
		}
		steps = append(steps, step{m, fields[0]})
	}
	return steps
}

// where is the condition that a record meets the terms, with its words at any of the paths.
func (t terms) where(paths []string, loose bool) domain.Node {
	holds := func(words relevance.Sentence) domain.Node {
		all := domain.And{}
		for _, word := range words {
			anywhere := domain.Or{}
			for _, path := range paths {
				anywhere = append(anywhere, domain.Condition{
					Path: path, Operator: domain.ILike, Value: likeEscaper.Replace(relevance.Singular(word)),
				})
			}
			all = append(all, anywhere)
		}
		return all
	}
	all := domain.And{}
	if t.kinds != nil {
		all = append(all, t.kinds)
	}
	for _, filter := range t.filters {
		if inName := significant(filter.words); inName != nil {
			filter.where = domain.Or{filter.where, holds(inName)}
		}
		all = append(all, filter.where)
	}
	if !loose {
		return append(all, holds(t.words))
	}
	some := domain.Or{}
	for _, part := range t.parts() {
		some = append(some, holds(part))
	}
	return append(all, some)
}

// parts are those of the words that may be enough to know a record by: a number or an address, two neighbours, and a
// word that stands alone with a capital or is one of two.
func (t terms) parts() (parts []relevance.Sentence) {
	hasCapital := func(at int) bool {
		if at < 0 || at >= len(t.words) {
			return false
		}
		first, _ := utf8.DecodeRuneInString(t.words[at])
		return unicode.IsUpper(first)
	}
	for i, word := range t.words {
		isCode := strings.ContainsAny(word, "0123456789@") && len(word) > len("2026")
		isName := hasCapital(i) && !hasCapital(i-1) && !hasCapital(i+1)
		if len(t.words) > 1 && len(word) > 2 && (isCode || isName || len(t.words) == 2 && !hasCapital(1-i)) {
			parts = append(parts, t.words[i:i+1])
		}
		if len(t.words) > 2 && i > 0 {
			parts = append(parts, t.words[i-1:i+1])
		}
	}
	return parts
}
