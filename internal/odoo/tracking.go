package odoo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
)

// ErrNoTracking says that this version shows tracked changes to an API key only if it is an administrator's,
// or through Invoicing.
var ErrNoTracking = errors.New("tracked changes need a session")

// TrackedChange is a change of one field, as the chatter shows it. Odoo names the field only by its label.
type TrackedChange struct {
	Label    string
	Type     FieldType
	Old, New any
	// TypeGuessed is true if Odoo did not tell the type, so that any field with the label may be meant.
	TypeGuessed bool
}

// TrackedChanges gives the changes of messages by id. They must be consecutive
// messages of one record, newest first, each with its field needaction.
func (c *Conn) TrackedChanges(
	ctx context.Context, schema *Schema, id int64, messages []Record, in Context,
) (map[int64][]TrackedChange, error) {
	ids := make([]int64, len(messages))
	for i, message := range messages {
		ids[i] = message.ID()
	}
	var shown []Record
	var err error
	switch session, signedIn := c.credential.(*Session); {
	case len(ids) == 0:
	case c.server.Version.hasMessageFormat():
		err = c.Call(ctx, Call{Model: "mail.message", Method: "message_format", IDs: ids, Context: in}, &shown)
	case signedIn:
		shown, err = c.chatter(ctx, session, schema.Model, id, messages)
	default:
		return c.trackingValues(ctx, schema, ids, in)
	}
	changes := map[int64][]TrackedChange{}
	for _, message := range shown {
		for _, key := range []string{"tracking_value_ids", "trackingValues"} {
			values, _ := message[key].([]any)
			for _, value := range values {
				changes[message.ID()] = append(changes[message.ID()], trackedChange(objectOf(value)))
			}
		}
	}
	return changes, err
}

// chatter fetches messages as the web client does. The record's own route marks what it returns as
// read, so those that wait in the user's inbox come from the inbox's route, which does not.
func (c *Conn) chatter(
	ctx context.Context, session *Session, model string, id int64, messages []Record,
) ([]Record, error) {
	// A run is one unread message, or as many others as follow one another.
	var runs [][]Record
	for i, message := range messages {
		if i == 0 || isUnread(message) || isUnread(messages[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], message)
	}
	shown, err := parallel.Map(ctx, len(runs), runs, func(run []Record) ([]Record, error) {
		return c.fetchMessages(ctx, session, model, id, run)
	})
	return slices.Concat(shown...), err
}

func isUnread(message Record) bool { return message["needaction"] == true }

// fetchMessages fetches one run of a record's messages.
func (c *Conn) fetchMessages(
	ctx context.Context, session *Session, model string, id int64, run []Record,
) ([]Record, error) {
	newest, oldest := run[0].ID(), run[len(run)-1].ID()
	path, params := "/mail/inbox/messages", map[string]any{"before": newest + 1, "after": oldest - 1, "limit": len(run)}
	if c.server.Version.nestsFetchParams() {
		params = map[string]any{"fetch_params": params}
	}
	if !isUnread(run[0]) {
		path, params["thread_model"], params["thread_id"] = "/mail/thread/messages", model, id
	}
	var fetched struct {
		Data struct {
			Messages []Record `json:"mail.message"`
		} `json:"data"`
	}
	err := session.rpc(ctx, c.client, path, params, &fetched)
	// The answer also holds the messages that these reply to.
	return slices.DeleteFunc(fetched.Data.Messages, func(message Record) bool {
		return message.ID() > newest || message.ID() < oldest
	}), err
}

func objectOf(value any) Record {
	object, _ := value.(map[string]any)
	return object
}

// trackedChange reads the shapes of 14 and 15, of 16 to 18, and of 19.
func trackedChange(value Record) TrackedChange {
	info := objectOf(value["fieldInfo"])
	change := TrackedChange{
		Label: cmp.Or(value.Text("changed_field"), value.Text("changedField"), info.Text("changedField")),
		Type: FieldType(cmp.Or(value.Text("field_type"), value.Text("fieldType"), info.Text("fieldType"),
			objectOf(value["newValue"]).Text("fieldType"))),
	}
	side := func(older, newer string) any {
		shown, ok := value[newer]
		if !ok {
			shown = value[older]
		} else if wrapped := objectOf(shown); wrapped != nil {
			shown = wrapped["value"]
		}
		if text, isText := shown.(string); isText && change.Type == Datetime {
			return strings.TrimSuffix(text, "Z")
		}
		return shown
	}
	change.Old, change.New = side("old_value", "oldValue"), side("new_value", "newValue")
	return change
}

// trackingValues reads the stored changes, which only Settings administrators may.
func (c *Conn) trackingValues(
	ctx context.Context, schema *Schema, messageIDs []int64, in Context,
) (map[int64][]TrackedChange, error) {
	fields := []string{"mail_message_id", "field_id"}
	for _, column := range []string{"integer", "float", "char", "text", "datetime"} {
		fields = append(fields, "old_value_"+column, "new_value_"+column)
	}
	values, err := c.SearchRead(ctx, Search{
		Model: "mail.tracking.value", Where: In("mail_message_id", messageIDs), Order: "id", Context: in,
	}, fields)
	if fault.Is(err, fault.OdooDenied) {
		return c.previewedChanges(ctx, schema, messageIDs, in)
	} else if err != nil || len(values) == 0 {
		return nil, err
	}
	fieldIDs := make([]int64, len(values))
	for i, value := range values {
		fieldIDs[i] = value.Link("field_id").ID
	}
	found, err := c.SearchRead(ctx, Search{Model: "ir.model.fields", Where: In("id", fieldIDs), Context: in},
		[]string{"field_description", "ttype"})
	described := map[int64]Record{}
	for _, field := range found {
		described[field.ID()] = field
	}
	changes := map[int64][]TrackedChange{}
	for i, value := range values {
		field, message := described[fieldIDs[i]], value.Link("mail_message_id").ID
		fieldType := FieldType(field.Text("ttype"))
		changes[message] = append(changes[message],
			TrackedChange{
				field.Text("field_description"), fieldType, storedValue(value, "old_value_", fieldType),
				storedValue(value, "new_value_", fieldType), false,
			})
	}
	return changes, err
}

func storedValue(value Record, side string, fieldType FieldType) any {
	switch fieldType {
	case Boolean:
		return value[side+"integer"] == 1.0
	case Date:
		day, _, _ := strings.Cut(value.Text(side+"datetime"), " ")
		return day
	case Monetary:
		return value[side+"float"]
	case Integer, Float, LongText, Datetime:
		return value[side+string(fieldType)]
	}
	return value[side+"char"]
}
