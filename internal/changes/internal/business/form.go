package business

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// Form implements catalog.Env.
func (e Env) Form(ctx context.Context, model string, typed catalog.Values, paths ...string) (catalog.Values, error) {
	names := slices.Sorted(maps.Keys(typed))
	spec, err := e.spec(ctx, model, slices.Concat(paths, names))
	if err != nil {
		return nil, err
	}
	answer, err := e.env.Conn.Onchange(ctx, odoo.Onchange{
		Model: model, Values: orm.Merged(odoo.Record(typed)), Spec: spec, Triggers: triggersOf(spec), Context: e.in,
	})
	return asRead(spec, answer), Retryable(err)
}

// Onchange implements catalog.Env.
func (e Env) Onchange(ctx context.Context, record catalog.Ref, typed catalog.Values) (catalog.Values, error) {
	schema, err := e.schema(ctx, record.Model)
	if err != nil {
		return nil, err
	}
	spec, values := odoo.Spec{}, odoo.Values{}
	for _, field := range orm.FieldsWhere(schema, func(field *odoo.Field) bool {
		return field.Stored && !field.Type.IsMany() && field.Type != odoo.Binary && !orm.IsAutomatic(field.Name)
	}) {
		if value, given := typed[field.Name]; given {
			spec[field], values[field.Name] = nil, value
		} else if !field.Type.IsTime() && (!field.Readonly || field.DependsOnState()) {
			spec[field] = nil
		}
	}
	if len(values) == 0 {
		return catalog.Values{}, nil
	}
	changed := slices.Sorted(maps.Keys(values))
	answer, err := e.env.Conn.Onchange(ctx, odoo.Onchange{
		Model: record.Model, ID: record.ID, Values: values, Changed: changed, Triggers: changed, Spec: spec,
		Context: e.in,
	})
	maps.DeleteFunc(answer, func(name string, _ any) bool { return typed[name] != nil || orm.IsAutomatic(name) })
	return catalog.Values(answer), Retryable(err)
}

// spec describes those of some paths that this Odoo has. A path may lead into a list.
func (e Env) spec(ctx context.Context, model string, paths []string) (odoo.Spec, error) {
	inner := map[string][]string{}
	for _, path := range paths {
		name, rest, _ := strings.Cut(path, ".")
		inner[name] = append(inner[name], strings.Fields(rest)...)
	}
	fields, err := e.fields(ctx, model, slices.Collect(maps.Keys(inner))...)
	spec := odoo.SpecOf(fields)
	for _, field := range fields {
		if err == nil && inner[field.Name] != nil {
			spec[field], err = e.spec(ctx, string(field.Relation), inner[field.Name])
		}
	}
	return spec, err
}

func triggersOf(spec odoo.Spec) []string { return odoo.Names(slices.Collect(maps.Keys(spec))) }

// asRead gives the lists in an onchange's answer as ids or, if they were asked for by a path, as lines.
func asRead(spec odoo.Spec, answer odoo.Record) catalog.Values {
	values := catalog.Values(orm.Merged(answer))
	for field, inner := range spec {
		if !field.Type.IsMany() {
			continue
		}
		var ids []int64
		var lines []catalog.Values
		listed, _ := answer[field.Name].([]odoo.Record)
		for _, record := range listed {
			ids, lines = append(ids, record.ID()), append(lines, asRead(inner, record))
		}
		if values[field.Name] = orm.AsList(ids); inner != nil {
			values[field.Name] = lines
		}
	}
	return values
}
