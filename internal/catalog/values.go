package catalog

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// Values are a record's values as Odoo reads them. A field that this Odoo lacks is absent.
type Values map[string]any

// Record is a document with its lines.
type Record struct {
	Values
	Lines []Values
}

func (v Values) number(field string) float64 {
	number, _ := v[field].(float64)
	return number
}

func (v Values) text(field string) string {
	text, _ := v[field].(string)
	return text
}

// holds reports whether a path that follows a link has one of some values at its end.
func (v Values) holds(path string, wanted ...any) bool {
	return slices.ContainsFunc(v.all(path), func(value any) bool { return slices.Contains(wanted, value) })
}

// all returns the values at the end of a path that follows a link, one for each linked record.
func (v Values) all(path string) []any {
	values, _ := v[path].([]any)
	return values
}

// link returns the id and the name in a many2one.
func (v Values) link(field string) (id float64, name string) {
	if pair, _ := v[field].([]any); len(pair) == 2 {
		id, _ = pair[0].(float64)
		name, _ = pair[1].(string)
	}
	return id, name
}

func (v Values) id() int64 { return int64(v.number("id")) }

// ref returns the id in a many2one, or 0.
func (v Values) ref(field string) int64 {
	id, _ := v.link(field)
	return int64(id)
}

// ids returns those in a list.
func (v Values) ids(field string) (ids []int64) {
	for _, id := range v.all(field) {
		if id, ok := id.(float64); ok {
			ids = append(ids, int64(id))
		}
	}
	return ids
}

// lines returns the objects in a parameter of the type Lines, or in a list that a form was asked for by a path.
func (v Values) lines(field string) []Values {
	lines, _ := v[field].([]Values)
	return lines
}

func (v Values) currency() string {
	_, name := v.link(CurrencyField)
	return name
}

// has reports whether a field holds something.
func (v Values) has(field string) bool {
	list, isList := v[field].([]any)
	return isSet(v[field]) && (!isList || len(list) > 0)
}

func isSet(value any) bool { return value != nil && value != false }

// renamed returns the values, some of them under other names.
func (v Values) renamed(names map[string]string) Values {
	renamed := maps.Clone(v)
	for old, name := range names {
		if delete(renamed, old); v.has(old) || v[old] != nil && renamed[name] == nil {
			renamed[name] = v[old]
		}
	}
	return renamed
}

// IsHeading reports whether a line is only a section or a note.
func IsHeading(line Values) bool { return strings.HasPrefix(line.text(SectionField), "line_") }

// name is how a page names a record that was read. One that an earlier step is yet to make may have no name.
func (v Values) name() locale.Message {
	if v.text("display_name") == "" {
		return locale.New("actions.new_record")
	}
	return locale.Text(v.text("display_name"))
}

// idsIn reads an id or a list of ids from a method's answer.
func idsIn(answer any) []int64 {
	if id, single := answer.(float64); single {
		return []int64{int64(id)}
	}
	return Values{"ids": answer}.ids("ids")
}

// setCommand is Odoo's command that replaces the records in a list.
func setCommand(ids []int64) []any { return []any{6, 0, append([]int64{}, ids...)} }
