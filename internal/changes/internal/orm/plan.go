package orm

import (
	"cmp"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Document is a record with its lines, if it has any.
type Document struct {
	Values odoo.Record
	Lines  []odoo.Record
}

// Plan is what the earlier steps of a proposal mean to a later one. Those that have run have their records in Odoo.
// Of the others it holds what they are predicted to make, which an Env then reads as if it were there.
type Plan struct {
	// Names are those of all steps, and Earlier has the records of those before this one.
	Names   []string
	Earlier []StepRecords
	// Stored is true if the requests have been prepared before. They then refer only to records that a step makes,
	// and by number.
	Stored bool
	// HasLater is true if steps are to be previewed after this one.
	HasLater bool
	// Unsettled is true once a step is predicted whose effects on other records are not all known.
	Unsettled bool
	// Withheld is true once a step is predicted whose figures the app may not know. Later ones may rest on those.
	Withheld bool

	// settled are the models of which they are known all the same.
	settled []string
	planned map[Key]*Planned
	// shared, if not nil, caches what holds for all steps.
	shared *cache
}

// Share lets the steps reuse one another's answers. None of them may be sent as it is prepared.
func (p *Plan) Share() { p.shared = newCache() }

// StepRecords are the records that a step made, and those that it acted on.
type StepRecords struct {
	Made, ActedOn change.Recordset
	// TooMany is true if it makes more than a later step can name. Made is then empty.
	TooMany bool
}

// Planned is a record as some steps that have not run yet will leave it.
type Planned struct {
	Document
	// Given are the values that a new record is to be created with.
	Given change.Values
	// Unsettled is true if an action changes more of it than is known.
	Unsettled bool
}

// Planned returns nil for a record that no step is waiting to make or to change.
func (p *Plan) Planned(model string, id int64) *Planned { return p.planned[Key{model, id}] }

// Set notes values that a record will have, and returns it.
func (p *Plan) Set(model string, id int64, values odoo.Record) *Planned {
	if p.planned == nil {
		p.planned = map[Key]*Planned{}
	}
	record := cmp.Or(p.Planned(model, id), &Planned{})
	record.Values = Merged(record.Values, values, odoo.Record{"id": float64(id)})
	p.planned[Key{model, id}] = record
	return record
}

// Unsettle notes a step that may change any record in unknown ways, except those of some models.
func (p *Plan) Unsettle(settled ...string) {
	if p.Unsettled {
		settled = slices.DeleteFunc(slices.Clone(settled), p.IsUnsettled)
	}
	p.Unsettled, p.settled = true, settled
}

// IsUnsettled reports whether an earlier step may change the records of a model in unknown ways.
func (p *Plan) IsUnsettled(model string) bool {
	return p.Unsettled && !slices.Contains(p.settled, model)
}

// MayChange reports whether a record's present state says nothing of its state when the step runs.
func (p *Plan) MayChange(model string, id int64) bool {
	return p.Unsettled || p.Planned(model, id) != nil
}

// Records returns the records of a model that a value refers to, if it is "$name" or a change.PlannedID.
func (p *Plan) Records(model string, given any) (ids []int64, refers bool, err error) {
	step, n := -1, 0
	switch value := exactjson.Plain(given).(type) {
	case string:
		step = change.FindStep(p.Names, value)
		refers = step >= 0
	case int64:
		step, n, refers = change.PlannedBy(value)
		refers = refers && step < len(p.Earlier)
	}
	switch {
	case !refers || n > 0:
		return nil, refers, nil
	case step >= len(p.Earlier):
		return nil, true, fault.New(fault.Invalid, "changes.step_not_earlier", p.Names[step])
	}
	records := p.Earlier[step]
	switch {
	case records.TooMany:
		return nil, true, fault.New(fault.Invalid, "bulk.step_too_large", step+1, MaxRecords)
	case records.Made.Model == model && len(records.Made.IDs) > 0:
		return records.Made.IDs, true, nil
	// If a credit note was not made after all, what was meant for it must not be done to the invoice.
	case records.ActedOn.Model == model && len(records.ActedOn.IDs) > 0 && !p.Stored:
		return records.ActedOn.IDs, true, nil
	}
	return nil, true, fault.New(fault.Invalid, "changes.step_has_no_such_records", step+1, fault.Name(model),
		fault.Name(cmp.Or(records.Made.Model, records.ActedOn.Model)))
}

// Expand replaces the references among some ids with the records that they stand for.
func (p *Plan) Expand(model string, given ...int64) (all []int64, err error) {
	for _, id := range given {
		ids, refers, err := p.Records(model, id)
		if err != nil {
			return nil, err
		} else if !refers {
			ids = []int64{id}
		}
		all = append(all, ids...)
	}
	return all, nil
}

// Existing leaves out the records that are only planned.
func Existing(ids []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id < 0 })
}

// Merged returns one record with the values of several. A later one wins.
func Merged(records ...odoo.Record) odoo.Record {
	merged := odoo.Record{}
	for _, record := range records {
		maps.Copy(merged, record)
	}
	return merged
}
