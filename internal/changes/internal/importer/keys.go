package importer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// key is some fields that together identify a record.
type key struct {
	fields []*odoo.Field
	// unless, apart and doubts are as in catalog.ImportKey.
	unless        string
	apart, doubts []*odoo.Field
}

// isWeak reports whether different records may share the key.
func (k *key) isWeak() bool { return k.apart != nil }

// keySet is how rows find their records.
type keySet struct {
	known catalog.Import
	// ids are the record's own ids that count. They come before the keys, which are tried in order.
	ids  []*odoo.Field
	keys []*key
	// anchors serve a row that has no key. The first that it fills finds the records that may hold all of it.
	anchors []*key
	// unique each have one field in which Odoo allows no value twice.
	unique []*key
}

// canBeKey reports whether Odoo can search a field, and a value of it can identify a record.
func canBeKey(field *odoo.Field) bool {
	kind := field.Type
	return isID(field) || field.Searchable && !kind.IsMany() && kind != odoo.HTML && kind != odoo.Boolean
}

// keys returns those that the options name, or else the usual ones among the columns.
func (m *importer) keys(ctx context.Context) (*keySet, error) {
	mapped := m.mapped()
	if !slices.ContainsFunc(mapped, func(field *odoo.Field) bool { return !isID(field) }) {
		return nil, fault.New(fault.Invalid, "import.nothing_mapped")
	}
	var unless []string
	for _, known := range m.known.Import.Keys {
		unless = append(unless, known.Unless)
	}
	visible, err := m.model.Visible(ctx, unless)
	if err != nil {
		return nil, err
	}
	set := usualKeys(m.known, mapped, odoo.Names(visible))
	if len(m.options.MatchOn) == 0 {
		return set, nil
	}
	chosen := &key{}
	set.ids, set.keys = nil, nil
	for _, name := range m.options.MatchOn {
		switch field := fieldNamed(mapped, name); {
		case field == nil:
			return nil, fault.New(fault.Invalid, "import.key_without_column", label(m.fields.named(name)))
		case isID(field):
			set.ids = append(set.ids, field)
		default:
			chosen.fields, set.keys = append(chosen.fields, field), []*key{chosen}
		}
	}
	return set, nil
}

func fieldNamed(fields []*odoo.Field, name string) *odoo.Field {
	if at := slices.IndexFunc(fields, func(field *odoo.Field) bool { return field.Name == name }); at >= 0 {
		return fields[at]
	}
	return nil
}

func fieldsNamed(fields []*odoo.Field, names []string) []*odoo.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f *odoo.Field) bool { return !slices.Contains(names, f.Name) })
}

// usualKeys picks the catalog's keys that have a column. One that depends on a link needs that to be visible.
func usualKeys(known *catalog.Model, mapped []*odoo.Field, visible []string) *keySet {
	set, usual := &keySet{known: known.Import}, known.Import.Keys
	if usual == nil {
		usual = []catalog.ImportKey{{Field: known.CodeField}}
	}
	for _, k := range usual {
		field := fieldNamed(mapped, k.Field)
		if field == nil || !canBeKey(field) || k.Unless != "" && !slices.Contains(visible, k.Unless) {
			continue
		}
		own := &key{fields: []*odoo.Field{field}, unless: k.Unless, doubts: fieldsNamed(mapped, k.Doubts)}
		if k.Apart != nil {
			own.apart = fieldsNamed(mapped, k.Apart)
		}
		set.keys = append(set.keys, own)
	}
	for _, field := range mapped {
		switch own := (&key{fields: []*odoo.Field{field}}); {
		case isID(field):
			set.ids = append(set.ids, field)
		case canBeKey(field):
			if set.anchors = append(set.anchors, own); slices.Contains(known.Import.Unique, field.Name) {
				set.unique = append(set.unique, own)
			}
		}
	}
	return set
}

// sortAnchors puts first those that differ most between the rows, and so leave the fewest records to compare.
// Fractions come last, since Odoo may have rounded them.
func (s *keySet) sortAnchors(rows []*row) {
	variety := map[*key]int{}
	for _, k := range s.anchors {
		if kind := k.fields[0].Type; kind != odoo.Float && kind != odoo.Monetary {
			values := map[string]bool{}
			for _, r := range rows {
				values[s.value(k, r.values)] = true
			}
			variety[k] = len(values)
		}
	}
	slices.SortStableFunc(s.anchors, func(a, b *key) int { return cmp.Compare(variety[b], variety[a]) })
}

// fills reports whether a row has a value for one of some keys.
func (s *keySet) fills(r *row, keys ...*key) bool {
	return slices.ContainsFunc(keys, func(k *key) bool { return s.value(k, r.values) != "" })
}

// isKeyless reports whether a row has neither an id nor a key.
func (s *keySet) isKeyless(r *row) bool { return !s.hasID(r) && !s.fills(r, s.keys...) }

func (s *keySet) hasStrongKey(r *row) bool {
	return slices.ContainsFunc(s.keys, func(k *key) bool { return !k.isWeak() && s.fills(r, k) })
}

// fields lists the ids, and the fields of the keys.
func (s *keySet) fields() []*odoo.Field {
	fields := slices.Clone(s.ids)
	for _, k := range s.keys {
		fields = append(fields, k.fields...)
	}
	return fields
}

// names lists the ways in which a row finds its record, each with its fields.
func (s *keySet) names() (ways [][]string) {
	for _, id := range []*odoo.Field{databaseID, externalID} {
		if slices.Contains(s.ids, id) {
			ways = append(ways, []string{id.Name})
		}
	}
	for _, k := range s.keys {
		ways = append(ways, odoo.Names(k.fields))
	}
	return ways
}

// text is the value of a field in the form in which keys are compared. It is empty if there is none.
func (s *keySet) text(field *odoo.Field, values odoo.Record) string {
	// A field that identifies no record with a certain link does not tell such records apart either.
	for _, k := range s.keys {
		if k.unless != "" && k.fields[0] == field && values.Link(k.unless).ID != 0 {
			return ""
		}
	}
	switch value := values[field.Name].(type) {
	case string:
		if canonical := s.known.Canonical[field.Name]; canonical != nil {
			value = canonical(value)
		}
		return records.Fold(value)
	case float64:
		if value != 0 { // which is how Odoo says that a number is empty
			return strconv.FormatFloat(rounded(field, value, ""), 'f', -1, 64)
		}
	case []any:
		return orm.JSON(orm.Comparable(field, values))
	}
	return ""
}

// value joins the texts of a key. It is empty if all are.
func (s *keySet) value(k *key, values odoo.Record) string {
	texts := make([]string, len(k.fields))
	for i, field := range k.fields {
		texts[i] = s.text(field, values)
	}
	return strings.TrimRight(strings.Join(texts, "\x00"), "\x00")
}

// areApart reports whether two that share a key differ in what tells them apart.
func (s *keySet) areApart(k *key, a, b odoo.Record) bool {
	differs := func(field *odoo.Field) bool {
		own, other := s.text(field, a), s.text(field, b)
		return own != "" && other != "" && own != other
	}
	// A namesake whose code differs only in its leading zeros has been through a spreadsheet.
	tellsApart := func(field *odoo.Field) bool {
		own, other := s.text(field, a), s.text(field, b)
		return differs(field) && !lostZeros(own, other) && !lostZeros(other, own)
	}
	return slices.ContainsFunc(k.apart, tellsApart) || slices.ContainsFunc(k.doubts, differs) && differs(nameField)
}

// nameField stands for the name of any model's records.
var nameField = &odoo.Field{Name: "name", Type: odoo.Char}

func (s *keySet) hasID(r *row) bool {
	return slices.ContainsFunc(s.ids, func(id *odoo.Field) bool { return r.values[id.Name] != nil })
}

// anchor returns that of a keyless row, and otherwise nil.
func (s *keySet) anchor(r *row) *key {
	if s.isKeyless(r) {
		if at := slices.IndexFunc(s.anchors, func(k *key) bool { return s.fills(r, k) }); at >= 0 {
			return s.anchors[at]
		}
	}
	return nil
}
