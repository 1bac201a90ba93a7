package tools

import (
	"context"

	"odoo-mcpd/internal/records"
)

type listModelsArguments struct {
	Query  string `arg:"query"`
	Offset int    `arg:"offset"`
}

var listModels = define(Tool{
	Name: "list_models", Title: "List models", Portal: true,
	Description: "List the models that you may use, and how.",
}, func(ctx context.Context, call *Call, args listModelsArguments) (*table, error) {
	reader, err := call.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	models, err := reader.Models(ctx, args.Query)
	if err != nil {
		return nil, err
	}
	page := &records.Page{Columns: []string{"model", "name", "operations"}}
	for _, model := range models[min(args.Offset, len(models)):] {
		page.Rows = append(page.Rows, []any{model.Model, model.Label, model.Operations})
	}
	var notes []string
	if len(models) == 0 && args.Query != "" {
		notes = []string{"No model matches. Call again without a query to see them all."}
	} else if len(models) == 0 {
		notes = []string{"No model is open to you yet. An administrator must add you to an access group."}
	}
	return tableOf(page, args.Offset, notes)
})
