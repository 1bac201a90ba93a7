package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
)

// From Odoo 17 it is the form that says when a field is read-only, and a write takes the value regardless.
// This file reads those conditions, and locked.go holds a change to them.

// conditions is what the forms say about some fields of a model.
type conditions struct {
	places map[string]form.Places
	// own and parents are the fields that decide, of the record and of the document that it is a line of.
	own, parents []*odoo.Field
	link         *odoo.Field
	document     *orm.Model
	// reads names all that is needed of the record.
	reads []string
}

func loadConditions(ctx context.Context, env *orm.Env, model *orm.Model, fields []*odoo.Field) (*conditions, error) {
	return orm.Memoize(env, fmt.Sprintln("conditions", model.Name(), odoo.Names(fields)), func() (*conditions, error) {
		c := &conditions{places: map[string]form.Places{}, link: orm.DocumentLink(model.Schema())}
		if err := c.findPlaces(ctx, env, model, fields); err != nil {
			return nil, err
		}
		var own, parents []string
		for _, field := range fields {
			for _, name := range c.places[field.Name].Names() {
				if name, ofParent := strings.CutPrefix(name, form.Parent); ofParent {
					parents = append(parents, name)
				} else {
					own = append(own, name)
				}
			}
		}
		var err error
		if c.own, err = unsettable(ctx, model, own); err == nil && c.document != nil {
			c.parents, err = unsettable(ctx, c.document, parents)
		}
		if c.reads = odoo.Names(c.own); len(c.parents) > 0 {
			c.reads = append(c.reads, c.link.Name)
		}
		if model.Schema().Fields["state"] != nil && slices.ContainsFunc(fields, (*odoo.Field).DependsOnState) {
			c.reads = append(c.reads, "state")
		}
		return c, err
	})
}

// findPlaces looks for the fields in the model's form and, for a line, in the lists of its document's.
func (c *conditions) findPlaces(ctx context.Context, env *orm.Env, model *orm.Model, fields []*odoo.Field) error {
	own, err := env.Form(ctx, model.Name())
	if err != nil {
		return err
	}
	for _, field := range fields {
		c.places[field.Name] = own.Fields[field.Name]
	}
	if c.link == nil {
		return nil
	}
	if c.document, err = env.Comodel(ctx, c.link); err != nil {
		return err
	}
	document, err := env.Form(ctx, c.document.Name())
	if err != nil {
		return err
	}
	for _, list := range listsOf(c.document, model) {
		for _, field := range fields {
			places := document.Fields[list.Name+"."+field.Name]
			if field.Name == c.link.Name { // to set it is to take the line out of the list
				places = document.Fields[list.Name].ForLines()
			}
			if !slices.Contains(catalog.For(model.Name()).NeverLocked, field.Name) {
				c.places[field.Name] = slices.Concat(c.places[field.Name], places)
			}
		}
	}
	return nil
}

// listsOf finds the lists, computed ones too, in which a document shows its lines of one model.
func listsOf(document, lines *orm.Model) []*odoo.Field {
	link := orm.DocumentLink(lines.Schema())
	return orm.FieldsWhere(document.Schema(), func(field *odoo.Field) bool {
		return string(field.Relation) == lines.Name() && string(field.Inverse) == link.Name
	})
}

// unsettable keeps the visible fields that an update cannot set. A condition that one more value would lift, as a
// contact's company locks its address, is a help in typing rather than a rule, and would only hinder ordinary work.
func unsettable(ctx context.Context, model *orm.Model, names []string) ([]*odoo.Field, error) {
	fields, err := model.Visible(ctx, orm.Unique(names))
	return slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		return isSettable(field) || followsSettable(model.Schema(), field)
	}), err
}

func isSettable(field *odoo.Field) bool {
	return !field.Readonly && !slices.Contains(catalog.StageFields, field.Name)
}

// followsSettable reports whether Odoo computes a field from nothing but values of the same record that an update
// can set, as it does whether a lead is won from its stage and its probability.
func followsSettable(schema *odoo.Schema, field *odoo.Field) bool {
	return len(field.Sources()) > 0 && !slices.Contains(catalog.StageFields, field.Name) &&
		!slices.ContainsFunc(field.Sources(), func(name string) bool {
			source := schema.Fields[name]
			return source == nil || !isSettable(source) || source.DependsOnState() || source.Type.IsMany()
		})
}
