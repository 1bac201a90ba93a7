package legacy

import (
	"context"

	"odoo-mcpd/internal/records"
)

// query is a read whose arguments have been parsed.
type query func(context.Context, *records.Native) (any, error)

// reading runs a query once its arguments prove valid and its model readable.
func reading(prepare func(*arguments) query) func(context.Context, *execution) (any, error) {
	return func(ctx context.Context, e *execution) (any, error) {
		run := prepare(e.args)
		if e.args.err != nil {
			return nil, e.args.err
		}
		model, err := records.OpenNative(ctx, e.Caller, e.Model, e.context)
		if err != nil {
			return nil, err
		}
		result, err := run(ctx, model)
		e.RecordIDs = idsIn(result)
		return result, err
	}
}

// idsIn finds, for the log, the ids in a list of ids or of records.
func idsIn(result any) (ids []int64) {
	items, _ := result.([]any)
	for _, item := range items {
		if record, ok := item.(map[string]any); ok {
			item = record["id"]
		}
		if id, ok := item.(int64); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

func search(a *arguments) query {
	domain, paging, count := a.domain(), a.paging("order"), a.flag("count", false)
	return func(ctx context.Context, model *records.Native) (any, error) {
		if count {
			return model.Count(ctx, domain, 0)
		}
		return model.Search(ctx, domain, paging)
	}
}

func searchCount(a *arguments) query {
	domain, limit := a.domain(), a.count("limit")
	return func(ctx context.Context, model *records.Native) (any, error) { return model.Count(ctx, domain, limit) }
}

func searchRead(a *arguments) query {
	domain, fields, paging := a.domain(), a.names("fields"), a.paging("order")
	return func(ctx context.Context, model *records.Native) (any, error) {
		return model.SearchRead(ctx, domain, fields, paging)
	}
}

func read(a *arguments) query {
	ids, fields := a.ids("ids"), a.names("fields")
	return func(ctx context.Context, model *records.Native) (any, error) { return model.Read(ctx, ids, fields) }
}

func fieldsGet(a *arguments) query {
	fields, attributes := a.names("allfields"), a.names("attributes")
	return func(ctx context.Context, model *records.Native) (any, error) {
		return model.FieldsGet(ctx, fields, attributes)
	}
}

func readGroup(a *arguments) query {
	domain, fields, groupBy := a.domain(), a.names("fields"), a.names("groupby")
	paging, lazy := a.paging("orderby"), a.flag("lazy", true)
	return func(ctx context.Context, model *records.Native) (any, error) {
		return model.ReadGroup(ctx, domain, fields, groupBy, paging, lazy)
	}
}

func formattedReadGroup(a *arguments) query {
	domain, groupBy, aggregates, paging := a.domain(), a.names("groupby"), a.names("aggregates"), a.paging("order")
	if len(optional[[]any](a, "having", "legacy.not_list")) > 0 {
		a.fail("legacy.having_not_served")
	}
	return func(ctx context.Context, model *records.Native) (any, error) {
		return model.FormattedReadGroup(ctx, domain, groupBy, aggregates, paging)
	}
}
