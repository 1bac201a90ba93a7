package records

import (
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

const (
	// newFieldDelay is how soon a field that was just added in Odoo can be used.
	newFieldDelay = 10 * time.Second
	maxPathSteps  = 5
)

// Field returns a visible field, however its name was spelt. Every use of a field that a caller names starts here.
func (m *Model) Field(ctx context.Context, name string) (*odoo.Field, error) {
	schema := m.schema
	field := findField(schema, name)
	if field == nil {
		var err error
		if schema, err = m.reader.loadSchema(ctx, m.Name(), newFieldDelay); err != nil {
			return nil, err
		}
		field = findField(schema, name)
	}
	switch {
	case m.namesOnly && (field == nil || !m.isName(field.Name)):
		refusal := fault.New(fault.Denied, "records.linked_model_closed", fault.Safe(m.Name()), name)
		return nil, m.reader.caller.Grant.Advise(refusal, policy.Need{Model: m.Name(), Operation: policy.Read})
	case field == nil:
		shown := slices.DeleteFunc(slices.Clone(schema.Names), func(name string) bool {
			return m.reader.hidesDirectly(schema, schema.Fields[name])
		})
		if labelled := labelledAs(schema, shown, name); len(labelled) > 0 {
			return nil, fault.New(fault.Invalid, "records.label_for_field", name, m.Name(),
				joinNames("notes.or", labelled))
		}
		return nil, fault.New(fault.Invalid, "records.unknown_field", m.Name(), name, fieldHint(m.Name(), name, shown))
	}
	switch state, err := m.reader.visibilityOf(ctx, schema, field); {
	case err != nil:
		return nil, err
	case state == secretField:
		return nil, fault.New(fault.Denied, "records.secret_field", fault.Safe(field.Name), fault.Safe(m.Name()))
	case state == hiddenField:
		refusal := fault.New(fault.Denied, "records.hidden_field", fault.Safe(field.Name), fault.Safe(m.Name()))
		return nil, m.reader.caller.Grant.Advise(refusal, policy.Need{Model: m.Name(), Field: field.Name})
	}
	return field, nil
}

func fieldHint(model, name string, shown []string) locale.Message {
	if successor := catalog.For(model).RenamedFields[name]; slices.Contains(shown, successor) {
		return locale.New("suggest.successor", successor)
	}
	return suggest.Hint(name, shown)
}

func findField(schema *odoo.Schema, name string) *odoo.Field {
	if field, ok := schema.Fields[name]; ok {
		return field
	}
	name, _ = suggest.Match(name, schema.Names)
	return schema.Fields[name]
}

// labelledAs returns those of the named fields that people see under a label, such as "Quantity" for product_uom_qty.
func labelledAs(schema *odoo.Schema, names []string, label string) []string {
	label = strings.ReplaceAll(label, "_", " ")
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		own := string(schema.Fields[name].Label)
		return !strings.EqualFold(own, label) && !strings.EqualFold(own+" id", label)
	})
}

// Fields lists the visible fields in alphabetical order.
func (m *Model) Fields(ctx context.Context) ([]*odoo.Field, error) {
	return m.visibleAmong(ctx, m.schema.Names, len(m.schema.Names))
}

// visibleAmong returns up to limit of the named fields, skipping those that do not exist or are not visible.
func (m *Model) visibleAmong(ctx context.Context, names []string, limit int) ([]*odoo.Field, error) {
	var fields []*odoo.Field
	for _, name := range names {
		field := m.schema.Fields[name]
		if len(fields) == limit {
			break
		}
		if field == nil || m.namesOnly && !m.isName(name) {
			continue
		}
		if state, err := m.reader.visibilityOf(ctx, m.schema, field); err != nil {
			return nil, err
		} else if state == visibleField {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

// step is a visible field of a model.
type step struct {
	model *Model
	field *odoo.Field
}

// path is a chain of visible fields, each but the last a link to the model of the next.
type path []step

func (p path) last() *odoo.Field { return p[len(p)-1].field }

func (p path) String() string {
	names := make([]string, len(p))
	for i, s := range p {
		names[i] = s.field.Name
	}
	return strings.Join(names, ".")
}

// path checks a dotted name, such as partner_id.country_id.code, step by step.
func (m *Model) path(ctx context.Context, dotted string) (path, error) {
	names := strings.SplitN(strings.ReplaceAll(dotted, "/", "."), ".", maxPathSteps+1) // Odoo's exports write a slash
	if len(names) > maxPathSteps {
		return nil, fault.New(fault.Invalid, "records.path_too_long", dotted, maxPathSteps)
	}
	var steps path
	for i, name := range names {
		var err error
		if i > 0 {
			if m, err = m.linked(ctx, steps.last()); err != nil {
				return nil, err
			}
		}
		field, err := m.Field(ctx, name)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step{m, field})
	}
	return steps, nil
}

// Field is a field's definition.
type Field = odoo.Field

// Describe returns the named fields, each once, or all visible ones if none is named.
func (m *Model) Describe(ctx context.Context, names []string) ([]*Field, error) {
	if len(names) == 0 || slices.Contains(names, allFields) {
		return m.Fields(ctx)
	}
	var fields []*Field
	for _, name := range names {
		field, err := m.Field(ctx, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(fields, func(f *Field) bool { return f.Name == field.Name }) {
			fields = append(fields, field)
		}
	}
	return fields, nil
}
