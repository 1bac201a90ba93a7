package records

import (
	"context"
	"regexp"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

const maxLooseWords = 6

var pluralEnding = regexp.MustCompile(`(?i)^(\pL{3,}?)(?:ies|es|s)$`)

// Find is Search with a looser second try. If no record's name contains the query, its words may match in any order, in
// the singular, or in other fields that identify the record.
func (m *Model) Find(ctx context.Context, selection Selection, fields []string, count bool) (*Page, error) {
	page, err := m.Search(ctx, selection, fields, count)
	name := strings.TrimSpace(selection.Name)
	if err != nil || len(page.Rows) > 0 || name == "" {
		return page, err
	}
	words, others := looseWords(name), m.otherNamePaths(ctx)
	if len(words) == 1 && words[0] == name && others == nil {
		return page, nil
	}
	if selection.Offset > 0 { // past the last exact match, or on a later page of the loose ones?
		first := selection
		first.Offset, first.Limit = 0, 1
		if exact, err := m.Search(ctx, first, []string{"id"}, false); err != nil || len(exact.Rows) > 0 {
			return page, err
		}
	}
	loose := domain.And{selection.Domain}
	for _, word := range words {
		var anywhere domain.Or
		for _, path := range append(others, "display_name") {
			anywhere = append(anywhere, domain.Condition{
				Path: path, Operator: domain.ILike, Value: likeEscaper.Replace(word),
			})
		}
		loose = append(loose, anywhere)
	}
	selection.Domain, selection.Name = loose, ""
	near, err := m.Search(ctx, selection, fields, count)
	if fault.Is(err, fault.Invalid, fault.Denied, fault.OdooDenied) || err == nil && len(near.Rows) == 0 {
		return page, nil
	}
	m.reader.note("notes.loose_match", name, joinNames("notes.or", others, locale.New("notes.the_name")))
	return near, err
}

// looseWords splits a name into singular words. One with a digit stays whole, or "Order 7" would find "Order 17".
func looseWords(name string) []string {
	words := strings.Fields(name)
	if len(words) > maxLooseWords || strings.ContainsAny(name, "0123456789") {
		return []string{name}
	}
	for i, word := range words {
		words[i] = pluralEnding.ReplaceAllString(word, "$1")
	}
	return words
}

// otherNamePaths lists the visible fields, other than the name, by which people identify a record.
func (m *Model) otherNamePaths(ctx context.Context) (paths []string) {
	for _, dotted := range catalog.For(m.Name()).KnownBy {
		if _, err := m.path(ctx, dotted); err == nil {
			paths = append(paths, dotted)
		}
	}
	return paths
}
