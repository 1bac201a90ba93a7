// Package snapshot reads the records that a write can reach.
//
// A write changes more than it is sent: a new product resets a line's price, and a person's address goes to their
// company. So those records are read before and after it, and the difference is what it did.
package snapshot

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// MaxRecords bounds a snapshot.
const MaxRecords = 5000

// Snapshot is what some records hold at one time. Add the records, and then Take it.
type Snapshot struct {
	Records []*Record

	env   *orm.Env
	byKey map[orm.Key]*Record
	// cascading has the written records from which each cascade starts.
	cascading map[*catalog.Cascade][]int64
	// origin is as For has set it.
	origin int
}

// anyOrigin is that of a record which may have been reached from any of a change's records.
const anyOrigin = -1

// For says that what is added from now on is reached from the change's nth record.
func (s *Snapshot) For(n int) { s.origin = n }

// Record is one record of a snapshot.
type Record struct {
	Model  *orm.Model
	ID     int64
	Fields []*odoo.Field
	// Values is nil if the record is gone, or the caller may not see it.
	Values odoo.Record
	// Guarded are the fields whose later change stops an undo, even if the write left them alone.
	Guarded []string
	// Follows is as in change.Delta.
	Follows bool

	whole, read bool
	snapshot    *Snapshot
	origins     []int
	next        []func(context.Context) error
}

// Origins returns the ids, among those of a change's records, from which the record was reached.
// It is nil if that is not known.
func (r *Record) Origins(ids []int64) (origins []int64) {
	for _, n := range r.origins {
		if n == anyOrigin || n >= len(ids) {
			return nil
		}
		origins = append(origins, ids[n])
	}
	return origins
}

// Key names the record.
func (r *Record) Key() orm.Key { return orm.Key{Model: r.Model.Name(), ID: r.ID} }

// Then has Take call next once the record has been read, so that it can add the records that its values lead to.
func (r *Record) Then(next func(context.Context) error) {
	origin := r.snapshot.origin
	r.next = append(r.next, func(ctx context.Context) error {
		r.snapshot.For(origin)
		return next(ctx)
	})
}

// New returns an empty snapshot.
func New(env *orm.Env) *Snapshot {
	return &Snapshot{env: env, byKey: map[orm.Key]*Record{}, cascading: map[*catalog.Cascade][]int64{}}
}

// Get returns a record, or nil if it has not been added.
func (s *Snapshot) Get(model string, id int64) *Record { return s.byKey[orm.Key{Model: model, ID: id}] }

// Add notes that those of the named fields that exist are to be read of a record.
func (s *Snapshot) Add(model *orm.Model, id int64, fields ...string) *Record {
	r := s.Get(model.Name(), id)
	if r == nil {
		r = &Record{Model: model, ID: id, snapshot: s}
		s.Records, s.byKey[r.Key()] = append(s.Records, r), r
	}
	if !slices.Contains(r.origins, s.origin) {
		r.origins = append(r.origins, s.origin)
	}
	for _, name := range fields {
		if field := model.Schema().Fields[name]; field != nil && !slices.Contains(r.Fields, field) {
			r.Fields, r.read = append(r.Fields, field), false
		}
	}
	return r
}

// TooLarge reports whether Take has given up.
func (s *Snapshot) TooLarge() bool { return len(s.Records) > MaxRecords }

// Take reads the records that have not been read, and then those that they lead to. It makes one call for all of a
// model that need the same fields.
func (s *Snapshot) Take(ctx context.Context) error {
	for !s.TooLarge() {
		batches := map[string][]*Record{}
		var next []func(context.Context) error
		for _, r := range s.Records {
			if next, r.next = append(next, r.next...), nil; !r.read {
				key := fmt.Sprint(r.Model.Name(), slices.Sorted(slices.Values(odoo.Names(r.Fields))))
				batches[key] = append(batches[key], r)
			}
		}
		err := parallel.Each(ctx, orm.MaxParallel, slices.Collect(maps.Values(batches)), func(batch []*Record) error {
			return s.read(ctx, batch)
		})
		if err != nil || next == nil {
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

func (s *Snapshot) read(ctx context.Context, batch []*Record) error {
	model, ids := batch[0].Model, make([]int64, len(batch))
	for i, r := range batch {
		ids[i] = r.ID
	}
	found, err := model.ReadUnfilteredLeniently(ctx, ids, batch[0].Fields)
	if err == nil {
		s.env.Store(model.Name(), ids, found)
	} else if !fault.Is(err, fault.OdooDenied) {
		return err
	}
	byID := make(map[int64]odoo.Record, len(found))
	for _, record := range found {
		byID[record.ID()] = record
	}
	for _, r := range batch {
		r.Values, r.read = byID[r.ID], true
	}
	return nil
}

// Retake reads the same fields of the same records again, into a new snapshot with the same order.
func (s *Snapshot) Retake(ctx context.Context) (*Snapshot, error) {
	again := New(s.env)
	for _, r := range s.Records {
		again.Add(r.Model, r.ID).Fields = r.Fields
	}
	return again, again.Take(ctx)
}
