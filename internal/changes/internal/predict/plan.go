package predict

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// This file is what only the later steps of a plan need to know of a change.

// plannedStep adds one step to a plan.
type plannedStep struct {
	*Prediction
	plan    *orm.Plan
	records orm.StepRecords
}

// AddToPlan lets the later steps of a plan see a change as if it had been made.
func (p *Prediction) AddToPlan(plan *orm.Plan, c *resolve.Change) {
	model, ids := c.Request.Model, c.Request.IDs
	s := &plannedStep{p, plan, orm.StepRecords{ActedOn: change.Recordset{Model: model, IDs: ids}}}
	switch c.Request.Kind {
	case change.Create:
		s.create(model, c.Edits)
	case change.Update:
		s.update(model, c.Edits)
	case change.Attach:
		s.add(orm.AttachmentModel, odoo.Record{
			"display_name": c.Request.File.Name, "res_model": model, "res_id": float64(ids[0]),
		})
	case change.Action, change.Custom:
		s.act(model, ids)
	}
	for i, d := range p.Documents {
		if d.ID == 0 {
			d.leave(plan, s.records.Made.IDs[i])
		} else if d.Repriced || d.Redated || d.Unknown || d.set != nil {
			d.leave(plan, d.ID)
		}
	}
	plan.Earlier, plan.Withheld = append(plan.Earlier, s.records), p.Withheld
}

// add notes one more record that the step makes.
func (s *plannedStep) add(model string, values odoo.Record) *orm.Planned {
	made := s.records.Made.IDs
	id := change.PlannedID(len(s.plan.Earlier), len(made))
	s.records.Made = change.Recordset{Model: model, IDs: append(made, id)}
	return s.plan.Set(model, id, values)
}

func (s *plannedStep) create(model string, edits []*resolve.Edit) {
	for _, e := range edits {
		values := orm.Merged(s.Computed, e.AsRead(nil))
		values["display_name"] = plannedName(model, values)
		planned := s.add(model, values)
		planned.Given = scalarValues(e)
		for _, d := range s.Documents { // so that a later step finds a new line in its document
			if _, line := d.Line(e, 0); line != nil {
				line["id"] = planned.Values["id"]
			}
		}
	}
}

func (s *plannedStep) update(model string, edits []*resolve.Edit) {
	for _, e := range edits {
		for _, before := range e.Before {
			values := orm.Merged(s.Computed, e.AsRead(before))
			if old, name := before.Text("name"), values.Text("name"); old != "" && name != "" {
				values["display_name"] = strings.Replace(before.Text("display_name"), old, name, 1)
			}
			planned := s.plan.Set(model, before.ID(), values)
			planned.Given = orm.Merged(planned.Given, scalarValues(e))
		}
	}
}

func (s *plannedStep) act(model string, ids []int64) {
	button := s.Button
	if s.affected != nil && button.Effects != nil {
		s.plan.Unsettle(button.Effects.Settled...)
	} else if button.Effects != nil || !button.Contained && button.Makes == "" {
		s.plan.Unsettle()
	}
	if s.Action.Remaining != nil {
		ids, s.records.ActedOn.IDs = s.Action.Remaining, s.Action.Remaining
	}
	for key, values := range s.affected {
		s.plan.Set(key.Model, key.ID, values)
	}
	for i, id := range ids {
		var sets odoo.Record
		if s.Documents == nil && i < len(s.Action.Sets) { // a document leaves all of its values
			sets = odoo.Record(s.Action.Sets[i])
		}
		planned := s.plan.Set(model, id, sets)
		planned.Unsettled = planned.Unsettled || !button.Contained && s.Action.LineSets == nil
	}
	for _, d := range s.Made {
		d.leave(s.plan, s.add(d.Model.Name(), nil).Values.ID())
	}
	if s.Made == nil && button.Makes != "" && !s.Action.MakesNothing {
		s.add(button.Makes, nil).Unsettled = true
	}
}

// leave notes a document as the change will leave it.
func (d *Document) leave(plan *orm.Plan, id int64) {
	values := orm.Merged(d.After.Values)
	if d.Unknown {
		for _, total := range d.Totals {
			values[total] = nil
		}
	}
	if delete(values, "display_name"); d.List != nil {
		delete(values, d.List.Name)
	}
	planned := plan.Set(d.Model.Name(), id, values)
	planned.Lines, planned.Unsettled = nil, planned.Unsettled || d.Unknown
	for _, line := range d.After.Lines {
		if line = orm.Merged(line); d.ID == 0 {
			delete(line, "id") // the lines of an invoice come with the ids of its order's
		} else if line.ID() != 0 {
			plan.Set(d.LineModel.Name(), line.ID(), line)
		}
		planned.Lines = append(planned.Lines, line)
	}
}

// plannedLines are a document's lines, each as the last step that concerns it will leave it.
func (p *predictor) plannedLines(d *Document, planned *orm.Planned) []odoo.Record {
	lines := slices.Clone(planned.Lines)
	for i, line := range lines {
		if own := p.env.Plan.Planned(d.LineModel.Name(), line.ID()); own != nil {
			lines[i] = orm.Merged(line, own.Values)
		}
	}
	return lines
}

// plannedValues are those that earlier steps give a new record or, as far as prices rest on them, one that exists.
// It returns nil if there are none.
func (p *predictor) plannedValues(model string, id int64) change.Values {
	planned := p.env.Plan.Planned(model, id)
	switch {
	case planned == nil:
		return nil
	case id < 0:
		return orm.Merged(planned.Given)
	case !orm.HasAny(planned.Given, catalog.PriceSources):
		return nil
	}
	return orm.Merged(planned.Given, odoo.Record{"id": id})
}

// withAccounts adds catalog.PartyAccounts to the values of a new record, where an onchange needs them.
func (p *predictor) withAccounts(ctx context.Context, model *orm.Model, given change.Values) (change.Values, error) {
	accounts := odoo.Names(fieldsOf(model, catalog.PartyAccounts))
	if len(accounts) == 0 || p.env.Conn.Server().Version.HasFieldSpecs() {
		return given, nil
	}
	defaults, err := p.env.Defaults(ctx, model.Name(), accounts, p.env.Context)
	return orm.Merged(defaults, given), err
}

// plannedName is the name that a new record will go by, or "" if only Odoo can tell.
func plannedName(model string, values odoo.Record) string {
	name, company := values.Text("name"), values.Link("parent_id").Name
	if model == orm.ContactModel && company != "" && values["is_company"] != true {
		return company + ", " + name
	}
	return name
}

// renameLinks has the documents call each record by the name that the earlier steps will have given it.
func (p *predictor) renameLinks() {
	if len(p.env.Plan.Earlier) == 0 {
		return
	}
	for _, d := range slices.Concat(p.Documents, p.Made) {
		d.After.Values, d.After.Lines = p.renamed(d.Model, d.After.Values), slices.Clone(d.After.Lines)
		for i, line := range d.After.Lines {
			d.After.Lines[i] = p.renamed(d.LineModel, line)
		}
	}
}

func (p *predictor) renamed(model *orm.Model, record odoo.Record) odoo.Record {
	renamed := orm.Merged(record)
	for name := range record {
		field, link := model.Schema().Fields[name], record.Link(name)
		if field == nil || field.Type != odoo.Many2one || link.ID <= 0 {
			continue
		}
		if planned := p.env.Plan.Planned(string(field.Relation), link.ID); planned != nil {
			renamed[name] = []any{float64(link.ID), cmp.Or(planned.Values.Text("display_name"), link.Name)}
		}
	}
	return renamed
}

// withEffects has a button read what its effects rest on, if a later step may need those.
func withEffects(button *catalog.Button, plan *orm.Plan) *catalog.Button {
	if button.Effects == nil || !plan.HasLater {
		return button
	}
	extended := *button
	extended.LineReads = slices.Concat(button.LineReads, button.Effects.LineReads)
	return &extended
}

// effects works out what a button leaves in the records of other models.
func (p *predictor) effects(ctx context.Context, action catalog.Action) error {
	increases, known := p.Action.Increases, p.Action.Increases != nil
	if effects := p.Button.Effects; !known && effects != nil && effects.Predict != nil && p.env.Plan.HasLater {
		increases, known = effects.Predict(action)
	}
	if !known || !p.env.Plan.HasLater {
		return nil
	}
	affected := map[orm.Key]odoo.Record{}
	for _, increase := range increases {
		found, err := p.readIncreased(ctx, increase, increases)
		if len(found) == 0 {
			return orm.UnlessRefusal(err)
		}
		key := orm.Key{Model: increase.Model, ID: increase.ID}
		values := orm.Merged(affected[key])
		for _, field := range increase.Fields {
			held, _ := orm.Merged(found[0], values)[field].(float64)
			values[field] = held + increase.By
		}
		affected[key] = values
	}
	p.affected = affected
	return nil
}

// readIncreased reads the record of one increase, in one call with all the others of its model.
func (p *predictor) readIncreased(
	ctx context.Context, increase catalog.Increase, all []catalog.Increase,
) ([]odoo.Record, error) {
	model, err := p.env.UncheckedModel(ctx, increase.Model)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, other := range all {
		if other.Model == increase.Model {
			ids = append(ids, other.ID)
		}
	}
	if _, err := p.env.Read(ctx, model, ids, increase.Fields...); err != nil {
		return nil, err
	}
	return p.env.Cached(increase.Model, increase.ID), nil
}
