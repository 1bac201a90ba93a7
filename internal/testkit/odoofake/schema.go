package odoofake

import (
	"cmp"
	"context"
	_ "embed"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
)

//go:embed fields19.json
var recording []byte

var recorded = sync.OnceValue(func() map[string]*odoo.Schema {
	var models map[string]map[string]*odoo.Field
	if err := json.Unmarshal(recording, &models); err != nil {
		panic(err) // the file is embedded, and tested
	}
	schemas := map[string]*odoo.Schema{}
	for model, fields := range models {
		for name, field := range fields {
			field.Name = name
		}
		schemas[model] = extend(&odoo.Schema{Model: model}, slices.Collect(maps.Values(fields)))
	}
	for _, fields := range models {
		for _, field := range fields {
			if linked := string(field.Relation); linked != "" && schemas[linked] == nil {
				schemas[linked] = minimal(linked)
			}
		}
	}
	return schemas
})

func recordedSchemas() map[string]*odoo.Schema { return maps.Clone(recorded()) }

// minimal is the schema of a model that is linked to, but not recorded: its records have only a name.
func minimal(model string) *odoo.Schema {
	return extend(&odoo.Schema{Model: model}, []*odoo.Field{
		Stored("id", odoo.Integer), Stored("name", odoo.Char),
		{Name: "display_name", Type: odoo.Char, Readonly: true, Searchable: true, Depends: []string{"name"}},
	})
}

// extend returns a copy of a schema with more fields, since schemas are shared.
func extend(schema *odoo.Schema, fields []*odoo.Field) *odoo.Schema {
	all := map[string]*odoo.Field{}
	maps.Copy(all, schema.Fields)
	for _, field := range fields {
		all[field.Name] = field
	}
	return &odoo.Schema{Model: schema.Model, Fields: all, Names: slices.Sorted(maps.Keys(all))}
}

// Stored returns the definition of an ordinary stored field, for Define.
func Stored(name string, fieldType odoo.FieldType) *odoo.Field {
	return &odoo.Field{
		Name: name, Type: fieldType, Label: odoo.Text(name), Stored: true, Searchable: true,
		Sortable: !fieldType.IsMany(), Groupable: fieldType != odoo.One2many,
	}
}

// Define adds fields to a model, or replaces them. A model that is new also gets id, name and display_name.
func (o *Odoo) Define(model string, fields ...*odoo.Field) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.schemas[model] = extend(cmp.Or(o.schemas[model], minimal(model)), fields)
}

// Schema implements records.Conn.
func (o *Odoo) Schema(_ context.Context, key odoo.SchemaKey, _ time.Duration) (*odoo.Schema, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.schema(key.Model)
}

func (o *Odoo) schema(model string) (*odoo.Schema, error) {
	if schema := o.schemas[model]; schema != nil {
		return schema, nil
	}
	return nil, fault.New(fault.NotFound, "odoo.no_such_model", fault.Name(model))
}

// field fails as Odoo does if there is no such field.
func (o *Odoo) field(model, name string) (*odoo.Field, error) {
	schema, err := o.schema(model)
	if err != nil {
		return nil, err
	}
	if field := schema.Fields[name]; field != nil {
		return field, nil
	}
	return nil, fault.New(fault.OdooFailed, "odoo.failed", fault.Safe("ValueError"), model+"."+name)
}

// HasField implements records.Conn.
func (o *Odoo) HasField(_ context.Context, model, name string) (bool, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, err := o.field(model, name)
	return err == nil, nil
}

// ModelLabel implements the Conn of changes. A model's label is its name.
func (o *Odoo) ModelLabel(_ context.Context, key odoo.SchemaKey) (string, error) {
	return key.Model, nil
}

// ModelLabels implements records.Conn.
func (o *Odoo) ModelLabels(_ context.Context, models []string, _ odoo.Context) (map[string]string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	labels := map[string]string{}
	for _, model := range models {
		if o.schemas[model] != nil {
			labels[model] = model
		}
	}
	return labels, nil
}

// Backlinks implements the Conn of changes.
func (o *Odoo) Backlinks(_ context.Context, target odoo.SchemaKey, _ []string) (map[string][]*odoo.Field, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	links := map[string][]*odoo.Field{}
	for model, schema := range o.schemas {
		for _, name := range schema.Names {
			field := schema.Fields[name]
			if field.Stored && field.Type != odoo.One2many && string(field.Relation) == target.Model {
				links[model] = append(links[model], field)
			}
		}
	}
	return links, nil
}

// Form implements the Conn of changes.
func (o *Odoo) Form(ctx context.Context, key odoo.SchemaKey) (*form.Form, error) {
	return o.LoadForm(ctx, key.Model, odoo.Context{})
}

// LoadForm implements the Conn of changes.
func (o *Odoo) LoadForm(_ context.Context, model string, _ odoo.Context) (*form.Form, error) {
	return form.Parse(cmp.Or(o.Forms[model], "<form/>"), nil)
}
