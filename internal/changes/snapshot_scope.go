package changes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// This file says which records and fields a write can reach, and so belong in its snapshot.

// addWhole adds all that a write can change in a record, in its lines and, if it is a line, in its document.
func (p *plan) addWhole(s *snapshot, model *records.UnfilteredModel, id int64) *snapshotRecord {
	r := s.add(model, id)
	if r.whole {
		return r
	}
	r.whole, r.guarded = true, append(r.guarded, catalog.For(model.Name()).Progress...)
	names, _ := once(p, "tracked "+model.Name(), func() ([]string, error) { return trackedFields(model), nil })
	s.add(model, id, names...)
	r.next = append(r.next, func(ctx context.Context) error {
		for _, link := range documentFields(model.Schema()) {
			target, err := p.reader.ModelForWrite(ctx, string(link.Relation))
			if err != nil {
				return err
			}
			for _, id := range r.values.IDs(link.Name) { // of a many2one, the one id
				p.addWhole(s, target, id)
			}
		}
		return nil
	})
	return r
}

// addWritten adds a record that gets values, or for id 0 a new one's surroundings.
func (p *plan) addWritten(
	ctx context.Context, s *snapshot, model *records.UnfilteredModel, id int64, values Values,
) error {
	var r *snapshotRecord
	if id != 0 {
		r = p.addWhole(s, model, id)
		s.add(model, id, slices.Sorted(maps.Keys(values))...)
	}
	if link := documentLink(model.Schema()); link != nil {
		if target, given := values[link.Name].(int64); given {
			document, err := p.reader.ModelForWrite(ctx, string(link.Relation))
			if err != nil {
				return err
			}
			p.addWhole(s, document, target)
		}
	}
	for _, cascade := range catalog.For(model.Name()).Cascades {
		if id != 0 && sendsAny(values, cascade.Triggers) {
			s.cascading[cascade] = append(s.cascading[cascade], id)
		}
	}
	for _, sync := range catalog.For(model.Name()).Syncs {
		if err := p.addSynced(ctx, s, model, r, sync, values); err != nil {
			return err
		}
	}
	return nil
}

func sendsAny(values Values, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return values[name] != nil })
}

// addCascades adds the records, archived ones too, to which Odoo passes on the values of those that they link to.
func (p *plan) addCascades(ctx context.Context, s *snapshot) error {
	byName := func(a, b *catalog.Cascade) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), slices.Compare(a.Fields, b.Fields))
	}
	for _, cascade := range slices.SortedFunc(maps.Keys(s.cascading), byName) {
		model, err := p.reader.ModelForWrite(ctx, cascade.Model)
		var ids []int64
		if err == nil {
			ids, err = once(p, fmt.Sprintln("linking", cascade.Model, cascade.Link, s.cascading[cascade]),
				func() ([]int64, error) {
					return p.conn.SearchIDs(ctx, odoo.Search{
						Model: cascade.Model, Where: odoo.In(cascade.Link, s.cascading[cascade]),
						Order: "id", Limit: maxSnapshot + 1, Context: p.context.WithArchived(),
					})
				})
		}
		// its app is not installed, or closed to the person
		if err != nil && !fault.Is(err, fault.NotFound, fault.OdooDenied) {
			return err
		}
		for _, id := range ids {
			s.guard(model, id, cascade.Fields)
		}
	}
	return nil
}

// addSynced adds the records to which Odoo may copy some of the values. r is nil for a new record.
func (p *plan) addSynced(
	ctx context.Context,
	s *snapshot,
	model *records.UnfilteredModel,
	r *snapshotRecord,
	sync catalog.Sync,
	values Values,
) error {
	var own, theirs []string
	for _, name := range sync.Fields {
		if values[name] != nil || sendsAny(values, sync.Triggers) {
			own, theirs = append(own, name), append(theirs, cmp.Or(sync.Renamed[name], name))
		}
	}
	link := model.Schema().Fields[sync.Link]
	if own == nil || link == nil {
		return nil
	}
	target, err := p.reader.ModelForWrite(ctx, string(link.Relation))
	if err != nil {
		return err
	}
	addMembers := func(head *snapshotRecord) {
		s.add(head.model, head.id, sync.List).then(func() {
			for _, id := range head.values.IDs(sync.List) {
				member := s.add(model, id, slices.Concat(own, sync.Facts)...)
				member.then(func() {
					if sync.Covers(member.values) {
						s.guard(model, id, own).follows = p.conn.Server().Version.CopiesToCompany()
					}
				})
			}
		})
	}
	addLinked := func(id int64) {
		if id != 0 {
			addMembers(s.guard(target, id, theirs))
		}
	}
	given, _ := values[sync.Link].(int64)
	if addLinked(given); r != nil {
		addMembers(s.guard(model, r.id, own))
		r.then(func() { addLinked(r.values.Link(sync.Link).ID) })
	}
	return nil
}

// documentFields are those that lead from a document to its lines, and from a line to its document.
func documentFields(schema *odoo.Schema) []*odoo.Field {
	fields := lineLists(schema)
	if names := catalog.For(schema.Model).LineLists; names != nil {
		fields = nil
		for _, name := range names {
			if field := schema.Fields[name]; field != nil {
				fields = append(fields, field)
			}
		}
	}
	if link := documentLink(schema); link != nil {
		return append(fields, link)
	}
	return fields
}

// lineLists are the lists in which a document has its lines.
func lineLists(schema *odoo.Schema) (lists []*odoo.Field) {
	for _, name := range schema.Names {
		field := schema.Fields[name]
		if document, isLine := documentOf(
			string(field.Relation),
		); isLine && document == schema.Model && field.Type == odoo.One2many &&
			field.Stored {
			lists = append(lists, field)
		}
	}
	return lists
}

// trackedFields names what addWhole reads.
func trackedFields(model *records.UnfilteredModel) []string {
	names := slices.Concat(
		catalog.For(model.Name()).Progress,
		odoo.Names(documentFields(model.Schema())),
		[]string{"write_uid", "write_date"},
	)
	for _, sync := range catalog.For(model.Name()).Syncs {
		names = append(names, sync.List)
	}
	for _, name := range model.Schema().Names {
		if field := model.Schema().Fields[name]; isRestorable(model, field) || isTotal(field) ||
			catalog.For(model.Name()).InStepWith(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

// isContent tells a record's own values from its lists of other records, its chatter, its secrets and Odoo's stamps.
func isContent(model *records.UnfilteredModel, field *odoo.Field) bool {
	_, chatter := policy.OwnerField(string(field.Relation))
	kept := field.Related == "" && (field.Stored || field.CompanyDependent) || delegation(model.Schema(), field) != nil
	return kept && field.Type != odoo.One2many && !chatter && !model.IsSecret(field) &&
		!slices.Contains(stamps, field.Name) && !strings.HasPrefix(field.Name, "message_")
}

// isRestorable reports whether a write can set a field back.
func isRestorable(model *records.UnfilteredModel, field *odoo.Field) bool {
	writable := !field.Readonly || field.DependsOnState() ||
		slices.Contains(catalog.For(model.Name()).Dated, field.Name)
	return writable && isContent(model, field) && field.Type != odoo.Binary &&
		!slices.Contains(catalog.For(model.Name()).ActionFields, field.Name) &&
		catalog.For(model.Name()).InStepWith(field.Name) == nil
}

// isTotal reports whether a field is an amount that Odoo works out, and so tells whether an undo has worked.
func isTotal(field *odoo.Field) bool {
	return field.Type == odoo.Monetary && field.Stored && field.Readonly
}
