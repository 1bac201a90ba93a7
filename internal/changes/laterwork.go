package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

// maxFindings keeps a refusal readable.
const maxFindings = 12

// laterWork collects what has happened since a change, and would be lost if it were undone.
type laterWork struct {
	mu       sync.Mutex
	findings []string
}

func (w *laterWork) add(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.findings = append(w.findings, "• "+fmt.Sprintf(format, args...))
}

// changed notes a field that no longer holds what the change left in it.
func (w *laterWork) changed(model *records.UnfilteredModel, field *odoo.Field, record odoo.Record) {
	if slices.Contains(catalog.For(model.Name()).Progress, field.Name) {
		w.add("%.80s has moved on: “%s” has changed.", nameOf(record), labelOf(field))
	} else {
		w.add("“%s” of %.80s has been changed again.", labelOf(field), nameOf(record))
	}
}

// refusal is nil if nothing was found.
func (w *laterWork) refusal() error {
	findings := slices.Compact(slices.Sorted(slices.Values(w.findings)))
	if more := len(findings) - maxFindings; more > 0 {
		findings = append(findings[:maxFindings], fmt.Sprintf("• And %d more.", more))
	} else if len(findings) == 0 {
		return nil
	}
	return fault.New(fault.Invalid, "changes.later_work", strings.Join(findings, "\n"))
}

// deletion looks for later work on the records that an undo would delete.
type deletion struct {
	*undoing
	// made has every record that is known to have come with the change,
	// and unchecked those that are still to be looked at.
	made      map[recordKey]bool
	unchecked []NewRecord
	mu        sync.Mutex
}

func (u *undoing) checkDeletion(ctx context.Context) error {
	d := &deletion{undoing: u, made: map[recordKey]bool{}}
	for _, record := range u.New {
		d.include(record)
	}
	for len(d.unchecked) > 0 {
		name := d.unchecked[0].Model
		batch := slices.DeleteFunc(slices.Clone(d.unchecked), func(record NewRecord) bool {
			return record.Model != name
		})
		d.unchecked = slices.DeleteFunc(d.unchecked, func(record NewRecord) bool { return record.Model == name })
		if err := d.check(ctx, name, batch); err != nil {
			return err
		}
	}
	return nil
}

func (d *deletion) include(record NewRecord) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if key := (recordKey{record.Model, record.ID}); !d.made[key] {
		d.made[key], d.unchecked = true, append(d.unchecked, record)
	}
}

// deleted is the records of one model that an undo would delete, as they were made and as they are now.
type deleted struct {
	model *records.UnfilteredModel
	ids   []int64
	made  map[int64]NewRecord
	now   map[int64]odoo.Record
}

// bornWith reports whether another record was made by the very call that made one of these.
func (all deleted) bornWith(other odoo.Record) bool {
	return slices.ContainsFunc(all.ids, func(id int64) bool {
		return other.Text("create_date") == all.now[id].Text("create_date") &&
			other.Link("create_uid") == all.now[id].Link("create_uid")
	})
}

// name is that of the record, if there is only one.
func (all deleted) name() string {
	if len(all.ids) == 1 {
		return nameOf(all.now[all.ids[0]])
	}
	return "one of the new records"
}

func (d *deletion) check(ctx context.Context, name string, batch []NewRecord) error {
	model, err := d.reader.ModelForWrite(ctx, name)
	if err != nil {
		return err
	}
	s := newSnapshot()
	for _, record := range batch {
		s.add(model, record.ID, append(odoo.Names(d.fingerprinted(model)), birthFields...)...)
	}
	if err := d.take(ctx, s); err != nil {
		return err
	}
	all := deleted{model: model, made: map[int64]NewRecord{}, now: map[int64]odoo.Record{}}
	for i, r := range s.records {
		if r.values == nil {
			d.missing = append(d.missing, r.key())
			continue
		}
		all.ids, all.made[r.id], all.now[r.id] = append(all.ids, r.id), batch[i], r.values
		d.checkValues(model, batch[i], r.values)
	}
	if all.ids == nil {
		return nil
	}
	checks := []func(context.Context, deleted) error{d.checkMessages, d.checkAttached, d.checkTranslated}
	if documentLink(model.Schema()) == nil { // what links to a line shows in its progress
		checks = append(checks, d.checkLinks, d.checkPrivateLinks, d.includeDelegates)
	}
	var calls parallel.Group
	for _, check := range checks {
		calls.Go(func() error { return check(ctx, all) })
	}
	return calls.Wait()
}

func (d *deletion) checkValues(model *records.UnfilteredModel, made NewRecord, now odoo.Record) {
	edited := false
	for _, field := range d.fingerprinted(model) {
		if made.Fingerprints != nil && now[field.Name] != nil &&
			fingerprint(field, now) != made.Fingerprints[field.Name] {
			edited = true
			d.later.changed(model, field, now)
		}
	}
	// A colleague may have set what this person cannot read, or what is kept for another company.
	writer := now.Link("write_uid")
	if !edited && (writer.ID != 0 && !d.isOwn(writer) ||
		made.Fingerprints == nil && now["write_date"] != now["create_date"]) {
		d.later.add("%.80s has been changed again, by %s.", nameOf(now), linkName(writer))
	}
}

func (d *deletion) checkTranslated(ctx context.Context, all deleted) error {
	for _, field := range d.fingerprinted(all.model) {
		filled := slices.DeleteFunc(slices.Clone(all.ids), func(id int64) bool {
			return isEmpty(all.now[id][field.Name])
		})
		if !field.Translated || len(filled) == 0 {
			continue
		}
		texts, err := d.texts(ctx, all.model, filled, field)
		if err != nil {
			return err
		}
		for id, byLang := range texts {
			if len(unique(slices.Collect(maps.Values(byLang)))) > 1 {
				d.later.add("“%s” of %.80s has been translated.", labelOf(field), nameOf(all.now[id]))
			}
		}
	}
	return nil
}

// search looks in all of the person's companies, and among archived records too.
// A model that is closed to them has nothing.
func (d *deletion) search(
	ctx context.Context, model string, where domain.Node, fields ...string,
) ([]odoo.Record, error) {
	in := d.context.WithArchived()
	in.Companies = nil
	found, err := d.conn.SearchRead(
		ctx,
		odoo.Search{Model: model, Where: where, Order: "id desc", Limit: maxSnapshot, Context: in},
		fields,
	)
	if fault.Is(err, fault.OdooDenied) {
		return nil, nil
	}
	return found, err
}

func (d *deletion) checkMessages(ctx context.Context, all deleted) error {
	if !all.model.HasChatter() {
		return nil
	}
	messages, err := d.search(ctx, "mail.message", domain.And{
		odoo.Equal("model", all.model.Name()), odoo.In("res_id", all.ids),
		domain.Condition{Path: "message_type", Operator: domain.NotEqual, Value: "user_notification"},
	}, "res_id", "create_uid", "create_date", "message_type", "body")
	for _, message := range messages {
		id, _ := idOf(message["res_id"])
		made, author := all.made[id], message.Link("create_uid")
		first := all.bornWith(message) && (made.Fingerprints == nil || message.ID() <= made.LastMessage)
		// The person's own edits leave these, and so does undoing them.
		tracking := d.isOwn(author) && message["message_type"] == "notification" && isEmpty(message["body"])
		if !first && !tracking {
			d.later.add("%s has written in the chatter of %.80s.", linkName(author), nameOf(all.now[id]))
		}
	}
	return err
}

func (d *deletion) checkAttached(ctx context.Context, all deleted) error {
	kinds := map[string]string{"ir.attachment": "The file “%.80s” has been attached to %.80s."}
	if all.model.Schema().Fields["activity_ids"] != nil {
		kinds["mail.activity"] = "The activity “%.80s” has been planned for %.80s."
	}
	for model, finding := range kinds {
		found, err := d.search(
			ctx,
			model,
			domain.And{odoo.Equal("res_model", all.model.Name()), odoo.In("res_id", all.ids)},
			"display_name",
			"res_id",
		)
		if err != nil {
			return err
		}
		for _, record := range found {
			if id, _ := idOf(record["res_id"]); !d.isMade(model, record.ID()) {
				d.later.add(finding, nameOf(record), nameOf(all.now[id]))
			}
		}
	}
	return nil
}

func (d *deletion) isMade(model string, id int64) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.made[recordKey{model, id}]
}
