package bulk

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// maxRefusals bounds the records that are looked for among those of refused chunks, since each takes several calls.
const maxRefusals = 100

// checked is a chunk that has passed the stages.
type checked struct {
	records  []Record
	resolved *resolve.Change
	prepared *change.Prepared
}

// result is what came of checking some records.
type result struct {
	passed   []checked
	refusals []Refusal
	// allowance is how many may be refused.
	allowance int
}

// check takes some records through the stages as one chunk. It halves one that is too large or, in an import, refused.
func (w *Work) check(ctx context.Context, records []Record, found *result) error {
	request := w.requestFor(records)
	resolved, prepared, err := w.stages(ctx, request)
	switch {
	case len(records) > 1 && isTooLarge(prepared, err):
	case err == nil:
		found.passed = append(found.passed, checked{records, resolved, prepared})
		return nil
	case w.request.Kind != change.Import || !ConcernsRecord(request, err):
		return err
	case len(records) > 1:
	case len(found.refusals) >= found.allowance:
		return fault.New(fault.Invalid, "bulk.too_many_refused", maxRefusals, records[0].Row, fault.From(err).Message)
	default:
		found.refusals = append(found.refusals, Refusal{records[0].Row, err})
		return nil
	}
	if err := w.check(ctx, records[:len(records)/2], found); err != nil {
		return err
	}
	return w.check(ctx, records[len(records)/2:], found)
}

// isTooLarge reports whether a chunk has more lines and links than one change may have, or than an undo can follow.
func isTooLarge(prepared *change.Prepared, err error) bool {
	if err != nil {
		return fault.Has(err, "changes.too_many_touched")
	}
	return slices.ContainsFunc(prepared.Summary.Warnings, func(warning locale.Message) bool {
		return warning.Has("warning.too_many_lines")
	})
}

// ConcernsRecord reports whether a request may have been refused because of one of its records, so that the others
// would pass without it. What policy closes, it closes to them all.
func ConcernsRecord(request change.Request, err error) bool {
	if request.Kind == change.Create && fault.Has(err, "changes.odoo_rights") {
		return false
	}
	return fault.IsRefusal(err) && !fault.Is(err, fault.Denied) || fault.Has(err, "changes.user_email")
}

// keep adds a chunk to the work.
func (w *Work) keep(c checked) error {
	chunk := change.Chunk{Request: c.prepared.Request}
	for i, record := range c.records {
		e, before := editOf(c.resolved, i)
		entry := c.prepared.Summary.Entries[i]
		item := change.Item{
			Row: record.Row, Name: entry.Name.String(), Links: record.Links,
			Before: overwritten(e, before), Shown: inWords(e, entry),
		}
		if w.env.Plan.HasLater {
			item.Planned = e.AsRead(before)
		}
		if chunk.Items = append(chunk.Items, item); record.ID == 0 {
			w.created[record.Row] = true
			w.Summary.Creates++
		} else {
			w.Summary.Updates++
		}
	}
	w.shown.add(c)
	text, err := exactjson.Encode(chunk)
	w.Chunks = append(w.Chunks, string(text))
	w.Summary.Chunks++
	return err
}

// AddToPlan lets the later steps of a plan see a bulk step as if it had run.
func AddToPlan(plan *orm.Plan, model string, summary *change.BulkSummary, chunks []string) error {
	records := orm.StepRecords{
		Made: change.Recordset{Model: model}, ActedOn: change.Recordset{Model: model},
		TooMany: summary.Creates > orm.MaxRecords,
	}
	for _, text := range chunks {
		chunk, err := change.ParseValues[change.Chunk]([]byte(text))
		if err != nil {
			return err
		}
		for i, item := range chunk.Items {
			values := orm.AsRead(item.Planned)
			if chunk.Request.Kind == change.Update {
				records.ActedOn.IDs = append(records.ActedOn.IDs, chunk.Request.IDs[i])
				plan.Set(model, chunk.Request.IDs[i], values)
			} else if !records.TooMany {
				id := change.PlannedID(len(plan.Earlier), len(records.Made.IDs))
				records.Made.IDs, values["display_name"] = append(records.Made.IDs, id), item.Name
				plan.Set(model, id, values)
			}
		}
	}
	plan.Earlier = append(plan.Earlier, records)
	return nil
}
