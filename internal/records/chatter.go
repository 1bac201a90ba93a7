package records

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

const (
	messageModel  = "mail.message"
	activityModel = "mail.activity"
	trackingField = "tracking_value_ids"
	maxActivities = 20
	// maxMessageFiles bounds the attachments that are named on one page of messages.
	maxMessageFiles = 200
)

// Chatter is what has been said about a record, and what is planned for it.
type Chatter struct {
	Name       string
	Activities []Activity
	// Messages come newest first.
	Messages []Message
	HasMore  bool
}

// Activity is a planned to-do. Its note is HTML.
type Activity struct{ Due, Kind, Summary, Assignee, Note string }

// Message is one entry of a chatter. Its body is HTML.
type Message struct {
	Time, Author, Kind, Subject, Body string
	Changes                           []TrackedChange
	Attachments                       []Attachment
}

// TrackedChange is a change of a visible field. An empty value is nil.
type TrackedChange struct {
	Label    string
	Old, New any
}

// HasChatter reports whether the model's records have messages, whether or not policy shows them.
func (m *Model) HasChatter() bool { return m.schema.Fields["message_ids"] != nil }

// Chatter reads a page of a record's messages, and on the first page its activities.
func (m *Model) Chatter(ctx context.Context, id int64, limit, offset int) (*Chatter, error) {
	if !m.HasChatter() {
		return nil, fault.New(fault.Invalid, "records.no_chatter", m.Name())
	}
	if _, err := m.Field(ctx, "message_ids"); err != nil {
		return nil, err
	}
	chatter := &Chatter{}
	var head parallel.Group
	head.Go(func() error { return m.chatterHead(ctx, id, offset == 0, chatter) })
	var err error
	chatter.Messages, chatter.HasMore, err = m.messages(ctx, id, limit, offset)
	// Only chatterHead checks that the caller may see the record, so no message is returned if it fails.
	if err := cmp.Or(head.Wait(), err); err != nil {
		return nil, err
	}
	return chatter, nil
}

// chatterHead reads the record's name and, if they are wanted and visible, its activities.
func (m *Model) chatterHead(ctx context.Context, id int64, withActivities bool, chatter *Chatter) error {
	names := []string{"display_name"}
	if withActivities {
		names = append(names, "activity_ids")
	}
	fields, err := m.visibleAmong(ctx, names, len(names))
	if err != nil {
		return err
	}
	record, err := m.readOne(ctx, id, odoo.Names(fields)...)
	chatter.Name = linktoken.Redact(record.Text("display_name"))
	if len(record.IDs("activity_ids")) > 0 {
		chatter.Activities, err = m.activities(ctx, id)
	}
	return err
}

// readOwned reads the messages or activities of a record that was checked. It leaves out the fields that a rule on
// their own model hides.
func (r *Reader) readOwned(ctx context.Context, search odoo.Search, fields ...string) ([]odoo.Record, error) {
	search.Context = r.context
	found, err := r.conn.SearchRead(ctx, search, slices.DeleteFunc(fields, func(field string) bool {
		return r.hides(search.Model, field)
	}))
	for _, record := range found {
		policy.Scrubbed(map[string]any(record), nil)
	}
	return found, err
}

func (m *Model) activities(ctx context.Context, id int64) ([]Activity, error) {
	found, err := m.reader.readOwned(ctx, odoo.Search{
		Model: activityModel, Where: domain.And{
			odoo.Equal("res_model", m.Name()), odoo.Equal("res_id", id),
		}, Order: "date_deadline, id", Limit: maxActivities + 1,
	}, "date_deadline", "activity_type_id", "summary", "user_id", "note")
	if len(found) > maxActivities {
		found = found[:maxActivities]
		m.reader.note("notes.activities_cut")
	}
	activities := make([]Activity, len(found))
	for i, a := range found {
		activities[i] = Activity{
			a.Text("date_deadline"), a.Link("activity_type_id").Name, a.Text("summary"), a.Link("user_id").Name,
			a.Text("note"),
		}
	}
	return activities, err
}

func (m *Model) messages(ctx context.Context, id int64, limit, offset int) (messages []Message, more bool, err error) {
	r := m.reader
	found, err := r.readOwned(ctx,
		odoo.Search{Model: messageModel, Order: "id desc", Limit: limit + 1, Offset: offset, Where: domain.And{
			odoo.Equal("model", m.Name()), odoo.Equal("res_id", id),
			// These are addressed to one person, and the chatter does not show them.
			domain.Condition{Path: "message_type", Operator: domain.NotEqual, Value: "user_notification"},
		}}, "date", "author_id", "email_from", "message_type", "subtype_id", "subject", "body", "attachment_ids",
		"needaction", activityTypeField)
	if err != nil {
		return nil, false, err
	}
	more, found = len(found) > limit, found[:min(limit, len(found))]
	var files []Attachment
	var listing parallel.Group
	listing.Go(func() (err error) {
		files, err = m.messageFiles(ctx, id, found)
		return err
	})
	var redactor *mailRedactor
	listing.Go(func() (err error) {
		redactor, err = m.mailRedactor(ctx, id, found)
		return err
	})
	hasHidden, unknown := m.storesHidden(ctx)
	changes, err := m.trackedChanges(ctx, id, found)
	if err := cmp.Or(unknown, err, listing.Wait()); err != nil {
		return nil, false, err
	}
	for _, record := range found {
		time, _ := r.Present(&odoo.Field{Type: odoo.Datetime}, record["date"]).(string)
		message := Message{
			Time: time, Author: record.Link("author_id").Name, Kind: record.Text("message_type"),
			Changes: changes[record.ID()],
		}
		if !hasHidden || writtenByPerson(record) {
			message.Kind = cmp.Or(record.Link("subtype_id").Name, message.Kind)
			message.Subject, message.Body = redactor.apply(record)
		} else {
			r.note("notes.system_message_text")
		}
		if message.Author == "" && !r.caller.Grant.HidesAnywhere("email") &&
			!r.caller.Grant.HidesAnywhere("email_from") {
			message.Author = record.Text("email_from")
		}
		for _, file := range files {
			if slices.Contains(record.IDs("attachment_ids"), file.ID) {
				message.Attachments = append(message.Attachments, file)
			}
		}
		messages = append(messages, message)
	}
	return messages, more, nil
}

// messageFiles describes the messages' attachments, except those that belong to another record.
func (m *Model) messageFiles(ctx context.Context, id int64, messages []odoo.Record) ([]Attachment, error) {
	var ids []int64
	for _, message := range messages {
		ids = append(ids, message.IDs("attachment_ids")...)
	}
	if ids == nil {
		return nil, nil
	}
	files, err := m.attachments(ctx, id, maxMessageFiles, odoo.In("id", ids))
	if slices.Sort(ids); len(files) < len(slices.Compact(ids)) {
		m.reader.note("notes.message_files")
	}
	return files, err
}

func (m *Model) trackedChanges(
	ctx context.Context, id int64, messages []odoo.Record,
) (map[int64][]TrackedChange, error) {
	r := m.reader
	// Without needaction, asking for the changes could mark messages as read.
	if r.hidesAny(messageModel, trackingField, "needaction") {
		return nil, nil
	}
	// Odoo labels changes in the language of the session or of whoever made them,
	// whichever language the call asked for.
	labelled, in := *m, r.context
	in.Lang = r.caller.User.Lang
	var err error
	if labelled.schema, err = r.conn.Schema(ctx, odoo.SchemaKey{
		Model: m.Name(), Lang: in.Lang, Rights: r.caller.User.Rights,
	}, odoo.SchemaTTL); err != nil {
		return nil, err
	}
	all, err := r.conn.TrackedChanges(ctx, labelled.schema, id, messages, in)
	if errors.Is(err, odoo.ErrNoTracking) {
		r.note("notes.no_tracking")
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	shown := map[int64][]TrackedChange{}
	for message, changes := range all {
		for _, change := range changes {
			if visible, err := labelled.showsChange(ctx, change); err != nil {
				return nil, err
			} else if !visible {
				r.note("notes.hidden_changes")
				continue
			}
			field := &odoo.Field{Type: change.Type}
			shown[message] = append(shown[message], TrackedChange{
				change.Label, r.Present(field, change.Old), r.Present(field, change.New),
			})
		}
	}
	return shown, nil
}

// showsChange reports whether a tracked change is surely that of a visible field. Odoo names the field only by its
// label, so every field with that label must be visible. It must not be hidden on another model either, because an
// invoice also logs the changes of its lines.
func (m *Model) showsChange(ctx context.Context, change odoo.TrackedChange) (bool, error) {
	var names []string
	for _, field := range m.schema.Fields {
		if string(field.Label) == change.Label && change.Label != "" &&
			(field.Type == change.Type || change.TypeGuessed) {
			names = append(names, field.Name)
		}
	}
	visible, err := m.visibleAmong(ctx, names, len(names))
	return len(names) > 0 && len(visible) == len(names) &&
		!slices.ContainsFunc(names, m.reader.caller.Grant.HidesAnywhere), err
}
