package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/parallel"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// A write changes more than it is sent: a new product resets a line's price, and a person's address goes to their company.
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
}

type snapshotRecord struct {
	model  *records.Model
	id     int64
	fields []*odoo.Field
	// guarded are the fields whose later change stops an undo, even if the write left them alone.
	guarded []string
	// follows is true if Odoo copies values both ways between it and another record, so that it cannot be set back by itself.
	follows bool
	// values is nil if the record is gone or out of sight.
	values odoo.Record
	read   bool
	// next adds the records that its values lead to.
	next []func(context.Context) error
}

func (r *snapshotRecord) key() recordKey { return recordKey{r.model.Name(), r.id} }

func newSnapshot() *snapshot { return &snapshot{byKey: map[recordKey]*snapshotRecord{}} }

// add notes that those of the named fields that exist are to be read of a record.
func (s *snapshot) add(model *records.Model, id int64, names ...string) *snapshotRecord {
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
	found, err := model.HeldLeniently(ctx, ids, batch[0].fields)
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

// addWhole adds all that a write can change in a record, in its lines and, if it is a line, in its document.
func (p *plan) addWhole(s *snapshot, model *records.Model, id int64) *snapshotRecord {
	progress, r := catalog.Progress(model.Name()), s.add(model, id)
	if slices.Contains(r.guarded, progress[0]) { // it has been added
		return r
	}
	r.guarded = append(r.guarded, progress...)
	names, _ := once(p, "tracked "+model.Name(), func() ([]string, error) { return trackedFields(model), nil })
	s.add(model, id, names...)
	r.next = append(r.next, func(ctx context.Context) error {
		for _, link := range documentFields(model.Schema()) {
			target, err := p.reader.Changing(ctx, string(link.Relation))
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
func (p *plan) addWritten(ctx context.Context, s *snapshot, model *records.Model, id int64, values Values) error {
	var r *snapshotRecord
	if id != 0 {
		r = p.addWhole(s, model, id)
		s.add(model, id, slices.Sorted(maps.Keys(values))...)
	}
	if link := documentLink(model.Schema()); link != nil {
		if target, given := values[link.Name].(int64); given {
			document, err := p.reader.Changing(ctx, string(link.Relation))
			if err != nil {
				return err
			}
			p.addWhole(s, document, target)
		}
	}
	return p.addSynced(ctx, s, model, r, values)
}

// addSynced adds the records to which Odoo may copy some of the values. r is nil for a new record.
func (p *plan) addSynced(ctx context.Context, s *snapshot, model *records.Model, r *snapshotRecord, values Values) error {
	sync := catalog.SyncOf(model.Name())
	triggered := slices.ContainsFunc(sync.Triggers, func(name string) bool { return values[name] != nil })
	var own, theirs []string
	for _, name := range slices.Sorted(maps.Keys(sync.Fields)) {
		if triggered || values[name] != nil {
			own, theirs = append(own, name), append(theirs, sync.Fields[name])
		}
	}
	link := model.Schema().Fields[sync.Link]
	if own == nil || link == nil {
		return nil
	}
	target, err := p.reader.Changing(ctx, string(link.Relation))
	if err != nil {
		return err
	}
	addMembers := func(head *snapshotRecord) {
		s.add(head.model, head.id, sync.List)
		head.next = append(head.next, func(context.Context) error {
			for _, id := range head.values.IDs(sync.List) {
				member := s.add(model, id, slices.Concat(own, sync.Triggers)...)
				member.guarded, member.follows = append(member.guarded, own...), p.caller.Odoo.Server().Version.CopiesToCompany()
			}
			return nil
		})
	}
	addLinked := func(id int64) {
		if id != 0 {
			linked := s.add(target, id, theirs...)
			linked.guarded = append(linked.guarded, theirs...)
			addMembers(linked)
		}
	}
	given, _ := values[sync.Link].(int64)
	if addLinked(given); r != nil {
		r.guarded = append(r.guarded, own...)
		addMembers(r)
		r.next = append(r.next, func(context.Context) error { addLinked(r.values.Link(sync.Link).ID); return nil })
	}
	return nil
}

// documentFields are those that lead from a document to its lines, and from a line to its document.
func documentFields(schema *odoo.Schema) []*odoo.Field {
	fields := lineLists(schema)
	if link := documentLink(schema); link != nil {
		return append(fields, link)
	}
	return fields
}

// lineLists are the lists in which a document has its lines.
func lineLists(schema *odoo.Schema) (lists []*odoo.Field) {
	for _, name := range schema.Names {
		field := schema.Fields[name]
		if document, isLine := documentOf(string(field.Relation)); isLine && document == schema.Model && field.Type == odoo.One2many && field.Stored {
			lists = append(lists, field)
		}
	}
	return lists
}

// trackedFields names what addWhole reads.
func trackedFields(model *records.Model) []string {
	names := slices.Concat(catalog.Progress(model.Name()), odoo.Names(documentFields(model.Schema())),
		[]string{catalog.SyncOf(model.Name()).List, "write_uid", "write_date"})
	for _, name := range model.Schema().Names {
		if field := model.Schema().Fields[name]; isRestorable(model, field) || isTotal(field) {
			names = append(names, name)
		}
	}
	return names
}

// isContent tells a record's own values from its lists of other records, its chatter, its secrets and Odoo's stamps.
func isContent(model *records.Model, field *odoo.Field) bool {
	_, chatter := policy.OwnerField(string(field.Relation))
	kept := field.Related == "" && (field.Stored || field.CompanyDependent) || delegation(model.Schema(), field) != nil
	return kept && field.Type != odoo.One2many && !chatter && !model.IsSecret(field) &&
		!slices.Contains(stamps, field.Name) && !strings.HasPrefix(field.Name, "message_")
}

// isRestorable reports whether a write can set a field back.
func isRestorable(model *records.Model, field *odoo.Field) bool {
	return isContent(model, field) && field.Type != odoo.Binary && (!field.Readonly || field.DependsOnState()) &&
		!slices.Contains(actionFields, model.Name()+"."+field.Name)
}

// isTotal reports whether a field is an amount that Odoo works out, and so tells whether an undo has worked.
func isTotal(field *odoo.Field) bool {
	return field.Type == odoo.Monetary && field.Stored && field.Readonly
}
