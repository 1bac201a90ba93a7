package odoo

import (
	"cmp"
	"context"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/form"
)

// maxForms bounds the forms that are kept, of which the largest take some 100 KB.
const maxForms = 256

// Form returns the model's form as this user sees it, from the cache if it is no older than a schema may be.
func (c *Conn) Form(ctx context.Context, key SchemaKey) (*form.Form, error) {
	return c.server.forms.get(c, key, func() (*form.Form, error) {
		return c.LoadForm(ctx, key.Model, Context{Lang: key.Lang})
	})
}

// LoadForm asks Odoo for the model's form as this user sees it.
func (c *Conn) LoadForm(ctx context.Context, model string, in Context) (*form.Form, error) {
	type view struct {
		Arch string `json:"arch"`
	}
	type views struct {
		Views map[string]view `json:"views"`
	}
	var answer struct {
		view
		views
		Fields map[string]views `json:"fields"`
	}
	call := Call{Model: model, Method: "get_views", Args: []Arg{{"views", [][]any{{false, "form"}}}}, Context: in}
	if !c.server.Version.hasGetViews() {
		call.Method, call.Args, call.Kwargs = "fields_view_get", nil, map[string]any{"view_type": "form"}
	}
	if err := c.Call(ctx, call, &answer); err != nil {
		return nil, err
	}
	lists := map[string][]string{}
	for name, field := range answer.Fields {
		for _, view := range field.Views {
			lists[name] = append(lists[name], view.Arch)
		}
	}
	parsed, err := form.Parse(cmp.Or(answer.Views["form"].Arch, answer.Arch), lists)
	if err != nil {
		return nil, fault.New(fault.OdooFailed, "odoo.unreadable_form").Because(err)
	}
	return parsed, nil
}
