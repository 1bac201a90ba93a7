package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// undoing is a reversal that has been checked against Odoo as it is now.
type undoing struct {
	*plan
	Reversal
	// now is the records that the undo can reach, and wanted what their fields are to hold after it.
	now    *snapshot
	wanted map[recordKey]Values
	// traced has the trace of each record that the change named or affected.
	traced map[recordKey]*Trace
	later  laterWork
	// missing are the new records that are gone, or out of the person's sight.
	missing []recordKey
	writes  []odoo.Write
}

func planUndo(ctx context.Context, p *plan, proposal *Proposal) (*undoing, error) {
	u := &undoing{
		plan:     p,
		Reversal: *proposal.Outcome.Undo,
		now:      newSnapshot(),
		wanted:   map[recordKey]Values{},
		traced:   map[recordKey]*Trace{},
	}
	model, err := p.reader.ModelForWrite(ctx, u.Model)
	if err != nil {
		return nil, err
	}
	if err := u.read(ctx, model); err != nil {
		return nil, err
	}
	if !u.Complete {
		u.assumeWorst(proposal.Decided)
	}
	for _, r := range u.now.records {
		if err := u.compareTrace(ctx, r); err != nil {
			return nil, err
		}
	}
	if err := u.checkDeletion(ctx); err != nil {
		return nil, err
	}
	if err := u.later.refusal(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(u.Created, func(id int64) bool {
		return slices.Contains(u.missing, recordKey{u.Model, id})
	}) {
		return nil, errGone()
	}
	if err = u.planWrites(ctx, model); fault.Is(err, fault.Invalid) { // its advice is for an app
		err = fault.New(
			fault.Invalid, "changes.undo_translated_since",
		)
	}
	return u, err
}

func errGone() error {
	return fault.New(fault.NotFound, "changes.undo_record_gone")
}

// read finds the models and fields of the stored traces, and reads their records.
func (u *undoing) read(ctx context.Context, model *records.UnfilteredModel) error {
	ahead := u.ahead()
	for _, trace := range u.Updated {
		if err := u.resolve(ctx, model, trace); err != nil {
			return err
		}
	}
	for trace := range walk(u.Updated) {
		u.addWhole(u.now, trace.model, trace.ID)
		if trace.field("email") != nil {
			ahead.users(trace.model, []int64{trace.ID})
		}
		if err := ahead.write(ctx, trace.model, []int64{trace.ID}, trace.fields); err != nil {
			return err
		}
	}
	for _, trace := range u.Affected {
		affected, err := u.reader.ModelForWrite(ctx, trace.Model)
		if err != nil {
			return err
		}
		if err := u.resolve(ctx, affected, trace); err != nil {
			return err
		}
	}
	if err := u.take(ctx, u.now); err != nil {
		return err
	}
	if u.now.tooLarge() {
		return fault.New(
			fault.Invalid, "changes.undo_too_many_lines", maxSnapshot,
		)
	}
	return ahead.run(ctx)
}

func (u *undoing) resolve(ctx context.Context, model *records.UnfilteredModel, trace *Trace) error {
	trace.model, u.traced[recordKey{model.Name(), trace.ID}] = model, trace
	for _, traced := range trace.Fields {
		field := model.Schema().Fields[traced.Name]
		if field == nil {
			return fault.New(fault.NotFound, "changes.undo_field_gone", traced.Name)
		}
		if u.now.add(model, trace.ID, field.Name); !traced.Derived {
			trace.fields = append(trace.fields, field)
		}
		// Format 2 also traced the lines that were created.
		traced.Lines = slices.DeleteFunc(
			traced.Lines,
			func(line *Trace) bool { return !slices.Contains(idsIn(traced.Before), line.ID) },
		)
		for _, line := range traced.Lines {
			lines, err := u.reader.ModelForWrite(ctx, string(field.Relation))
			if err != nil {
				return err
			}
			if err := u.resolve(ctx, lines, line); err != nil {
				return err
			}
		}
	}
	return nil
}

// assumeWorst makes up for a reversal that has only the values that were sent: any later write counts
// as later work, and so does any field that Odoo may have computed from those values.
func (u *undoing) assumeWorst(applied time.Time) {
	for _, id := range u.Created {
		u.New = append(u.New, NewRecord{Model: u.Model, ID: id})
	}
	for trace := range walk(u.Updated) {
		for i, field := range trace.fields {
			if field.Type == odoo.One2many {
				for _, id := range trace.Fields[i].added() {
					u.New = append(u.New, NewRecord{Model: string(field.Relation), ID: id})
				}
			}
		}
		for _, field := range dependents(trace.model, trace.fields) {
			u.later.add("An earlier version made this change, and did not note what “%s” was before it.",
				labelOf(field))
		}
	}
	for _, r := range u.now.records {
		if written, _ := time.Parse(time.DateTime, r.values.Text("write_date")); written.After(applied) {
			u.later.add("%.80s has been changed again, by %s.", nameOf(r.values), linkName(r.values.Link("write_uid")))
		}
	}
}

// updates reports whether the change named an existing record.
func (u *undoing) updates(model string, id int64) bool {
	trace := u.traced[recordKey{model, id}]
	return trace != nil && trace.Model == ""
}

// compareTrace settles what a record is to hold: what it holds now, but for what the change did to it.
// A value that is back already, from an undo that stopped halfway, is no later work.
func (u *undoing) compareTrace(ctx context.Context, r *snapshotRecord) error {
	named := u.updates(r.model.Name(), r.id)
	if r.values == nil && named {
		_, denied := u.held(ctx, r.model, []int64{r.id})
		return cmp.Or(denied, errGone())
	} else if r.values == nil {
		return nil
	}
	wanted, trace := Values{}, u.traced[r.key()]
	for _, field := range r.fields {
		if r.values[field.Name] == nil || field.Type == odoo.One2many {
			continue
		}
		now, traced := substance(field.Type, r.values[field.Name]), trace.field(field.Name)
		switch {
		case traced == nil && isRestorable(r.model, field):
			wanted[field.Name] = now
		case traced == nil:
		case spell(now) != spell(traced.After) && spell(now) != spell(traced.Before):
			// a total also moves with the other lines
			if !traced.Derived || !isTotal(field) || isRestorable(r.model, field) {
				u.later.changed(r.model, field, r.values)
			}
		case field.Type == odoo.Binary && traced.Before != false: // only its size is known
		case !traced.Derived || isRestorable(r.model, field) || isTotal(field):
			wanted[field.Name] = traced.Before
		}
	}
	u.wanted[r.key()] = wanted
	if named {
		if field, _, err := u.locked(ctx, r.model, []int64{r.id}, trace.fields); err != nil {
			return err
		} else if field != nil {
			u.later.add("“%s” of %.80s is read-only in its present state.", labelOf(field), nameOf(r.values))
		}
	}
	return u.checkEmails(ctx, r)
}

// checkEmails refuses to set back the email of a contact that has since been given a user.
func (u *undoing) checkEmails(ctx context.Context, r *snapshotRecord) error {
	values := u.differences(r, r.values)
	for name, value := range values {
		if id, isID := idOf(value); isID && r.model.Schema().Fields[name].Type == odoo.Many2one {
			values[name] = id
		}
	}
	for name := range values {
		if err := u.checkEmailReach(
			ctx,
			subject{model: r.model, ids: []int64{r.id}},
			r.model.Schema().Fields[name],
			values,
		); err != nil {
			return err
		}
	}
	return nil
}

// differences are the wanted values that a record does not hold.
func (u *undoing) differences(r *snapshotRecord, held odoo.Record) Values {
	values := maps.Clone(u.wanted[r.key()])
	maps.DeleteFunc(values, func(name string, wanted any) bool {
		return held[name] == nil || spell(wanted) == spell(substance(r.model.Schema().Fields[name].Type, held[name]))
	})
	return values
}

func (u *undoing) planWrites(ctx context.Context, model *records.UnfilteredModel) (err error) {
	for _, trace := range u.Updated {
		values, err := u.restore(ctx, trace)
		if err != nil {
			return err
		}
		if len(values) > 0 {
			u.writes = append(u.writes, odoo.Write{IDs: []int64{trace.ID}, Values: values})
		}
	}
	u.writes, err = u.keepTranslations(ctx, model, u.writes, u.translates)
	return err
}

// translates is as for the change, but that a text which filled an empty field filled it in all languages.
func (u *undoing) translates(value any) bool { return !isEmpty(value) && u.plan.translates(value) }

// restore returns the values that set a named record and its lines back, or none if they are back already.
func (u *undoing) restore(ctx context.Context, trace *Trace) (Values, error) {
	r := u.now.byKey[recordKey{trace.model.Name(), trace.ID}]
	var fields []*odoo.Field
	if differing := u.differences(r, r.values); len(differing) > 0 {
		fields = slices.DeleteFunc(slices.Clone(r.fields), func(field *odoo.Field) bool {
			return differing[field.Name] == nil && !slices.Contains(trace.fields, field)
		})
		// What Odoo would compute anew from those is sent too, so that a negotiated price or a colleague's payment
		// terms stay.
		fields = append(fields, dependents(r.model, fields)...)
	}
	values := u.valuesFor(r, r.values, fields)
	for _, list := range trace.fields {
		if !list.Type.IsMany() {
			continue
		}
		commands, err := u.restoreLines(ctx, list, trace.field(list.Name), r.values.IDs(list.Name))
		if err != nil {
			return nil, err
		}
		if commands != nil {
			relinked, _ := values[list.Name].([]any)
			values[list.Name] = append(relinked, commands...)
		}
	}
	return values, nil
}

// restoreLines returns the commands for the lines that the change edited or, in a one2many, created.
// Lines added since stay.
func (u *undoing) restoreLines(
	ctx context.Context,
	list *odoo.Field,
	traced *TracedField,
	now []int64,
) (commands []any, err error) {
	for _, id := range traced.added() {
		if list.Type == odoo.One2many && slices.Contains(now, id) { // one that moves lines has no undo
			commands = append(commands, []any{deleteLine, id, 0})
		}
	}
	for _, line := range traced.Lines {
		if !slices.Contains(now, line.ID) {
			return nil, errGone()
		}
		values, err := u.restore(ctx, line)
		if err == nil {
			err = u.checkLineTranslations(ctx, line.model, line.ID, values, u.translates)
		}
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			commands = append(commands, []any{updateLine, line.ID, values})
		}
	}
	return commands, nil
}

// valuesFor spells the wanted values of those of the fields that can be written, as a write takes them.
func (u *undoing) valuesFor(r *snapshotRecord, held odoo.Record, fields []*odoo.Field) Values {
	values := Values{}
	for _, field := range fields {
		wanted, traced := u.wanted[r.key()][field.Name], u.traced[r.key()].field(field.Name)
		switch {
		case wanted == nil || !isRestorable(r.model, field) && (traced == nil || traced.Derived):
		case field.Type != odoo.Many2many:
			values[field.Name] = wanted
		case traced != nil && !traced.Derived:
			if commands := relink(held.IDs(field.Name), idsIn(wanted)); commands != nil {
				values[field.Name] = commands
			}
		default: // Odoo may be about to compute it, so it is no use to say how it differs from now
			values[field.Name] = []any{[]any{setLines, 0, idsIn(wanted)}}
		}
	}
	return values
}

func relink(now, wanted []int64) (commands []any) {
	for _, id := range without(now, wanted) {
		commands = append(commands, []any{unlinkLine, id, 0})
	}
	for _, id := range without(wanted, now) {
		commands = append(commands, []any{linkLine, id, 0})
	}
	return commands
}

// dependents lists the fields that can be entered, but that Odoo computes anew when one of some others is written.
func dependents(model *records.UnfilteredModel, written []*odoo.Field) (found []*odoo.Field) {
	reached := slices.DeleteFunc(slices.Clone(written), func(field *odoo.Field) bool {
		return field.Type == odoo.One2many
	})
	for i := 0; i < len(reached); i++ {
		for _, name := range model.Schema().Names {
			field := model.Schema().Fields[name]
			if slices.Contains(reached, field) || !slices.ContainsFunc(field.Depends, func(source string) bool {
				first, _, _ := strings.Cut(source, ".")
				return first == reached[i].Name
			}) {
				continue
			}
			if reached = append(reached, field); field.Stored && isRestorable(model, field) {
				found = append(found, field)
			}
		}
	}
	return found
}
