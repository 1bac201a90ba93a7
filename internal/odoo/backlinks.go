package odoo

import (
	"context"
	"errors"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

// Backlinks lists, by model, the stored many2one and many2many fields that lead to a model.
// Odoo 15 and 16 list their models only to administrators; for anyone else it looks among the likely ones.
func (c *Conn) Backlinks(ctx context.Context, target SchemaKey, likely []string) (map[string][]*Field, error) {
	described, err := c.registeredLinks(ctx, target.Model)
	if fault.Is(err, fault.OdooDenied) {
		described, err = c.describedLinks(ctx, target, likely)
	}
	links := map[string][]*Field{}
	for model, fields := range described {
		// Reports and abstract models have no write_uid. They only repeat what a table holds.
		if fields["write_uid"] == nil && model != "mail.followers" {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if field := fields[name]; string(field.Relation) == target.Model {
				links[model] = append(links[model], field)
			}
		}
	}
	return links, err
}

// linkFields is a model's stored many2one and many2many fields, by name.
type linkFields map[string]*Field

// registeredLinks asks Odoo's own table of fields, which from Odoo 15 is closed to ordinary users.
func (c *Conn) registeredLinks(ctx context.Context, target string) (map[string]linkFields, error) {
	found, err := c.SearchRead(ctx, Search{Model: "ir.model.fields", Where: domain.And{
		Equal("store", true), Equal("model_id.transient", false),
		domain.Condition{Path: "ttype", Operator: domain.NotEqual, Value: string(One2many)},
		domain.Or{Equal("relation", target), Equal("name", "write_uid")},
	}}, []string{"model", "name", "ttype", "relation", "required"})
	described := map[string]linkFields{}
	for _, row := range found {
		model := row.Text("model")
		if described[model] == nil {
			described[model] = linkFields{}
		}
		described[model][row.Text("name")] = &Field{
			Name:     row.Text("name"),
			Type:     FieldType(row.Text("ttype")),
			Relation: Text(row.Text("relation")),
			Required: row["required"] == true,
		}
	}
	return described, err
}

// describedLinks asks each model that the user may read.
func (c *Conn) describedLinks(ctx context.Context, key SchemaKey, models []string) (map[string]linkFields, error) {
	var available []Record
	err := c.Call(ctx, Call{Model: "ir.model", Method: "get_available_models"}, &available)
	if err != nil && !errors.Is(err, pythonError("AttributeError")) {
		return nil, err
	}
	for _, model := range available {
		models = append(slices.Clip(models), model.Text("model"))
	}
	models = slices.Compact(slices.Sorted(slices.Values(models)))
	fields, err := parallel.Map(ctx, 2, models, func(model string) (linkFields, error) {
		return c.linkFields(ctx, SchemaKey{Model: model, Rights: key.Rights})
	})
	described := make(map[string]linkFields, len(models))
	for i, own := range fields {
		described[models[i]] = own
	}
	return described, err
}

// linkFields returns no fields for a model that does not exist, or that the user may not read.
func (c *Conn) linkFields(ctx context.Context, key SchemaKey) (linkFields, error) {
	fetch := func() ([]byte, error) {
		description, err := c.fieldsGet(ctx, key.Model, "", []string{"type", "relation", "store", "required"})
		if fault.Is(err, fault.NotFound, fault.OdooDenied) {
			return []byte("{}"), nil
		}
		return description, err
	}
	decode := func(description []byte) (linkFields, error) {
		schema, err := c.decodeSchema(key.Model, description)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(schema.Fields, func(_ string, field *Field) bool {
			return !field.Stored || field.Type != Many2one && field.Type != Many2many
		})
		return schema.Fields, nil
	}
	return cached(c.client.cache, c.cacheKey(linkFieldsKind, key), SchemaTTL, fetch, decode)
}
