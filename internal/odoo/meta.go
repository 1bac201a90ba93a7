package odoo

import (
	"cmp"
	"context"
	"errors"

	"odoo-mcpd/internal/kit/fault"
)

// Ref returns the id of the record with an external id, or 0 if there is none.
func (c *Conn) Ref(ctx context.Context, externalID string) (int64, error) {
	_, id, err := c.reference(ctx, externalID, Context{})
	if errors.Is(err, pythonError("ValueError")) {
		return 0, nil
	}
	return id, err
}

// Subtype is the id of a kind of message, such as mail.mt_note.
func (c *Conn) Subtype(ctx context.Context, externalID string) (int64, error) {
	return cachedScalar(c.client.cache, c.cacheKey(subtypeKind, SchemaKey{Model: externalID}), func() (int64, error) {
		return c.Ref(ctx, externalID)
	})
}

// ModelLabel is what people call a model, or its technical name if Odoo does not tell.
func (c *Conn) ModelLabel(ctx context.Context, key SchemaKey) (string, error) {
	label, err := cachedScalar(c.client.cache, c.cacheKey(labelKind, key), func() (string, error) {
		labels, err := c.ModelLabels(ctx, []string{key.Model}, Context{Lang: key.Lang})
		return labels[key.Model], err
	})
	return cmp.Or(label, key.Model), err
}

// ModelLabels names those of the models that exist and that Odoo describes to this user,
// which to a portal user is none.
func (c *Conn) ModelLabels(ctx context.Context, models []string, in Context) (map[string]string, error) {
	call := Call{Model: "ir.model", Method: "display_name_for", Args: []Arg{{"models", models}}, Context: in}
	if !c.server.Version.hasModelLabels() {
		call.Method, call.Args = "search_read", []Arg{
			{"domain", []any{[]any{"model", "in", models}}}, {"fields", []string{"model", "display_name"}},
		}
	}
	var found []Record
	if err := c.Call(ctx, call, &found); err != nil && !fault.Is(err, fault.OdooDenied) {
		return nil, err
	}
	labels := make(map[string]string, len(found))
	for _, record := range found {
		// Odoo answers for any other model with its own name.
		if model, label := record.Text("model"), record.Text("display_name"); label != model {
			labels[model] = label
		}
	}
	return labels, nil
}

// Languages maps the code of each installed language to its name.
func (c *Conn) Languages(ctx context.Context) (map[string]string, error) {
	var pairs [][2]string
	err := c.Call(ctx, Call{Model: "res.lang", Method: "get_installed"}, &pairs)
	languages := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		languages[pair[0]] = pair[1]
	}
	return languages, err
}
