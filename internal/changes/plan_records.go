package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

func (p *plan) create(ctx context.Context) error {
	given := p.request.Values
	model, err := p.allowed(ctx, p.request.Model, policy.Create)
	if err != nil {
		return err
	}
	if len(given) == 0 || len(given) > maxRecords {
		return fault.New(fault.Invalid, "changes.values_count", maxRecords)
	}
	if err := p.ahead().edits(ctx, slices.Repeat([]subject{{model: model}}, len(given)), given); err != nil {
		return err
	}
	p.request.Values = nil
	var fields []*odoo.Field
	var companies []string
	for i, values := range given {
		done, err := p.edit(ctx, subject{model: model}, values)
		if err != nil && len(given) > 1 {
			return fault.Within(fmt.Sprintf("record %d", i+1), err)
		} else if err != nil {
			return err
		}
		p.request.Values, fields = append(p.request.Values, done.values), append(fields, done.fields...)
		p.summary.Entries = append(p.summary.Entries, done.entries...)
		if id, chosen := done.values["company_id"].(int64); chosen {
			companies = append(companies, p.links[records.Ref{Model: "res.company", ID: id}].Name)
		} else {
			companies = append(companies, p.summary.Company)
		}
	}
	p.inCompanies(companies)
	reach := newSnapshot()
	for _, values := range p.request.Values {
		if err := p.addWritten(ctx, reach, model, 0, values); err != nil {
			return err
		}
	}
	before, err := p.takeBefore(ctx, reach)
	if err != nil {
		return err
	}
	p.send = func(ctx context.Context) (Outcome, error) {
		ids, err := p.conn.Create(ctx, model.Name(), p.withoutDefaultOwner(p.request.Values), p.context)
		return created(model, ids), err
	}
	p.review = func(ctx context.Context, outcome *Outcome) error {
		effects, unreviewed := p.reviewCreate(ctx, outcome, model, p.request.Values, before)
		journal, err := p.describe(ctx, model, outcome.IDs, unique(fields), Added)
		outcome.Journal, err = slices.Concat(journal, effects), cmp.Or(unreviewed, err)
		p.introduce(ctx, model, outcome)
		p.verify(model, outcome)
		return err
	}
	return p.title(ctx, "Create", model, len(given), p.summary.Entries[0].Name)
}

// created is the outcome of making records.
func created(model *records.UnfilteredModel, ids []int64) Outcome {
	outcome := Outcome{Status: Applied, IDs: ids}
	if len(ids) == 1 {
		outcome.URL = model.URL(ids[0])
	}
	return outcome
}

// done is the outcome of a change to the records that the request names.
func (p *plan) done() Outcome {
	outcome := Outcome{Status: Applied, IDs: p.request.IDs}
	if len(outcome.IDs) == 1 {
		outcome.URL = p.conn.RecordURL(p.request.Model, outcome.IDs[0])
	}
	return outcome
}

func (p *plan) delete(ctx context.Context) error {
	model, err := p.allowed(ctx, p.request.Model, policy.Delete)
	if err != nil {
		return err
	}
	ahead := p.targetsAhead(model)
	ahead.right(model, policy.Delete, p.request.IDs)
	ahead.frozen(model, p.request.IDs)
	if link := documentLink(model.Schema()); link != nil {
		if err := ahead.write(ctx, model, p.request.IDs, []*odoo.Field{link}); err != nil {
			return err
		}
	}
	if err := ahead.run(ctx); err != nil {
		return err
	}
	if err := p.targets(ctx, model, "Delete"); err != nil {
		return err
	}
	if err := p.checkRemovable(ctx, model, p.request.IDs); err != nil {
		return err
	}
	if p.summary.Entries, err = p.doomed(ctx, model, p.request.IDs); err != nil {
		return err
	}
	p.send = func(ctx context.Context) (Outcome, error) {
		outcome := Outcome{Status: Applied, IDs: p.request.IDs, Journal: p.summary.Entries}
		return outcome, p.conn.Unlink(ctx, model.Name(), p.request.IDs, p.context)
	}
	return nil
}

// doomed checks that records may be deleted, and describes what would be lost with them.
func (p *plan) doomed(ctx context.Context, model *records.UnfilteredModel, ids []int64) ([]Entry, error) {
	if err := p.entitled(ctx, model, policy.Delete, ids); err != nil {
		return nil, err
	}
	snapshot, fields, err := p.freeze(ctx, model, ids)
	if err != nil {
		return nil, err
	}
	p.risky = true
	p.warnFinal("Deleting cannot be undone.")
	// What is lost is what a person typed or would miss: neither blanks nor Odoo's own bookkeeping.
	fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		return field.Readonly && field.Type != odoo.Monetary && field.Name != "state" && field.Name != "name" &&
			!field.DependsOnState() ||
			!slices.ContainsFunc(snapshot.Records, func(record odoo.Record) bool {
				return !isEmpty(record[field.Name])
			})
	})
	return p.describe(ctx, model, ids, fields, Deleted)
}

// freeze makes the proposal stale on any change to the records or their lines.
// It returns the fields that it read and may show.
func (p *plan) freeze(
	ctx context.Context, model *records.UnfilteredModel, ids []int64,
) (*records.Snapshot, []*odoo.Field, error) {
	snapshot, err := p.snapshot(ctx, model, ids)
	if err != nil || len(snapshot.Records) == 0 {
		return &records.Snapshot{}, nil, err
	}
	p.see(snapshot)
	fields, err := model.FieldsForPerson(ctx)
	return snapshot, slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		_, read := snapshot.Records[0][field.Name]
		return !read || field.Name == "id" || field.Name == "display_name"
	}), err
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == false || value == "" || value == 0.0 || isList && len(list) == 0
}
