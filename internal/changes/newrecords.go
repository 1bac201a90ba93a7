package changes

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// NewRecord is a record as a change made it. Undo deletes it only if it still is so.
type NewRecord struct {
	Model string `json:"model"`
	ID    int64  `json:"id"`
	// Fingerprints has one for each field that held something. It is nil if the record was not read back.
	Fingerprints map[string]string `json:"fingerprints,omitzero"`
	// LastMessage is the id of the newest message in its chatter.
	LastMessage int64 `json:"last_message,omitzero"`
	// Cascades is true for a line that Odoo deletes with its document, which is new too.
	Cascades bool `json:"cascades,omitzero"`
}

// fingerprint stands for a value, which may be a long text. It is "" for an empty one.
func fingerprint(field *odoo.Field, record odoo.Record) string {
	if isEmpty(record[field.Name]) {
		return ""
	}
	return sum([]byte(spell(substance(field.Type, record[field.Name]))))[:16]
}

// fingerprinted lists the fields that change only when somebody works on a record: not those that Odoo computes from
// others.
func (p *plan) fingerprinted(model *records.UnfilteredModel) []*odoo.Field {
	fields, _ := once(p, "fingerprinted "+model.Name(), func() ([]*odoo.Field, error) {
		fields, progress := lineLists(model.Schema()), catalog.For(model.Name()).Progress
		for _, name := range model.Schema().Names {
			field := model.Schema().Fields[name]
			entered := isContent(model, field) && field.Stored && len(field.Sources()) == 0
			if entered || isRestorable(model, field) || slices.Contains(progress, name) {
				fields = append(fields, field)
			}
		}
		return fields, nil
	})
	return fields
}

// birthFields tell who made a record and when, and who last wrote to it.
var birthFields = []string{"create_uid", "create_date", "write_uid", "write_date"}

// addNew adds a record that was made from one of some values.
// Once it is read, it joins the reversal, and so do its new lines.
func (p *plan) addNew(
	s *snapshot, model *records.UnfilteredModel, id int64, values []Values, cascades bool, reversal *Reversal,
) {
	if s.byKey[recordKey{model.Name(), id}] != nil {
		return
	}
	fields := p.fingerprinted(model)
	r := s.add(
		model,
		id,
		slices.Concat(odoo.Names(fields), birthFields, []string{"message_ids"},
			odoo.Names(creatingLists(model, values)))...)
	r.next = append(r.next, func(ctx context.Context) error {
		if r.values == nil {
			return nil
		}
		record := NewRecord{Model: model.Name(), ID: id, Fingerprints: map[string]string{}, Cascades: cascades}
		record.LastMessage = slices.Max(append(r.values.IDs("message_ids"), 0))
		for _, field := range fields {
			if held := fingerprint(field, r.values); held != "" {
				record.Fingerprints[field.Name] = held
			}
		}
		if writer := r.values.Link("write_uid"); writer.ID != 0 && !p.isOwn(writer) {
			p.interfered = true
		}
		reversal.New = append(reversal.New, record)
		return p.addNewLines(ctx, s, model, nil, r.values, values, reversal)
	})
}

// addNewLines adds the records that were made in a record's lists. before is nil if that record is new too.
func (p *plan) addNewLines(
	ctx context.Context,
	s *snapshot,
	model *records.UnfilteredModel,
	before, now odoo.Record,
	values []Values,
	reversal *Reversal,
) error {
	lists := creatingLists(model, values)
	if before == nil {
		lists = append(lists, lineLists(model.Schema())...) // Odoo adds some itself, such as an invoice's taxes
	}
	for _, list := range lists {
		lines, err := p.reader.ModelForWrite(ctx, string(list.Relation))
		if err != nil {
			return err
		}
		created, linked := sentIn(list, values)
		cascades := before == nil && slices.Contains(lineLists(model.Schema()), list)
		for _, id := range without(now.IDs(list.Name), slices.Concat(before.IDs(list.Name), linked)) {
			p.addNew(s, lines, id, created, cascades, reversal)
		}
	}
	return nil
}

// creatingLists finds the lists in which some of the values create records.
func creatingLists(model *records.UnfilteredModel, values []Values) (lists []*odoo.Field) {
	for _, name := range model.Schema().Names {
		if field := model.Schema().Fields[name]; field.Type.IsMany() {
			if created, _ := sentIn(field, values); created != nil {
				lists = append(lists, field)
			}
		}
	}
	return lists
}

// sentIn reads checked values for what they create in a list, and which existing records they put in it.
func sentIn(list *odoo.Field, values []Values) (created []Values, linked []int64) {
	for _, sent := range values {
		commands, _ := sent[list.Name].([]any)
		for _, command := range commands {
			switch parts := command.([]any); parts[0] {
			case createLine:
				created = append(created, parts[2].(Values))
			case linkLine:
				linked = append(linked, parts[1].(int64))
			case setLines:
				linked = append(linked, parts[2].([]int64)...)
			}
		}
	}
	return created, linked
}
