package business

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records/download"
)

var roles = map[catalog.Role]change.Role{
	catalog.Plain: change.Figure, catalog.Total: change.Total, catalog.Notice: change.Notice,
}

// Entries turns what an action has to say into the entries of a summary. It refuses a PDF that policy does not allow.
func Entries(ctx context.Context, env *orm.Env, given []catalog.Entry) ([]change.Entry, error) {
	return entries(ctx, env, given, false)
}

func entries(ctx context.Context, env *orm.Env, given []catalog.Entry, areLines bool) (all []change.Entry, _ error) {
	for _, entry := range given {
		shown := change.Entry{Name: entry.Name, URL: urlOf(env, entry.Record), Effect: change.Effect(entry.Effect)}
		for _, from := range entry.Rows {
			row, err := rowOf(ctx, env, from)
			if err != nil {
				return nil, err
			}
			// A line is named after its product, so that row is only for the app.
			row.Column = areLines && from.Role == catalog.Plain && from.Name != catalog.ProductField
			shown.Rows = append(shown.Rows, row)
		}
		all = append(all, shown)
	}
	return all, nil
}

func rowOf(ctx context.Context, env *orm.Env, from catalog.Row) (row change.Row, err error) {
	row = change.Row{Label: from.Label, Field: from.Name}
	if from.Lines != nil {
		row.Lines, err = entries(ctx, env, from.Lines, true)
		return row, err
	}
	if !from.Given {
		from.Value = describe.WithoutTokens(from.Value)
	}
	row.New, row.Detail, row.Role, row.URL = new(from.Value), from.Detail, roles[from.Role], urlOf(env, from.Record)
	row.Hidden = from.From == nil || env.Plan.Withheld || !NewEnv(env).AppMaySee(ctx, from.From...)
	if !from.Old.IsZero() {
		row.Old, row.Same = &from.Old, from.Old.Equal(from.Value)
	}
	if model := from.Record.Model; from.Report != "" {
		if !slices.Contains(env.Caller.Grant.Reports(model), from.Report) {
			refusal := fault.New(fault.Denied, "actions.report_needed", fault.Name(from.Report), fault.Name(model))
			return row, env.Caller.Grant.Advise(refusal, policy.Need{Model: model, Report: from.Report})
		} else if row.URL != "" {
			row.URL = download.ReportPath(env.Context.Companies, model, from.Report, from.Record.ID)
		}
	}
	return row, nil
}

// urlOf is empty for a record that does not exist yet.
func urlOf(env *orm.Env, record catalog.Ref) string {
	if record.ID <= 0 {
		return ""
	}
	return env.Conn.RecordURL(record.Model, record.ID)
}
