package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// maxDepth bounds lines within lines.
const maxDepth = 3

// subject is the records that values are meant for.
type subject struct {
	model *records.UnfilteredModel
	// ids is empty for a new record.
	ids []int64
	// inverse, for a line of a one2many, is its field that leads to the parents,
	// and parents are those that exist already.
	inverse string
	parents []int64
	depth   int
	// wizard marks the record of a dialog, whose form fills in what is not given.
	wizard bool
}

func (s subject) isNew() bool { return len(s.ids) == 0 }

// cascades reports whether the subject is a line of a new document,
// with which Odoo would delete it whatever the rights on lines.
func (s subject) cascades() bool {
	link := documentLink(s.model.Schema())
	return link != nil && s.inverse == link.Name && len(s.parents) == 0
}

// line is the subject of a command on one of s's lists.
func (s subject) line(list *odoo.Field, model *records.UnfilteredModel, ids []int64) subject {
	line := subject{model: model, ids: ids, depth: s.depth + 1}
	if list.Type == odoo.One2many {
		line.inverse, line.parents = string(list.Inverse), s.ids
	}
	return line
}

// edited is checked values, and what they do to each of the subject's records.
type edited struct {
	values  Values
	fields  []*odoo.Field
	entries []Entry
	// before is what the records hold now. A new record holds nothing.
	before []odoo.Record
	// traces is empty for a new record.
	traces []*Trace
}

// edit checks the values for a create or a write. Policy must allow that operation on the subject's model.
func (p *plan) edit(ctx context.Context, s subject, given Values) (*edited, error) {
	if s.depth > maxDepth {
		return nil, fault.New(fault.Invalid, "changes.lines_too_deep", maxDepth)
	}
	if err := p.touch(max(1, len(s.ids))); err != nil {
		return nil, err
	}
	if err := p.reserve(s.model, s.ids); err != nil {
		return nil, err
	}
	fields, given, err := p.fieldsOf(ctx, s, given)
	if err != nil {
		return nil, err
	}
	done := &edited{values: Values{}, fields: fields}
	if err := p.begin(ctx, s, done); err != nil {
		return nil, err
	}
	for _, field := range fields {
		if err := p.checkWritable(ctx, s, field); err != nil {
			return nil, fault.Within(field.Name, err)
		}
	}
	if err := p.checkUnlocked(ctx, s, fields); err != nil {
		return nil, err
	}
	for _, field := range fields {
		if field.Type.IsMany() {
			err = p.editList(ctx, s, field, given[field.Name], done)
		} else {
			err = p.editValue(ctx, s, field, given[field.Name], done)
		}
		if err != nil {
			return nil, fault.Within(field.Name, err)
		}
		p.weigh(s, field, done.values[field.Name])
	}
	for _, check := range []func(context.Context, subject, *edited) error{
		p.checkNewOwner, p.checkDocumentOpen, p.checkReach, p.checkShared, p.checkRequired, p.warnIrreversible,
	} {
		if err := check(ctx, s, done); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// reserve lets a change write to each record only once. Every check, and every old value shown, takes a record
// as Odoo holds it now, which a second write would not find.
func (p *plan) reserve(model *records.UnfilteredModel, ids []int64) error {
	for _, id := range ids {
		key := linkKey{model.Name(), id}
		if p.written[key] {
			return fault.New(fault.Invalid, "changes.record_changed_twice", id, model.Name())
		}
		p.written[key] = true
	}
	return nil
}

// fieldsOf finds the fields that values are given for, in the order in which they are shown,
// and respells the values' keys.
func (p *plan) fieldsOf(ctx context.Context, s subject, given Values) ([]*odoo.Field, Values, error) {
	if len(given) == 0 && !s.wizard {
		return nil, nil, noValues()
	}
	var fields []*odoo.Field
	respelt, lookUp := Values{}, s.model.Field
	if s.isNew() {
		lookUp = s.model.InitialField
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, err := lookUp(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		if _, twice := respelt[field.Name]; twice {
			return nil, nil, fault.New(fault.Invalid, "changes.field_twice", field.Name)
		}
		fields, respelt[field.Name] = append(fields, field), given[name]
	}
	slices.SortStableFunc(fields, byProminence)
	return fields, respelt, nil
}

func noValues() error {
	return fault.New(fault.Invalid, "changes.no_values")
}

func byProminence(a, b *odoo.Field) int { return cmp.Compare(prominence(a), prominence(b)) }

func isMinor(field *odoo.Field) bool { return !slices.Contains(catalog.LeadingFields, field.Name) }

func prominence(field *odoo.Field) int {
	switch at := slices.Index(catalog.LeadingFields, field.Name); {
	case at >= 0:
		return at
	case field.Type.IsMany():
		return len(catalog.LeadingFields) + 1
	}
	return len(catalog.LeadingFields)
}

// begin checks Odoo's rights, reads what the records hold now, and starts an entry for each.
func (p *plan) begin(ctx context.Context, s subject, done *edited) error {
	if s.isNew() {
		done.entries, done.before = []Entry{{Effect: Added}}, []odoo.Record{{}}
		return p.entitled(ctx, s.model, policy.Create, nil)
	}
	var err error
	if done.before, err = p.find(ctx, s.model, s.ids, toRead(s.model, done.fields)...); err != nil {
		return err
	}
	for _, record := range done.before {
		done.entries = append(done.entries, Entry{Name: nameOf(record), URL: s.model.URL(record.ID())})
		done.traces = append(done.traces, newTrace(s.model, record, done))
	}
	return p.entitled(ctx, s.model, policy.Write, s.ids)
}

// toRead names what edit needs to know of a record that gets the fields.
func toRead(model *records.UnfilteredModel, fields []*odoo.Field) []string {
	return append(odoo.Names(fields), companyFacts(model.Name(), fields)...)
}

func (p *plan) editValue(ctx context.Context, s subject, field *odoo.Field, given any, done *edited) error {
	value, shown, err := p.value(ctx, field, given)
	if err != nil {
		return err
	}
	if field.Required && field.Type != odoo.Boolean && (value == false || value == "") {
		return fault.New(fault.Invalid, "changes.required_empty")
	}
	if _, apart := value.(*File); !apart {
		done.values[field.Name] = value
	}
	for i, record := range done.before {
		row, entry := Row{Label: labelOf(field), New: &shown}, &done.entries[i]
		if !s.isNew() {
			row.Old = showHeld(field, record, p.caller.User.Zone)
			row.contrast(field, substance(field.Type, record[field.Name]), value)
			p.see(substance(field.Type, record[field.Name]))
		} else if entry.Name == "" && slices.Contains(catalog.NamingFields, field.Name) {
			entry.Name = shown
		}
		if field.Type == odoo.Binary && odoo.IsFile(record[field.Name]) {
			p.warnFinal("The file that is there now will be lost. That cannot be undone.")
		}
		entry.Rows = append(entry.Rows, row)
	}
	return nil
}

// invites reports whether Odoo mails a meeting's attendees when the field is set: they are invited,
// or told of a new time.
func invites(s subject, field *odoo.Field) bool {
	invitees := catalog.For(s.model.Name()).Invitees
	return slices.Contains(invitees, field.Name) || invitees != nil && !s.isNew() && field.Type.IsTime()
}

// weigh notices the values that make a change risky.
func (p *plan) weigh(s subject, field *odoo.Field, value any) {
	switch {
	case (field.Name == "active" || field.Name == "x_active") && value == false:
		p.risky = true
		p.warn("An archived record disappears from lists and searches until it is restored.")
	case slices.Contains(catalog.For(s.model.Name()).ActsLater, field.Name) && value != false && value != "no":
		p.risky = true
		p.warn("“" + labelOf(field) + "” takes effect later or outside Odoo, without asking you again.")
	case catalog.For(s.model.Name()).SentLater:
		p.risky = true
		p.warn("Odoo sends this later, without asking you again.")
	case invites(s, field):
		p.risky = true
		p.warn("Odoo may mail the meeting's attendees at once.")
	}
}
