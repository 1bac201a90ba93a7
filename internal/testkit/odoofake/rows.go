package odoofake

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// table has a model's rows. Their values are as JSON decodes them, with a many2one as its id and a list as its ids.
type table struct {
	rows   map[int64]odoo.Record
	lastID int64
}

func (o *Odoo) table(model string) *table {
	if o.tables[model] == nil {
		o.tables[model] = &table{rows: map[int64]odoo.Record{}}
	}
	return o.tables[model]
}

// Add makes a record without a request, and returns its id. It takes what create takes, also for computed fields.
func (o *Odoo) Add(model string, values odoo.Values) int64 {
	o.t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	id, err := o.create(model, values)
	if err != nil {
		o.t.Fatalf("odoofake: %v", err)
	}
	return id
}

// Set changes a record without a request, as somebody else would.
func (o *Odoo) Set(model string, id int64, values odoo.Values) {
	o.t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.write(model, id, values); err != nil {
		o.t.Fatalf("odoofake: %v", err)
	}
}

// Row returns all of a record's fields as a read would, without a request. It is nil if there is no such record.
func (o *Odoo) Row(model string, id int64) odoo.Record {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.table(model).rows[id] == nil {
		return nil
	}
	found, _ := o.read(model, []int64{id}, o.schemas[model].Names) // the fields exist
	return found[0]
}

// overWire returns a value as the other side of a JSON call would get it.
func overWire[T any](value any) (decoded T, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	return decoded, err
}

func (o *Odoo) create(model string, values odoo.Values) (int64, error) {
	schema, err := o.schema(model)
	if err != nil {
		return 0, err
	}
	all := odoo.Values{}
	if schema.Fields["active"] != nil {
		all["active"] = true
	}
	maps.Copy(all, o.DefaultValues[model])
	maps.Copy(all, values)
	table := o.table(model)
	table.lastID++
	id := table.lastID
	table.rows[id] = odoo.Record{"id": float64(id)}
	return id, o.write(model, id, all)
}

func (o *Odoo) write(model string, id int64, given odoo.Values) error {
	row := o.table(model).rows[id]
	if row == nil {
		return fault.New(fault.NotFound, "odoo.not_found", model)
	}
	values, err := overWire[odoo.Values](given)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		field, err := o.field(model, name)
		if err == nil && field.Type.IsMany() {
			err = o.writeList(row, field, values[name])
		} else {
			row[name] = values[name]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Odoo's commands for a list.
const (
	createCommand = iota
	updateCommand
	deleteCommand
	unlinkCommand
	linkCommand
	clearCommand
	setCommand
)

// writeList takes a list of commands or of ids.
func (o *Odoo) writeList(row odoo.Record, field *odoo.Field, value any) error {
	commands, _ := value.([]any)
	if ids := odoo.IDsOf(value); len(ids) == len(commands) {
		commands = []any{[]any{float64(setCommand), 0.0, value}}
	}
	ids := o.linked(row, field)
	for _, command := range commands {
		parts, _ := command.([]any)
		var err error
		if ids, err = o.applyCommand(string(field.Relation), ids, append(parts, nil, nil, nil)); err != nil {
			return err
		}
	}
	if !o.hasInverse(field) {
		row[field.Name] = list(ids)
		return nil
	}
	lines := o.table(string(field.Relation)).rows
	for _, id := range o.linked(row, field) {
		lines[id][string(field.Inverse)] = false
	}
	for _, id := range ids {
		if err := o.write(string(field.Relation), id, odoo.Values{string(field.Inverse): row.ID()}); err != nil {
			return err
		}
	}
	return nil
}

func (o *Odoo) applyCommand(model string, ids []int64, command []any) ([]int64, error) {
	verb, isCommand := command[0].(float64)
	id := odoo.Record{"id": command[1]}.ID()
	values, _ := command[2].(odoo.Values)
	others := slices.DeleteFunc(slices.Clone(ids), func(other int64) bool { return other == id })
	switch {
	case !isCommand:
	case verb == createCommand:
		id, err := o.create(model, values)
		return append(ids, id), err
	case verb == updateCommand:
		return ids, o.write(model, id, values)
	case verb == deleteCommand:
		delete(o.table(model).rows, id)
		return others, nil
	case verb == unlinkCommand:
		return others, nil
	case verb == linkCommand:
		return append(others, id), nil
	case verb == clearCommand:
		return nil, nil
	case verb == setCommand:
		return odoo.IDsOf(command[2]), nil
	}
	return nil, o.unsupported("the command %v", command)
}

func (o *Odoo) hasInverse(field *odoo.Field) bool {
	inverse, err := o.field(string(field.Relation), string(field.Inverse))
	return err == nil && inverse.Type == odoo.Many2one
}

// linked lists the existing records that a link or a list leads to.
func (o *Odoo) linked(row odoo.Record, field *odoo.Field) []int64 {
	rows := o.table(string(field.Relation)).rows
	if !o.hasInverse(field) {
		return slices.DeleteFunc(odoo.IDsOf(row[field.Name]), func(id int64) bool { return rows[id] == nil })
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(rows)), func(id int64) bool {
		return rows[id][string(field.Inverse)] != row["id"]
	})
}

func list(ids []int64) []any {
	values := make([]any, len(ids))
	for i, id := range ids {
		values[i] = float64(id)
	}
	return values
}

func (o *Odoo) read(model string, ids []int64, names []string) (found []odoo.Record, err error) {
	fields := make([]*odoo.Field, len(names))
	for i, name := range names {
		if fields[i], err = o.field(model, name); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		if row := o.table(model).rows[id]; row != nil {
			record := odoo.Record{"id": row["id"]}
			for _, field := range fields {
				record[field.Name] = o.value(row, field)
			}
			found = append(found, record)
		}
	}
	return found, nil
}

// value is a field of a row as Odoo sends it.
func (o *Odoo) value(row odoo.Record, field *odoo.Field) any {
	switch value := row[field.Name]; {
	case field.Name == "display_name":
		return displayName(row)
	case field.Type.IsMany():
		return list(o.linked(row, field))
	case field.Type == odoo.Many2one:
		if ids := o.linked(row, field); len(ids) > 0 {
			return []any{value, displayName(o.table(string(field.Relation)).rows[ids[0]])}
		}
		return false
	case value != nil && value != false:
		copied, _ := overWire[any](value) // it came from JSON
		return copied
	case field.Type.IsNumber():
		return 0.0
	}
	return false
}

func displayName(row odoo.Record) any {
	if name := cmp.Or(row.Text("display_name"), row.Text("name")); name != "" {
		return name
	}
	return false
}
