package changes

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// listEdit is the change of one one2many or many2many, on all of a subject's records.
type listEdit struct {
	*plan
	subject subject
	field   *odoo.Field
	target  *records.UnfilteredModel
	// members is, for each record, the ids in its list after the commands so far.
	members [][]int64
	deleted []int64

	commands []any
	// entries are the lines that are created, changed or deleted, and traces those that are changed.
	entries []Entry
	traces  []*Trace
}

func (p *plan) editList(ctx context.Context, s subject, field *odoo.Field, given any, done *edited) error {
	commands, err := parseCommands(given)
	if err != nil {
		return err
	}
	if list, ok := given.([]any); ok && len(list) == 0 && p.odooShaped {
		commands = nil
	}
	e := &listEdit{plan: p, subject: s, field: field, commands: []any{}}
	if e.target, err = s.model.Linked(ctx, field); err != nil {
		return err
	}
	for _, record := range done.before {
		e.members = append(e.members, record.IDs(field.Name))
	}
	if err := e.checkClear(given); err != nil {
		return err
	}
	if link := e.documentLink(); link != nil && slices.ContainsFunc(commands, func(c command) bool {
		return c.verb != updateLine
	}) {
		if err := p.checkLinesOpen(ctx, s.model, s.ids, e.target, link); err != nil {
			return err
		}
	}
	for i, c := range commands {
		if err := e.run(ctx, c); err != nil && len(commands) > 1 {
			return fault.Within(fmt.Sprintf("item %d", i+1), err)
		} else if err != nil {
			return err
		}
	}
	if err := e.checkDeleted(ctx); err != nil {
		return err
	}
	done.values[field.Name] = e.commands
	for i, record := range done.before {
		before := without(record.IDs(field.Name), e.deleted)
		moved, err := p.difference(ctx, e.target, before, e.members[i])
		if err != nil {
			return err
		}
		if err := e.checkArchived(ctx, without(e.members[i], before)); err != nil {
			return err
		}
		p.see(without(before, e.members[i]), without(e.members[i], before))
		done.entries[i].Rows = append(done.entries[i].Rows, Row{
			Label: labelOf(field), Lines: slices.Concat(moved, e.entries),
		})
		if !s.isNew() {
			done.traces[i].field(field.Name).Lines = e.traces
		}
	}
	return nil
}

// documentLink is the field that leads back from the list's records,
// if they are the subject's lines as a document has them.
func (e *listEdit) documentLink() *odoo.Field {
	if link := documentLink(e.target.Schema()); link != nil && link.Name == string(e.field.Inverse) {
		return link
	}
	return nil
}

// checkClear refuses a list that can be read in two ways.
func (e *listEdit) checkClear(given any) error {
	if pair := listOf(given); len(pair) == 2 && isNumber(pair[1]) && e.field.Type == odoo.One2many && !e.odooShaped {
		// As ids, this would take a line from another record, and drop all lines but one.
		if first, ok := verbOf(pair); ok && first >= deleteLine && first <= linkLine &&
			!slices.Contains(e.members[0], int64(first)) {
			return fault.New(fault.Invalid, "changes.command_or_ids", spell(pair))
		}
	}
	return nil
}

// checkArchived notices that archived records join an existing list.
// Odoo then neither shows them in it nor takes them out again.
func (e *listEdit) checkArchived(ctx context.Context, joining []int64) error {
	active := activeField(e.target)
	if e.subject.isNew() || active == nil {
		return nil
	}
	found, err := e.held(ctx, e.target, joining, active...)
	if slices.ContainsFunc(found, func(record odoo.Record) bool { return record[active[0]] == false }) {
		e.warnFinal("A record that is added is archived, so Odoo may not show it in the list. That cannot be undone.")
	}
	return err
}

// activeField names the field that says whether a model's records are archived, if there is one.
func activeField(model *records.UnfilteredModel) []string {
	for _, name := range []string{"active", "x_active"} {
		if field := model.Schema().Fields[name]; field != nil && field.Stored {
			return []string{name}
		}
	}
	return nil
}

// difference names the records that leave a list, then those that join it.
func (p *plan) difference(ctx context.Context, model *records.UnfilteredModel, before, after []int64) ([]Entry, error) {
	removed, err := p.mentions(ctx, model, without(before, after), Removed)
	if err != nil {
		return nil, err
	}
	added, err := p.mentions(ctx, model, without(after, before), Added)
	return append(removed, added...), err
}

// without returns, sorted, the ids that are not among others.
func without(ids, others []int64) []int64 {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Sorted(slices.Values(ids)), func(id int64) bool {
		_, found := slices.BinarySearch(others, id)
		return found
	})
}

func (e *listEdit) run(ctx context.Context, c command) error {
	ids := []int64{}
	for _, given := range c.records {
		if id, isID := idOf(given); isID && c.verb == updateLine { // the edit finds it, and counts it
			ids = append(ids, id)
			continue
		}
		link, err := e.link(ctx, e.target, given)
		if err != nil {
			return err
		}
		ids = append(ids, link.ID)
	}
	oneToMany := e.field.Type == odoo.One2many
	if len(e.members) > 1 && (c.verb == updateLine || c.verb == deleteLine || oneToMany && c.verb != createLine) {
		return fault.New(fault.Invalid, "changes.lines_of_several_records")
	}
	if (c.verb == updateLine || c.verb == deleteLine || oneToMany && c.verb == unlinkLine) &&
		!slices.Contains(e.members[0], ids[0]) {
		return fault.New(fault.Invalid, "changes.not_in_list", ids[0], e.target.Name())
	}
	switch c.verb {
	case createLine:
		return e.write(ctx, policy.Create, nil, c.values)
	case updateLine:
		return e.write(ctx, policy.Write, ids, c.values)
	case deleteLine:
		e.commands = append(e.commands, []any{deleteLine, ids[0], 0})
		e.members[0], e.deleted = without(e.members[0], ids), append(e.deleted, ids...)
		return e.reserve(e.target, ids)
	case unlinkLine:
		e.commands = append(e.commands, []any{unlinkLine, ids[0], 0})
		return e.become(ctx, true, func(members []int64) []int64 { return without(members, ids) })
	case linkLine:
		e.commands = append(e.commands, []any{linkLine, ids[0], 0})
		return e.become(ctx, false, func(members []int64) []int64 { return unique(slices.Concat(members, ids)) })
	default:
		e.commands = append(e.commands, []any{setLines, 0, ids})
		return e.become(ctx, !e.subject.isNew(), func([]int64) []int64 { return unique(ids) })
	}
}

// write creates a line, or changes the one in ids.
func (e *listEdit) write(ctx context.Context, op policy.Operation, ids []int64, values Values) error {
	model, err := e.allowed(ctx, e.target.Name(), op)
	if err != nil {
		return err
	}
	done, err := e.edit(ctx, e.subject.line(e.field, model, ids), values)
	if err != nil {
		return err
	}
	wire := []any{createLine, 0, done.values}
	if op == policy.Write {
		if err := e.checkLineTranslations(ctx, model, ids[0], done.values, e.translates); err != nil {
			return err
		}
		wire = []any{updateLine, ids[0], done.values}
	}
	e.commands, e.entries, e.traces = append(e.commands, wire), append(e.entries, done.entries...), append(e.traces,
		done.traces...)
	return nil
}

// checkDeleted checks and describes all the lines that the commands delete.
func (e *listEdit) checkDeleted(ctx context.Context) error {
	if len(e.deleted) == 0 {
		return nil
	}
	model, err := e.allowed(ctx, e.target.Name(), policy.Delete)
	if err != nil {
		return err
	}
	entries, err := e.doomed(ctx, model, e.deleted)
	e.entries = append(e.entries, entries...)
	return err
}

// become changes which existing records are in the list.
// On a one2many that writes to those that join, and may delete those that leave.
func (e *listEdit) become(ctx context.Context, mayRemove bool, change func(members []int64) []int64) error {
	before := e.members[0]
	for i := range e.members {
		e.members[i] = change(e.members[i])
	}
	if e.field.Type != odoo.One2many {
		return nil
	}
	if mayRemove {
		if err := e.release(ctx, without(before, e.members[0])); err != nil {
			return err
		}
	}
	return e.adopt(ctx, without(e.members[0], before))
}

func (e *listEdit) release(ctx context.Context, ids []int64) error {
	model, err := e.allowed(ctx, e.target.Name(), policy.Delete)
	if err != nil {
		return fault.Within("replacing or unlinking lines may delete them", err)
	}
	if len(ids) == 0 {
		return nil
	}
	e.risky = true
	e.warnFinal("Odoo may delete the lines that are removed. That cannot be undone.")
	if _, _, err := e.freeze(ctx, model, ids); err != nil {
		return err
	}
	return e.entitled(ctx, model, policy.Write, ids)
}

func (e *listEdit) adopt(ctx context.Context, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	model, err := e.allowed(ctx, e.target.Name(), policy.Write)
	if err != nil {
		return err
	}
	if _, owned := policy.OwnerField(model.Name()); owned {
		return fault.New(fault.Denied, "changes.line_moved", model.Name())
	}
	if err := e.reserve(model, ids); err != nil {
		return err
	}
	if e.documentLink() != nil {
		if err := e.checkRemovable(ctx, model, ids); err != nil {
			return err
		}
	}
	e.warnFinal("Existing records are moved here from wherever they belong now. That cannot be undone.")
	return e.entitled(ctx, model, policy.Write, ids)
}
