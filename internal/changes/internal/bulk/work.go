// Package bulk cuts an import or a large update into chunks, each of which is an ordinary create or update. It checks
// them all before the person decides, and sums them up. When the step runs, it says which records to send next.
package bulk

import (
	"context"
	"reflect"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
)

// checksAtOnce is how many chunks are checked side by side. Odoo gives one user two calls at a time.
const checksAtOnce = 2

// Record is one record to create or, if it has an ID, to update.
type Record struct {
	// Row is its place in a file.
	Row    int
	ID     int64
	Values change.Values
	// ExternalID and Links, which are as in change.Item, are for a record of an import.
	ExternalID string
	Links      map[string]int
}

// Refusal says why a record was left out.
type Refusal struct {
	Row int
	Err error
}

// Stages takes a request through the stages that come before a decision.
type Stages func(context.Context, change.Request) (*resolve.Change, *change.Prepared, error)

// Work collects the chunks of a bulk step.
type Work struct {
	// Summary has its counts filled in as records are added.
	Summary change.BulkSummary
	// Report, if not nil, lists the rows that were left out.
	Report []byte
	// Chunks are as they are stored.
	Chunks []string

	env     *orm.Env
	request change.Request
	stages  Stages
	shown   overview
	// created has the rows whose new records a later one can link to.
	created map[int]bool
	refused int
}

// New starts the work of a request that has been normalized.
func New(env *orm.Env, request change.Request, stages Stages) *Work {
	return &Work{env: env, request: request, stages: stages, created: map[int]bool{}}
}

// Add checks some records, and adds those that pass: first the new ones, then the others, each in their order.
// An error means that the step as a whole is refused.
func (w *Work) Add(ctx context.Context, records []Record) (refusals []Refusal, err error) {
	if w.Summary.Records()+len(records) > change.MaxBulkRecords {
		return nil, resolve.ErrTooMany()
	}
	var created, updated []Record
	for _, record := range records {
		if record.ID == 0 {
			created = append(created, record)
		} else {
			updated = append(updated, record)
		}
	}
	// A chunk's records are all sent at once, so none can link to another of them.
	for _, generation := range append(generations(created), updated) {
		linked, orphans := w.withTargets(generation)
		refused, err := w.addAll(ctx, linked)
		if err != nil {
			return nil, err
		}
		refusals = slices.Concat(refusals, orphans, refused)
	}
	return refusals, nil
}

// generations cuts a list before each record that links to one since the last cut.
func generations(records []Record) (all [][]Record) {
	rows, start := map[int]bool{}, 0
	for i, record := range records {
		for _, row := range record.Links {
			if rows[row] {
				all, rows, start = append(all, records[start:i]), map[int]bool{}, i
			}
		}
		rows[record.Row] = true
	}
	return append(all, records[start:])
}

// withTargets sets apart the records that link to a row which creates nothing.
func (w *Work) withTargets(records []Record) (linked []Record, orphans []Refusal) {
	linked = slices.DeleteFunc(records, func(record Record) bool {
		for _, row := range record.Links {
			if !w.created[row] {
				orphans = append(orphans, Refusal{record.Row, errNoTarget(row)})
				return true
			}
		}
		return false
	})
	return linked, orphans
}

func errNoTarget(row int) error { return fault.New(fault.Invalid, "bulk.link_target_missing", row) }

// addAll adds records of one kind. It keeps only a few checked chunks in memory at a time.
func (w *Work) addAll(ctx context.Context, records []Record) (refusals []Refusal, err error) {
	for batch := range slices.Chunk(slices.Collect(slices.Chunk(records, orm.MaxRecords)), 2*checksAtOnce) {
		results, err := parallel.Map(ctx, checksAtOnce, batch, func(records []Record) (*result, error) {
			found := &result{allowance: maxRefusals - w.refused}
			return found, w.check(ctx, records, found)
		})
		if err != nil {
			return nil, err
		}
		for _, found := range results {
			refusals, w.refused = append(refusals, found.refusals...), w.refused+len(found.refusals)
			for _, chunk := range found.passed {
				if err := w.keep(chunk); err != nil {
					return nil, err
				}
			}
		}
	}
	return refusals, nil
}

// requestFor returns the ordinary request that creates or updates some records.
func (w *Work) requestFor(records []Record) change.Request {
	request := change.Request{
		Kind: change.Create, Model: w.request.Model, View: w.request.View, Translate: w.request.Translate, InBulk: true,
	}
	for _, record := range records {
		values := orm.Merged(record.Values)
		for field := range record.Links { // so that policy is asked about the field
			values[field] = false
		}
		request.Values = append(request.Values, values)
		request.ExternalIDs = append(request.ExternalIDs, record.ExternalID)
		if record.ID != 0 {
			request.Kind, request.IDs = change.Update, append(request.IDs, record.ID)
		}
	}
	if request.Kind == change.Update || slices.Max(request.ExternalIDs) == "" {
		request.ExternalIDs = nil
	}
	if request.Kind == change.Update && allEqual(request.Values) {
		request.Values = request.Values[:1]
	}
	return request
}

func allEqual(all []change.Values) bool {
	return !slices.ContainsFunc(all, func(values change.Values) bool { return !reflect.DeepEqual(values, all[0]) })
}
