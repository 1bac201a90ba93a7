package tools

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
)

const (
	maxTypedBytes     = 1000
	completedContacts = 10
	// minContactLetters keeps the first keystrokes from searching all contacts.
	minContactLetters = 2
)

var commonPeriods = []string{
	"today", "this week", "last week", "this month", "last month", "this quarter", "last quarter", "this year",
	"last year", "year to date", "this fiscal year", "last fiscal year",
}

// CompleteResource lists the values of a template's variable that fit what was typed, the likeliest first.
// model is the value of that variable, if it was given.
func (c *Call) CompleteResource(ctx context.Context, template, variable, typed, model string) ([]string, error) {
	at := slices.IndexFunc(c.ResourceTemplates(), func(r Resource) bool { return r.URI == template })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "tools.no_such_resource", template)
	}
	variables := strings.FieldsFunc(template, func(r rune) bool { return strings.ContainsRune("{}?,/", r) })
	switch {
	case len(typed) > maxTypedBytes || !slices.Contains(variables, variable):
		return nil, nil
	case variable == "model":
		return c.completeModel(ctx, typed)
	case model == "" || !slices.Contains([]string{"field", "fields", "order"}, variable):
		return nil, nil
	}
	onlyFiles := resourceTemplates[at].Name == "file"
	return c.completeField(ctx, model, typed, func(field *records.Field) bool {
		return (!onlyFiles || field.Type == "binary") && (variable != "order" || field.Sortable)
	})
}

func (c *Call) completeModel(ctx context.Context, typed string) ([]string, error) {
	reader, err := c.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	models, err := reader.ReadableModels(ctx)
	return completions(typed, models, func(m records.Allowed) (string, string) { return m.Model, m.Label }), err
}

// completeField completes the last name of a list.
func (c *Call) completeField(
	ctx context.Context, name, typed string, fits func(*records.Field) bool,
) ([]string, error) {
	_, model, err := c.readModel(ctx, modelArgument{name}, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	fields, err := model.Fields(ctx)
	fields = slices.DeleteFunc(fields, func(field *records.Field) bool { return !fits(field) })
	last := strings.LastIndexByte(typed, ',') + 1
	names := completions(typed[last:], fields, func(field *records.Field) (string, string) {
		return field.Name, string(field.Label)
	})
	for i := range names {
		names[i] = typed[:last] + names[i]
	}
	return names, err
}

// CompleteRequest lists the periods and the contacts that fit what was typed as the request to a skill.
func (c *Call) CompleteRequest(ctx context.Context, typed string) ([]string, error) {
	values := completions(typed, commonPeriods, func(period string) (string, string) { return period, "" })
	if typed = strings.TrimSpace(typed); len(typed) < minContactLetters || len(typed) > maxTypedBytes {
		return values, nil
	}
	reader, err := c.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	var page *records.Page
	model, err := reader.Model(ctx, "res.partner")
	if err == nil {
		page, err = model.Search(ctx, records.Selection{Name: typed, Limit: completedContacts},
			[]string{"display_name"}, false)
	}
	if fault.IsRefusal(err) {
		return values, nil
	} else if err != nil {
		return nil, err
	}
	c.Model, c.RecordIDs = model.Name(), page.IDs
	for _, row := range page.Rows {
		if name, _ := row[1].(string); name != "" && !slices.Contains(values, name) {
			values = append(values, name)
		}
	}
	return values, nil
}

// completions lists the values that start with what was typed, and then those that hold it or whose label does.
func completions[T any](typed string, items []T, describe func(T) (value, label string)) []string {
	typed = strings.ToLower(strings.TrimSpace(typed))
	var starting, holding []string
	for _, item := range items {
		if value, label := describe(item); strings.HasPrefix(value, typed) {
			starting = append(starting, value)
		} else if strings.Contains(strings.ToLower(value+"\n"+label), typed) {
			holding = append(holding, value)
		}
	}
	return append(starting, holding...)
}
