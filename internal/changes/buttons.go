package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// FormButtons lists the buttons of a model's form that a rule can allow, which are those that "*" stands for.
func FormButtons(ctx context.Context, handle odoo.Handle, model string, in odoo.Context) ([]form.Button, error) {
	loaded, err := odoo.Open[Conn](handle).LoadForm(ctx, model, in)
	if err != nil {
		return nil, err
	}
	return callable(loaded), nil
}

func callable(f *form.Form) []form.Button {
	return slices.DeleteFunc(slices.Clone(f.Buttons), func(button form.Button) bool {
		return !policy.CallableMethod(button.Method)
	})
}

// form returns a model's form. Without it nothing says what a record's state has closed, so no change may go ahead.
func (p *plan) form(ctx context.Context, model string) (*form.Form, error) {
	return once(p, "form "+model, func() (*form.Form, error) {
		loaded, err := p.conn.Form(ctx, p.schemaKey(model))
		if !isRefusal(err) || fault.Is(err, fault.OdooDenied, fault.NotFound) {
			return loaded, err
		}
		return nil, fault.New(fault.Unavailable, "changes.form_unavailable", fault.Name(model)).Because(err)
	})
}

// withValues adds what a record holds to the values that a form's conditions are tried on.
func withValues(values form.Values, prefix string, record odoo.Record, fields []*odoo.Field) form.Values {
	for _, field := range fields {
		if values[prefix+field.Name] = record[field.Name]; field.Type == odoo.Many2one {
			values[prefix+field.Name] = float64(record.Link(field.Name).ID)
		}
	}
	return values
}

// hiders finds the fields that decide whether the methods' buttons show. A method that a rule names needs no button.
// A field that policy hides never decides, since a refusal would give its value away.
func hiders(ctx context.Context, model *records.UnfilteredModel, methods ...method) ([]*odoo.Field, error) {
	var names []string
	for _, m := range methods {
		if !m.named {
			names = append(names, form.Names(m.Hidden)...)
		}
	}
	fields, err := model.Visible(ctx, unique(names))
	// A field that is neither stored nor computed has a value only while a person types, such as show_update_pricelist.
	return slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		return !field.Stored && !field.Readonly && len(field.Sources()) == 0
	}), err
}

// shown keeps the methods that may be called on a record as it is now.
func (p *plan) shown(
	ctx context.Context, model *records.UnfilteredModel, id int64, methods []method,
) ([]method, error) {
	fields, err := hiders(ctx, model, methods...)
	if err != nil {
		return nil, err
	}
	found, err := p.find(ctx, model, []int64{id}, odoo.Names(fields)...)
	if err != nil {
		return nil, err
	}
	values := withValues(form.Values{}, "", found[0], fields)
	return slices.DeleteFunc(slices.Clone(methods), func(m method) bool {
		return !m.named && form.Holds(m.Hidden, values)
	}), nil
}

// checkShown refuses a button that the form hides on one of the records.
// Many methods trust the form for that: they check no state themselves.
func (p *plan) checkShown(ctx context.Context, model *records.UnfilteredModel, m method) error {
	for _, id := range p.request.IDs {
		if left, err := p.shown(ctx, model, id, []method{m}); err != nil {
			return err
		} else if len(left) == 0 {
			return fault.New(fault.Invalid, "changes.button_not_offered", m.label(), id, p.offeredOn(ctx, model, id))
		}
	}
	return nil
}

// offeredOn names the methods that may be called on a record as it is now, if there are any.
func (p *plan) offeredOn(ctx context.Context, model *records.UnfilteredModel, id int64) string {
	offers, _ := p.offered(ctx, model.Name(), id) // only a hint is lost
	if len(offers) == 0 {
		return ""
	}
	return " call_model_method can call " + strings.Join(methodNames(offers), ", ") + "."
}
