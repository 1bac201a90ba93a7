package tools

import (
	"context"

	"odoo-mcpd/internal/records"
)

// modelArgument is the first argument of every tool on a model.
type modelArgument struct {
	Model string `arg:"model,required" aliases:"model_name"`
}

// companyLangArguments are the last arguments of every tool on a model.
type companyLangArguments struct {
	Company string `arg:"company" aliases:"company_id"`
	Lang    string `arg:"lang" aliases:"language"`
}

func (c *Call) reader(ctx context.Context, scope companyLangArguments) (*records.Reader, error) {
	return records.Open(ctx, c.Caller, records.CompanyLang(scope))
}

// readModel opens a model for reading, and tells the log about it.
func (c *Call) readModel(
	ctx context.Context, name modelArgument, scope companyLangArguments,
) (*records.Reader, *records.Model, error) {
	c.Model = name.Model
	reader, err := c.reader(ctx, scope)
	if err != nil {
		return nil, nil, err
	}
	model, err := reader.Model(ctx, name.Model)
	if err == nil {
		c.Model = model.Name()
	}
	return reader, model, err
}
