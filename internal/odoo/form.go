package odoo

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/form"
)

// Form returns the model's form as this user sees it, from the cache if it is younger than SchemaTTL.
func (c *Conn) Form(ctx context.Context, key SchemaKey) (*form.Form, error) {
	fetch := func() ([]byte, error) { return c.fetchForm(ctx, key.Model, Context{Lang: key.Lang}) }
	return cached(c.client.cache, c.cacheKey(formKind, key), SchemaTTL, fetch, decodeForm)
}

// LoadForm asks Odoo for the model's form as this user sees it.
func (c *Conn) LoadForm(ctx context.Context, model string, in Context) (*form.Form, error) {
	source, err := c.fetchForm(ctx, model, in)
	if err != nil {
		return nil, err
	}
	return decodeForm(source)
}

// formSource is the XML of a form, and up to Odoo 15 that of its lists, by field.
type formSource struct {
	Arch  string
	Lists map[string][]string
}

// fetchForm returns a formSource as JSON. The rest of Odoo's answer is much larger, and would only fill the cache.
func (c *Conn) fetchForm(ctx context.Context, model string, in Context) ([]byte, error) {
	type view struct {
		Arch string `json:"arch"`
	}
	type views struct {
		Views map[string]view `json:"views"`
	}
	var result struct {
		view
		views
		Fields map[string]views `json:"fields"`
	}
	call := Call{Model: model, Method: "get_views", Args: []Arg{{"views", [][]any{{false, "form"}}}}, Context: in}
	if !c.server.Version.hasGetViews() {
		call.Method, call.Args, call.Kwargs = "fields_view_get", nil, map[string]any{"view_type": "form"}
	}
	if err := c.Call(ctx, call, &result); err != nil {
		return nil, err
	}
	source := formSource{cmp.Or(result.Views["form"].Arch, result.Arch), map[string][]string{}}
	for name, field := range result.Fields {
		for _, view := range field.Views {
			source.Lists[name] = append(source.Lists[name], view.Arch)
		}
		slices.Sort(source.Lists[name]) // equal forms must give equal JSON
	}
	return json.Marshal(source, json.Deterministic(true), lenient)
}

func decodeForm(encoded []byte) (*form.Form, error) {
	var source formSource
	if err := json.Unmarshal(encoded, &source, lenient); err != nil {
		return nil, err
	}
	parsed, err := form.Parse(source.Arch, source.Lists)
	if err != nil {
		return nil, fault.New(fault.OdooFailed, "odoo.unreadable_form").Because(err)
	}
	return parsed, nil
}
