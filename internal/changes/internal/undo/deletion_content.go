package undo

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/changes/internal/translation"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

// This file looks for later work in the new records themselves, and in their chatter.

func (d *deletion) checkValues(model *orm.Model, made change.NewRecord, now odoo.Record) {
	edited := false
	for _, field := range snapshot.EditedFields(d.env, model) {
		if made.Digests != nil && now[field.Name] != nil &&
			snapshot.Digest(field, now) != made.Digests[field.Name] {
			edited = true
			d.later.changed(model, field, now)
		}
	}
	// A colleague may have set what this person cannot read, or what is kept for another company.
	writer := now.Link("write_uid")
	if !edited && (writer.ID != 0 && !d.env.IsOwnUser(writer) ||
		made.Digests == nil && now["write_date"] != now["create_date"]) {
		d.later.writtenTo(model, now)
	}
}

func (d *deletion) checkTranslated(ctx context.Context, set recordset) error {
	for _, field := range snapshot.EditedFields(d.env, set.model) {
		filled := slices.DeleteFunc(slices.Clone(set.ids), func(id int64) bool {
			return orm.IsEmpty(set.now[id][field.Name])
		})
		if !field.Translated || len(filled) == 0 {
			continue
		}
		texts, err := translation.Texts(ctx, d.env, set.model, filled, field)
		if err != nil {
			return err
		}
		for id, byLang := range texts {
			if len(orm.Unique(slices.Collect(maps.Values(byLang)))) > 1 {
				d.later.add(locale.New("undo.translated", describe.Label(field), describe.Name(set.now[id])), set.model, id)
			}
		}
	}
	return nil
}

func (d *deletion) checkMessages(ctx context.Context, set recordset) error {
	if !set.model.HasChatter() {
		return nil
	}
	messages, err := d.search(ctx, "mail.message", domain.And{
		odoo.Equal("model", set.model.Name()), odoo.In("res_id", set.ids),
		domain.Condition{Path: "message_type", Operator: domain.NotEqual, Value: "user_notification"},
	}, "res_id", "create_uid", "create_date", "message_type", "body")
	for _, message := range messages {
		id, _ := records.ParseID(message["res_id"])
		made, author := set.made[id], message.Link("create_uid")
		first := set.createdWith(message) && (made.Digests == nil || message.ID() <= made.LastMessage)
		// The person's own edits leave these, and so does undoing them.
		tracking := d.env.IsOwnUser(author) && message["message_type"] == "notification" && orm.IsEmpty(message["body"])
		if !first && !tracking {
			d.later.add(locale.New("undo.chatter", describe.Link(author), describe.Name(set.now[id])), set.model, id)
		}
	}
	return err
}

func (d *deletion) checkAttached(ctx context.Context, set recordset) error {
	findings := map[string]locale.Code{orm.AttachmentModel: "undo.file_attached"}
	if set.model.Schema().Fields["activity_ids"] != nil {
		findings["mail.activity"] = "undo.activity_planned"
	}
	where := domain.And{odoo.Equal("res_model", set.model.Name()), odoo.In("res_id", set.ids)}
	for model, finding := range findings {
		found, err := d.search(ctx, model, where, "display_name", "res_id")
		if err != nil {
			return err
		}
		for _, record := range found {
			if id, _ := records.ParseID(record["res_id"]); !d.isMade(orm.Key{Model: model, ID: record.ID()}) {
				d.later.add(locale.New(finding, describe.Name(record), describe.Name(set.now[id])), set.model, id)
			}
		}
	}
	return nil
}
