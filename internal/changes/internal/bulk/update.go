package bulk

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// Select gives an update the records that its domain matches now, as a search of the app's would find them.
// It also returns the domain in words.
func Select(ctx context.Context, env *orm.Env, request change.Request) (change.Request, locale.Message, error) {
	where := request.Domain.Where
	if _, err := env.Allowed(ctx, request.Model, policy.Write); err != nil {
		return request, locale.Message{}, err
	}
	model, err := env.Reader.Model(ctx, request.Model)
	if err != nil {
		return request, locale.Message{}, fault.Within("domain", err)
	}
	ids, err := model.MatchingIDs(ctx, records.Selection{Domain: where, Limit: change.MaxBulkRecords + 1})
	switch {
	case err != nil:
		return request, locale.Message{}, err
	case len(ids) == 0:
		return request, locale.Message{}, fault.New(fault.NotFound, "bulk.nothing_matches", fault.Name(model.Name()))
	case len(ids) > change.MaxBulkRecords:
		return request, locale.Message{}, resolve.ErrTooMany()
	}
	request.IDs, request.Domain = ids, nil
	return request, wording{env}.node(ctx, model, where, false), nil
}

// Update adds the records of a large update, in the order of their ids. It is refused if any of them is.
func (w *Work) Update(ctx context.Context) (*change.Prepared, error) {
	ids, values := w.request.IDs, w.request.Values
	if len(values) != 1 && len(values) != len(ids) {
		return nil, fault.New(fault.Invalid, "changes.values_ids_mismatch", len(values), len(ids))
	} else if err := resolve.CheckVolume(ids, values); err != nil {
		return nil, err
	}
	all := make([]Record, len(ids))
	for i, id := range ids {
		all[i] = Record{ID: id, Values: values[min(i, len(values)-1)]}
	}
	slices.SortFunc(all, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
	if _, err := w.addAll(ctx, all); err != nil {
		return nil, err
	}
	label, err := w.env.Conn.ModelLabel(ctx, w.env.SchemaKey(w.request.Model))
	title := locale.New("summary.update", locale.New("summary.records", locale.Number(float64(len(ids)), 0), label))
	summary := change.Summary{Title: title, AppTitle: title}
	if !allEqual(values) { // the samples then say nothing of the other records
		summary.Warnings = []locale.Message{locale.New("bulk.values_differ", w.shown.writtenFields())}
	}
	return &change.Prepared{Request: w.request, Summary: summary}, err
}
