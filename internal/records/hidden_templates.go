package records

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// exposure is the kinds of hidden value that the emails about a model's records may quote.
type exposure uint8

const (
	// Amounts can be recognised by their form, even if the value has changed since.
	exposesAmounts exposure = 1 << iota
	// Other values, such as texts and dates, cannot be recognised once they have changed.
	exposesOthers
)

func fieldExposure(field *odoo.Field) exposure {
	if isDecimal(field) {
		return exposesAmounts
	}
	return exposesOthers
}

// mailExposures tells for each model what its mail may quote. A message does not name the template that it was made
// from, so all of the model's templates count. They are read each time, since anyone can write one and send it at once.
func (r *Reader) mailExposures(ctx context.Context, models []string) (map[string]exposure, error) {
	templates, err := r.conn.SearchRead(ctx, odoo.Search{
		Model: "mail.template", Where: domain.Condition{Path: "model", Operator: domain.In, Value: toAnySlice(models)},
		Context: r.context.WithArchived(),
	}, []string{"model", "subject", "body_html"})
	unknown := fault.Is(err, fault.OdooDenied)
	if err != nil && !unknown {
		return nil, err
	}
	paths := map[string][]string{}
	for _, template := range templates {
		model := template.Text("model")
		paths[model] = append(paths[model], placeholders(template.Text("subject")+" "+template.Text("body_html"))...)
	}
	found := map[string]exposure{}
	for _, model := range models {
		if unknown {
			found[model] = exposesAmounts | exposesOthers
		} else if found[model], err = r.templateExposure(ctx, model, paths[model]); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func toAnySlice(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}

var (
	// placeholder matches object.partner_id.vat, and what follows a call or an index, such as the end of lines[0].name.
	placeholder = regexp.MustCompile(`[\w)\]](?:\w*\.[a-z_]\w*)+`)
	// quotedPath matches the other ways to name a field: object['vat'] and mapped('partner_id.vat').
	quotedPath = regexp.MustCompile(`(?:\[|mapped\()(?:['"]|&#?\w+;)([a-z_][\w.]*)`)
)

// placeholders lists the paths that a template reads, each starting with a variable.
func placeholders(template string) []string {
	paths := placeholder.FindAllString(template, -1)
	for _, match := range quotedPath.FindAllStringSubmatch(template, -1) {
		paths = append(paths, "."+match[1])
	}
	return paths
}

// templateExposure works out what the placeholders of a model's templates may quote.
func (r *Reader) templateExposure(ctx context.Context, model string, paths []string) (found exposure, err error) {
	if paths == nil && !r.hidesOn(model) {
		return 0, nil
	}
	schema, err := r.schema(ctx, model)
	if fault.Is(err, fault.OdooDenied, fault.NotFound) { // then Odoo shows none of its messages either
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	// A record's own amounts count even if no template has them any longer.
	for _, field := range schema.Fields {
		if isDecimal(field) && r.hidesDirectly(schema, field) {
			found |= exposesAmounts
		}
	}
	quoted, err := r.placeholderExposure(ctx, schema, paths)
	return found | quoted, err
}

// QuotesHidden reports whether the text of a template for the model's records may quote a hidden field.
func (m *UnfilteredModel) QuotesHidden(ctx context.Context, template string) (bool, error) {
	quoted, err := m.reader.placeholderExposure(ctx, m.schema, placeholders(template))
	return quoted != 0, err
}

func (r *Reader) placeholderExposure(
	ctx context.Context, schema *odoo.Schema, paths []string,
) (found exposure, _ error) {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		names := strings.Split(path, ".")
		start := schema
		if names[0] != "object" {
			start = nil
		}
		exposed, err := r.pathExposure(ctx, start, names[1:])
		if err != nil {
			return 0, err
		}
		found |= exposed
	}
	return found, nil
}

// pathExposure follows a placeholder's path as far as its models are known. After that, a step counts as hidden if a
// rule on any model hides a field of that name.
func (r *Reader) pathExposure(ctx context.Context, schema *odoo.Schema, names []string) (exposure, error) {
	for _, name := range names {
		var field *odoo.Field
		if schema != nil {
			field = schema.Fields[name]
		}
		if field == nil {
			if schema = nil; r.caller.Grant.HidesFigureAnywhere(name) {
				return exposesAmounts, nil
			} else if r.caller.Grant.HidesAnywhere(name) {
				return exposesOthers, nil
			}
			continue
		}
		state, err := r.visibilityOf(ctx, schema, field)
		if state == hiddenField || err != nil {
			return fieldExposure(field), err
		}
		if !field.Type.IsLink() {
			break
		}
		if schema, err = r.schema(ctx, string(field.Relation)); err != nil &&
			!fault.Is(err, fault.OdooDenied, fault.NotFound) {
			return 0, err
		}
	}
	return 0, nil
}
