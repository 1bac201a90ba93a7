package changes

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// A write changes more than it is sent: a new product resets a line's price,
// and a person's address goes to their company.
// So the records that it can reach are read before and after it, and the difference is what it did.

// maxSnapshot bounds the records that are read for that.
const maxSnapshot = 5000

type recordKey struct {
	model string
	id    int64
}

// snapshot is what some records hold at one time.
type snapshot struct {
	records []*snapshotRecord
	byKey   map[recordKey]*snapshotRecord
	// cascading has the written records from which each cascade starts.
	cascading map[*catalog.Cascade][]int64
}

type snapshotRecord struct {
	model  *records.UnfilteredModel
	id     int64
	fields []*odoo.Field
	// guarded are the fields whose later change stops an undo, even if the write left them alone.
	guarded []string
	// follows is true if Odoo copies values both ways between it and another record,
	// so that it cannot be set back by itself.
	follows bool
	// whole is true once addWhole has added it.
	whole bool
	// values is nil if the record is gone or out of sight.
	values odoo.Record
	read   bool
	// next adds the records that its values lead to.
	next []func(context.Context) error
}

func (r *snapshotRecord) key() recordKey { return recordKey{r.model.Name(), r.id} }

func newSnapshot() *snapshot {
	return &snapshot{byKey: map[recordKey]*snapshotRecord{}, cascading: map[*catalog.Cascade][]int64{}}
}

// add notes that those of the named fields that exist are to be read of a record.
func (s *snapshot) add(model *records.UnfilteredModel, id int64, names ...string) *snapshotRecord {
	key := recordKey{model.Name(), id}
	if s.byKey[key] == nil {
		s.byKey[key] = &snapshotRecord{model: model, id: id}
		s.records = append(s.records, s.byKey[key])
	}
	r := s.byKey[key]
	for _, name := range names {
		if field := model.Schema().Fields[name]; field != nil && !slices.Contains(r.fields, field) {
			r.fields, r.read = append(r.fields, field), false
		}
	}
	return r
}

// guard is add for fields whose later change stops an undo.
func (s *snapshot) guard(model *records.UnfilteredModel, id int64, names []string) *snapshotRecord {
	r := s.add(model, id, names...)
	r.guarded = append(r.guarded, names...)
	return r
}

// then runs a function once the record has been read.
func (r *snapshotRecord) then(next func()) {
	r.next = append(r.next, func(context.Context) error { next(); return nil })
}

// take reads the records, and then those that they lead to, with one call for all of a model that need the same fields.
func (p *plan) take(ctx context.Context, s *snapshot) error {
	for !s.tooLarge() {
		batches := map[string][]*snapshotRecord{}
		for _, r := range s.records {
			if !r.read {
				key := fmt.Sprint(r.model.Name(), slices.Sorted(slices.Values(odoo.Names(r.fields))))
				batches[key] = append(batches[key], r)
			}
		}
		var reads parallel.Group
		reads.SetLimit(maxTogether)
		for _, batch := range batches {
			reads.Go(func() error { return p.takeBatch(ctx, batch) })
		}
		var next []func(context.Context) error
		for _, r := range s.records {
			next, r.next = append(next, r.next...), nil
		}
		if err := reads.Wait(); err != nil || next == nil {
			return err
		}
		for _, follow := range next {
			if err := follow(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// tooLarge reports whether take has given up.
func (s *snapshot) tooLarge() bool { return len(s.records) > maxSnapshot }

func (p *plan) takeBatch(ctx context.Context, batch []*snapshotRecord) error {
	model, ids := batch[0].model, make([]int64, len(batch))
	for i, r := range batch {
		ids[i] = r.id
	}
	found, err := model.ReadUnfilteredLeniently(ctx, ids, batch[0].fields)
	if err == nil {
		p.known.store(model.Name(), ids, found)
	} else if !fault.Is(err, fault.OdooDenied) {
		return err
	}
	byID := make(map[int64]odoo.Record, len(found))
	for _, record := range found {
		byID[record.ID()] = record
	}
	for _, r := range batch {
		r.values, r.read = byID[r.id], true
	}
	return nil
}

// retake reads the same fields of the same records again.
func (p *plan) retake(ctx context.Context, s *snapshot) (*snapshot, error) {
	again := newSnapshot()
	for _, r := range s.records {
		again.add(r.model, r.id).fields = r.fields
	}
	return again, p.take(ctx, again)
}
