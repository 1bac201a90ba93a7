package records

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// english is the language in which every name exists.
const english = "en_US"

// IDsNamed finds, for each of many folded names, the records that have it as their name, code or display name, in the
// reader's language or else in English. It takes a few calls, however many names there are.
func (m *UnfilteredModel) IDsNamed(ctx context.Context, names []string, among domain.Node) (map[string][]int64, error) {
	fields, err := m.searchableNameFields(ctx)
	fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool { return !field.Type.IsText() })
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	search := nameBatch{m.plainModel, fields, among, m.reader.context}
	found, err := search.find(ctx, names)
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return found[name] != nil })
	isTranslated := func(field *odoo.Field) bool { return field.Translated }
	if err != nil || len(rest) == 0 || search.in.Lang == english || !slices.ContainsFunc(fields, isTranslated) {
		return found, err
	}
	search.in.Lang = english
	inEnglish, err := search.find(ctx, rest)
	maps.Copy(found, inEnglish)
	return found, err
}

// nameBatch looks up names in one language.
type nameBatch struct {
	model  *Model
	fields []*odoo.Field
	among  domain.Node
	in     odoo.Context
}

func (b nameBatch) find(ctx context.Context, names []string) (map[string][]int64, error) {
	holders, err := b.holders(ctx, names)
	if err != nil {
		return nil, err
	}
	found, displayed := map[string][]int64{}, map[string]bool{}
	parts := map[string]bool{}
	for _, name := range names {
		if holders[name] != nil {
			found[name] = holders[name]
			continue
		}
		for _, part := range partsOf(name) {
			displayed[name], parts[part] = true, true
		}
	}
	var candidates []int64
	for part := range parts {
		candidates = append(candidates, holders[part]...)
	}
	if candidates == nil {
		return found, nil
	}
	where := odoo.In("id", slices.Compact(slices.Sorted(slices.Values(candidates))))
	return found, b.model.scan(ctx, b.in, where, []string{"display_name"}, func(record odoo.Record) {
		if name := Fold(record.Text("display_name")); displayed[name] {
			found[name] = append(found[name], record.ID())
		}
	})
}

// holders finds the records that hold one of the names, or a part of one that may be a display name.
func (b nameBatch) holders(ctx context.Context, names []string) (map[string][]int64, error) {
	holders := map[string][]int64{}
	for _, name := range names {
		for _, text := range append(partsOf(name), name) {
			holders[text] = nil
		}
	}
	var anyOf domain.Or
	for _, field := range b.fields {
		anyOf = append(anyOf, MayHold(field, slices.Sorted(maps.Keys(holders))))
	}
	where := domain.And{anyOf}
	if b.among != nil {
		where = append(where, b.among)
	}
	return holders, b.model.scan(ctx, b.in, where, odoo.Names(b.fields), func(record odoo.Record) {
		for _, field := range b.fields {
			text := Fold(record.Text(field.Name))
			if ids, wanted := holders[text]; wanted && (ids == nil || ids[len(ids)-1] != record.ID()) {
				holders[text] = append(ids, record.ID())
			}
		}
	})
}

// partsOf lists what may be the record's own name or code, if a name is a display name.
func partsOf(name string) (parts []string) {
	for _, pattern := range append(slices.Clip(displayedParts), codedName) {
		if part := pattern.FindStringSubmatch(name); part != nil {
			parts = append(parts, part[1])
		}
	}
	return parts
}
