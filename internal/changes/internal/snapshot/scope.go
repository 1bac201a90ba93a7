package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// This file says which records a write can reach, and so belong in its snapshot.

// AddWhole adds all that a write can change in a record, in its lines and, if it is a line, in its document.
func (s *Snapshot) AddWhole(model *orm.Model, id int64) *Record {
	r := s.Add(model, id)
	if r.whole {
		return r
	}
	r.whole, r.Guarded = true, append(r.Guarded, catalog.For(model.Name()).Progress...)
	names, _ := orm.Memoize(s.env, "tracked "+model.Name(), func() ([]string, error) { return tracked(model), nil })
	s.Add(model, id, names...)
	r.Then(func(ctx context.Context) error {
		for _, link := range documentFields(model.Schema()) {
			comodel, err := s.env.Comodel(ctx, link)
			if err != nil {
				return err
			}
			for _, id := range r.Values.IDs(link.Name) { // of a many2one, the one id
				s.AddWhole(comodel, id)
			}
		}
		return nil
	})
	return r
}

// AddWritten adds a record that gets values, with all that they can reach. The id of a new record is 0.
// Call AddCascades after the last one.
func (s *Snapshot) AddWritten(ctx context.Context, model *orm.Model, id int64, values odoo.Values) error {
	known := catalog.For(model.Name())
	var r *Record
	if id != 0 {
		r = s.AddWhole(model, id)
		s.Add(model, id, slices.Sorted(maps.Keys(values))...)
		for _, cascade := range known.Cascades {
			if orm.HasAny(values, cascade.Triggers) {
				s.cascading[cascade] = append(s.cascading[cascade], id)
			}
		}
	}
	if link := orm.DocumentLink(model.Schema()); link != nil {
		if documentID, given := values[link.Name].(int64); given {
			document, err := s.env.Comodel(ctx, link)
			if err != nil {
				return err
			}
			s.AddWhole(document, documentID)
		}
	}
	for _, sync := range known.Syncs {
		if err := s.addSynced(ctx, model, r, sync, values); err != nil {
			return err
		}
	}
	return nil
}

// AddCascades adds the records, archived ones too, to which Odoo passes on the values of those that they link to.
func (s *Snapshot) AddCascades(ctx context.Context) error {
	byName := func(a, b *catalog.Cascade) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), slices.Compare(a.Fields, b.Fields))
	}
	s.For(anyOrigin)
	for _, cascade := range slices.SortedFunc(maps.Keys(s.cascading), byName) {
		model, err := s.env.UncheckedModel(ctx, cascade.Model)
		var ids []int64
		if err == nil {
			ids, err = s.linking(ctx, cascade)
		}
		if err != nil && !fault.Is(err, fault.NotFound, fault.OdooDenied) { // not installed, or closed to the person
			return err
		}
		for _, id := range ids {
			s.guard(model, id, cascade.Fields)
		}
	}
	return nil
}

func (s *Snapshot) linking(ctx context.Context, cascade *catalog.Cascade) ([]int64, error) {
	written := s.cascading[cascade]
	return orm.Memoize(s.env, fmt.Sprintln("linking", cascade.Model, cascade.Link, written), func() ([]int64, error) {
		return s.env.Conn.SearchIDs(ctx, odoo.Search{
			Model: cascade.Model, Where: odoo.In(cascade.Link, written),
			Order: "id", Limit: MaxRecords + 1, Context: s.env.Context.WithArchived(),
		})
	})
}

// guard is Add for fields whose later change stops an undo.
func (s *Snapshot) guard(model *orm.Model, id int64, fields []string) *Record {
	r := s.Add(model, id, fields...)
	r.Guarded = append(r.Guarded, fields...)
	return r
}

// addSynced adds the records to which Odoo may copy some of the values. r is nil for a new record.
func (s *Snapshot) addSynced(
	ctx context.Context, model *orm.Model, r *Record, sync catalog.Sync, values odoo.Values,
) error {
	var own, theirs []string
	for _, name := range sync.Fields {
		if values[name] != nil || orm.HasAny(values, sync.Triggers) {
			own, theirs = append(own, name), append(theirs, cmp.Or(sync.Renamed[name], name))
		}
	}
	link := model.Schema().Fields[sync.Link]
	if own == nil || link == nil {
		return nil
	}
	comodel, err := s.env.Comodel(ctx, link)
	if err != nil {
		return err
	}
	addLinked := func(id int64) {
		if id != 0 {
			s.addMembers(s.guard(comodel, id, theirs), model, sync, own)
		}
	}
	given, _ := values[sync.Link].(int64)
	if addLinked(given); r != nil {
		s.addMembers(s.guard(model, r.ID, own), model, sync, own)
		r.Then(func(context.Context) error {
			addLinked(r.Values.Link(sync.Link).ID)
			return nil
		})
	}
	return nil
}

// addMembers adds the records that share some fields with a parent, as a company's people do.
func (s *Snapshot) addMembers(parent *Record, model *orm.Model, sync catalog.Sync, fields []string) {
	s.Add(parent.Model, parent.ID, sync.List).Then(func(context.Context) error {
		for _, id := range parent.Values.IDs(sync.List) {
			member := s.Add(model, id, slices.Concat(fields, sync.Facts)...)
			member.Then(func(context.Context) error {
				if sync.Covers(member.Values) {
					s.guard(model, id, fields).Follows = s.env.Conn.Server().Version.CopiesToCompany()
				}
				return nil
			})
		}
		return nil
	})
}
