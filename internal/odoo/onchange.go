package odoo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Spec has the fields that an onchange is to answer with. A list may have a Spec for its records.
type Spec map[*Field]Spec

// SpecOf returns the Spec of some fields.
func SpecOf(fields []*Field) Spec {
	spec := make(Spec, len(fields))
	for _, field := range fields {
		spec[field] = nil
	}
	return spec
}

// Onchange asks what the form of a record would hold with some values typed into it. Odoo stores nothing.
type Onchange struct {
	Model string
	// ID is 0 for a new record.
	ID     int64
	Values Values
	// Changed, if set, are the values that count as typed. The answer then has only what they alter.
	Changed []string
	Spec    Spec
	// Triggers are the fields whose onchange methods run, up to Odoo 16. Later versions choose for themselves.
	Triggers []string
	Context  Context
}

// Onchange returns values as a read does, except that a list is a []Record.
func (c *Conn) Onchange(ctx context.Context, o Onchange) (Record, error) {
	spec, ids := o.Spec.nested(), []int64{}
	if !c.server.Version.HasFieldSpecs() {
		spec = o.Spec.dotted("")
		for _, name := range o.Triggers {
			spec[name] = "1"
		}
	}
	if o.ID != 0 {
		ids = append(ids, o.ID)
	}
	var result struct {
		Value Record `json:"value"`
	}
	err := c.Call(ctx, Call{
		Model: o.Model, Method: "onchange", IDs: ids, Context: o.Context,
		Args: []Arg{{"values", o.Values}, {"field_names", append([]string{}, o.Changed...)}, {"fields_spec", spec}},
	}, &result)
	return o.Spec.apply(Record{}, result.Value), err
}

func (s Spec) nested() Values {
	nested := Values{}
	for field, inner := range s {
		switch {
		case inner != nil:
			nested[field.Name] = Values{"fields": inner.nested()}
		case field.Type == Many2one || field.Type == Many2many:
			nested[field.Name] = Values{"fields": Values{"display_name": Values{}}}
		default:
			nested[field.Name] = Values{}
		}
	}
	return nested
}

func (s Spec) dotted(prefix string) Values {
	dotted := Values{}
	for field, inner := range s {
		dotted[prefix+field.Name] = ""
		maps.Copy(dotted, inner.dotted(prefix+field.Name+"."))
	}
	return dotted
}

// apply puts an answer's values into a record.
func (s Spec) apply(record, answer Record) Record {
	for _, name := range []string{"id", "display_name"} {
		if value, sent := answer[name]; sent {
			record[name] = value
		}
	}
	for field, inner := range s {
		value, sent := answer[field.Name]
		switch link, isObject := value.(Values); {
		case !sent:
		case field.Type.IsMany():
			items, _ := value.([]any)
			before, _ := record[field.Name].([]Record)
			record[field.Name] = inner.applyList(before, items)
		case field.Type == Many2one && isObject && link["id"] == false:
			record[field.Name] = false
		case field.Type == Many2one && isObject:
			record[field.Name] = []any{link["id"], link["display_name"]}
		default:
			record[field.Name] = value
		}
	}
	return record
}

// applyList carries out an answer's commands on a list. An item may also be a whole record.
func (s Spec) applyList(list []Record, items []any) []Record {
	for _, item := range items {
		command, _ := item.([]any)
		if whole, isRecord := item.(Values); isRecord {
			command = []any{float64(CommandLink), whole["id"], whole}
		}
		command = append(command, nil, nil, nil)
		kind, isCommand := command[0].(float64)
		id, hasID := command[1].(float64)
		values, _ := command[2].(Values)
		at := slices.IndexFunc(list, func(record Record) bool { return record["id"] == id })
		switch kind := Command(kind); {
		case !isCommand:
		case kind == CommandCreate:
			list = append(list, s.apply(Record{}, values))
		case kind == CommandUpdate && at >= 0:
			s.apply(list[at], values)
		case (kind == CommandUpdate || kind == CommandLink) && at < 0 && (hasID || command[1] == false):
			list = append(list, s.apply(Record{"id": command[1]}, values)) // an unsaved record has the id false
		case (kind == CommandDelete || kind == CommandUnlink) && at >= 0:
			list = slices.Delete(list, at, at+1)
		case kind == CommandClear || kind == CommandSet:
			list = nil
			for _, id := range IDsOf(command[2]) {
				list = append(list, Record{"id": float64(id)})
			}
		}
	}
	return list
}

// SourcesFirst holds values for a record within an onchange. Odoo sets those one by one, and each recomputes the
// fields that depend on it. So they are sent in an order in which none undoes another.
type SourcesFirst struct {
	Schema *Schema
	Values Values
}

// MarshalJSONTo implements json.MarshalerTo.
func (v SourcesFirst) MarshalJSONTo(encoder *jsontext.Encoder) error {
	var order []string
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if field := v.Schema.Fields[name]; field != nil && !seen[name] {
			seen[name] = true
			for _, source := range field.Sources() {
				first, _, _ := strings.Cut(source, ".")
				visit(first)
			}
			order = append(order, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		visit(name)
	}
	errs := []error{encoder.WriteToken(jsontext.BeginObject)}
	for _, name := range order {
		if value, given := v.Values[name]; given {
			errs = append(errs, encoder.WriteToken(jsontext.String(name)), json.MarshalEncode(encoder, value))
		}
	}
	return errors.Join(append(errs, encoder.WriteToken(jsontext.EndObject))...)
}
