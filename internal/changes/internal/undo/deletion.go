package undo

import (
	"context"
	"slices"
	"sync"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// deletion looks for later work on the records that an undo would delete.
type deletion struct {
	env   *orm.Env
	later *laterWork
	// updates reports whether the change named an existing record, whose link to a new one the undo takes back.
	updates func(orm.Key) bool
	// missing are the new records that are gone, or that the person cannot see.
	missing map[orm.Key]bool

	mu sync.Mutex
	// made has every record that is known to have come with the change, and queue those still to be looked at.
	made  map[orm.Key]bool
	queue []change.NewRecord
}

// checkDeletion adds to an undo's later work, and returns the new records that are missing.
func checkDeletion(ctx context.Context, u *Undo) (missing map[orm.Key]bool, err error) {
	d := &deletion{
		env: u.env, later: &u.later, updates: u.updates, missing: map[orm.Key]bool{}, made: map[orm.Key]bool{},
	}
	for _, record := range u.reversal.New {
		d.include(record)
	}
	for len(d.queue) > 0 && err == nil {
		model := d.queue[0].Model
		batch := slices.DeleteFunc(slices.Clone(d.queue), func(r change.NewRecord) bool { return r.Model != model })
		d.queue = slices.DeleteFunc(d.queue, func(r change.NewRecord) bool { return r.Model == model })
		err = d.check(ctx, model, batch)
	}
	return d.missing, err
}

func (d *deletion) include(record change.NewRecord) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if key := (orm.Key{Model: record.Model, ID: record.ID}); !d.made[key] {
		d.made[key], d.queue = true, append(d.queue, record)
	}
}

func (d *deletion) isMade(key orm.Key) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.made[key]
}

// recordset is the records of one model that an undo would delete, as they were made and as they are now.
type recordset struct {
	model *orm.Model
	ids   []int64
	made  map[int64]change.NewRecord
	now   map[int64]odoo.Record
}

// createdWith reports whether another record was made by the very call that made one of these.
func (set recordset) createdWith(other odoo.Record) bool {
	return slices.ContainsFunc(set.ids, func(id int64) bool {
		return other.Text("create_date") == set.now[id].Text("create_date") &&
			other.Link("create_uid") == set.now[id].Link("create_uid")
	})
}

// name is that of the record, if there is only one.
func (set recordset) name() locale.Message {
	if len(set.ids) == 1 {
		return describe.Name(set.now[set.ids[0]])
	}
	return locale.New("undo.one_of_the_new")
}

func (d *deletion) check(ctx context.Context, name string, batch []change.NewRecord) error {
	model, err := d.env.UncheckedModel(ctx, name)
	if err != nil {
		return err
	}
	now := snapshot.New(d.env)
	for _, record := range batch {
		now.Add(model, record.ID, append(odoo.Names(snapshot.EditedFields(d.env, model)), orm.LogAccessFields...)...)
	}
	if err := now.Take(ctx); err != nil {
		return err
	}
	set := recordset{model: model, made: map[int64]change.NewRecord{}, now: map[int64]odoo.Record{}}
	for i, r := range now.Records {
		if r.Values == nil {
			d.missing[r.Key()] = true
			continue
		}
		set.ids, set.made[r.ID], set.now[r.ID] = append(set.ids, r.ID), batch[i], r.Values
		d.checkValues(model, batch[i], r.Values)
	}
	if set.ids == nil {
		return nil
	}
	checks := []func(context.Context, recordset) error{d.checkMessages, d.checkAttached, d.checkTranslated}
	if orm.DocumentLink(model.Schema()) == nil { // what links to a line shows in its progress
		checks = append(checks, d.checkLinks, d.checkPrivateLinks, d.includeDelegates)
	}
	var calls parallel.Group
	for _, check := range checks {
		calls.Go(func() error { return check(ctx, set) })
	}
	return calls.Wait()
}

// search looks in all of the person's companies, and among archived records too.
// A model that is closed to them has nothing.
func (d *deletion) search(
	ctx context.Context, model string, where domain.Node, fields ...string,
) ([]odoo.Record, error) {
	in := d.env.Context.WithArchived()
	in.Companies = nil
	search := odoo.Search{Model: model, Where: where, Order: "id desc", Limit: snapshot.MaxRecords, Context: in}
	found, err := d.env.Conn.SearchRead(ctx, search, fields)
	if fault.Is(err, fault.OdooDenied) {
		return nil, nil
	}
	return found, err
}
