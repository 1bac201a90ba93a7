package predict

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// This file reads the linked records that a button's prediction rests on.

// addRecords gives an action its documents, with the values at the end of the button's paths.
func (p *predictor) addRecords(ctx context.Context, a *catalog.Action) (err error) {
	s := &Shape{Model: p.change.Model}
	for _, d := range p.Documents {
		record := catalog.Record{Values: catalog.Values(orm.Merged(d.After.Values))}
		for _, line := range d.After.Lines {
			record.Lines = append(record.Lines, catalog.Values(orm.Merged(line)))
		}
		s, a.Records = d.Shape, append(a.Records, record)
	}
	if p.Documents == nil && p.change.Method.Business != nil {
		a.Records, err = p.plainRecords(ctx)
	}
	if a.Records == nil || err != nil {
		return err
	}
	var headers, lines []catalog.Values
	for _, record := range a.Records {
		headers, lines = append(headers, record.Values), append(lines, record.Lines...)
	}
	prefetch := p.env.NewPrefetch()
	for i, path := range slices.Concat(p.Button.Reads, p.Button.LineReads) {
		model, records := s.Model, headers
		if i >= len(p.Button.Reads) {
			model, records = s.LineModel, lines
		}
		if p.Button.Follows != nil && !p.Button.Follows(*a, path) {
			continue
		}
		if err := p.follow(ctx, model, path, records, prefetch); orm.UnlessRefusal(err) != nil {
			return err
		}
	}
	return prefetch.Run(ctx)
}

// follow has a prefetch add to some records the values at the end of a path, if that follows a link.
func (p *predictor) follow(
	ctx context.Context, model *orm.Model, path string, records []catalog.Values, prefetch *orm.Prefetch,
) error {
	name, target, follows := strings.Cut(path, ".")
	if !follows || len(records) == 0 || model.Schema().Fields[name] == nil {
		return nil
	}
	comodel, err := p.env.Comodel(ctx, model.Schema().Fields[name])
	if err != nil || comodel.Schema().Fields[target] == nil {
		return err
	}
	for _, record := range records {
		ids := odoo.Record(record).IDs(name)
		prefetch.Read(comodel, ids, target)
		prefetch.Then(func() {
			var values []any
			for _, linked := range p.env.Cached(comodel.Name(), ids...) {
				values = append(values, linked[target])
			}
			record[path] = values
		})
	}
	return nil
}
