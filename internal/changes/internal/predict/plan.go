package predict

import (
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// AddToPlan lets the later steps of a plan see a change as if it had been made.
func (p *Prediction) AddToPlan(plan *orm.Plan, c *resolve.Change) {
	step, model := len(plan.Earlier), c.Request.Model
	records := orm.StepRecords{ActedOn: change.Recordset{Model: model, IDs: c.Request.IDs}}
	add := func(model string, values odoo.Record) *orm.Planned {
		id := change.PlannedID(step, len(records.Made.IDs))
		records.Made = change.Recordset{Model: model, IDs: append(records.Made.IDs, id)}
		return plan.Set(model, id, values)
	}
	switch c.Request.Kind {
	case change.Create:
		for _, e := range c.Edits {
			values := orm.Merged(p.Computed, e.AsRead(nil))
			values["display_name"] = plannedName(model, values)
			add(model, values).Given = scalarValues(e)
		}
	case change.Update:
		for _, e := range c.Edits {
			for _, before := range e.Before {
				planned := plan.Set(model, before.ID(), orm.Merged(p.Computed, e.AsRead(before)))
				planned.Given = orm.Merged(planned.Given, scalarValues(e))
			}
		}
	case change.Attach:
		add(orm.AttachmentModel, odoo.Record{
			"display_name": c.Request.File.Name, "res_model": model, "res_id": float64(c.Request.IDs[0]),
		})
	case change.Action, change.Custom:
		plan.Unsettled = plan.Unsettled || !p.Button.Contained && p.Button.Makes == ""
		for _, id := range c.Request.IDs {
			planned := plan.Set(model, id, nil)
			planned.Unsettled = planned.Unsettled || !p.Button.Contained
		}
		for _, d := range p.Made {
			made := add(d.Model.Name(), nil)
			d.leave(plan, made.Values.ID())
		}
		if p.Made == nil && p.Button.Makes != "" {
			add(p.Button.Makes, nil).Unsettled = true
		}
	}
	for i, d := range p.Documents {
		if d.ID == 0 {
			d.leave(plan, records.Made.IDs[i])
		} else if d.Repriced || d.Redated || d.Unknown || d.set != nil {
			d.leave(plan, d.ID)
		}
	}
	plan.Earlier = append(plan.Earlier, records)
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
	planned.Lines, planned.Unsettled = d.After.Lines, planned.Unsettled || d.Unknown
}

// plannedName is the name that a new record will go by, or "" if only Odoo can tell.
func plannedName(model string, values odoo.Record) string {
	name := values.Text("name")
	if company := values.Link("parent_id").Name; model == orm.ContactModel && company != "" && values["is_company"] != true {
		return company + ", " + name
	}
	return name
}
