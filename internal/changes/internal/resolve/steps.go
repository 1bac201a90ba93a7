package resolve

import (
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// In a plan, "$name" stands for the records of an earlier step. This file puts those in its place.

// plannedID is a change.PlannedID that is known to be that of a planned record.
type plannedID int64

// stepRecords returns the records that a value stands for: itself, unless it refers to a step.
func (d *Draft) stepRecords(model string, given any) ([]any, error) {
	reference := given
	if object, _ := given.(change.Values); records.IsRefObject(object) {
		reference = object["id"]
	} else if list, _ := given.([]any); len(list) == 1 {
		reference = list[0]
	}
	ids, refers, err := d.referredTo(model, reference)
	if !refers {
		return []any{given}, nil
	}
	found := make([]any, len(ids))
	for i, id := range ids {
		if found[i] = id; id < 0 {
			found[i] = plannedID(id)
		}
	}
	return found, err
}

// referredTo is Plan.Records for a value. Only a stored request refers to a step by a number.
func (d *Draft) referredTo(model string, given any) (ids []int64, refers bool, err error) {
	if _, isText := given.(string); !isText && !d.env.Plan.Stored {
		return nil, false, nil
	}
	return d.env.Plan.Records(model, given)
}

// stepRecord is stepRecords for a place that takes one record.
func (d *Draft) stepRecord(model string, given any) (any, error) {
	found, err := d.stepRecords(model, given)
	if err != nil {
		return nil, err
	} else if len(found) != 1 {
		return nil, fault.New(fault.Invalid, "changes.step_has_several_records", len(found))
	}
	return found[0], nil
}

// expandSteps gives each record of a step a command of its own, unless the command takes several.
func (d *Draft) expandSteps(model *orm.Model, commands []givenCommand) (expanded []givenCommand, err error) {
	for _, command := range commands {
		var all []any
		for _, given := range command.records {
			found, err := d.stepRecords(model.Name(), given)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		if command.records = all; command.kind == odoo.CommandSet || command.kind == odoo.CommandCreate {
			expanded = append(expanded, command)
			continue
		}
		for _, record := range all {
			command.records = []any{record}
			expanded = append(expanded, command)
		}
	}
	return expanded, nil
}

// expandOwner reads the res_id among some values, if that refers to a step. ok is false if it does not.
func (d *Draft) expandOwner(e *Edit, given change.Values) (id int64, ok bool, err error) {
	field, _ := policy.OwnerField(e.Model.Name())
	model, _ := given[field].(string)
	if _, refers, _ := d.referredTo(model, given["res_id"]); !refers || model == "" {
		return 0, false, nil
	}
	found, err := d.stepRecord(model, given["res_id"])
	if planned, isPlanned := found.(plannedID); isPlanned {
		d.env.Involve(model, int64(planned))
		return int64(planned), true, nil
	}
	id, _ = found.(int64)
	return id, true, err
}

// expandIDs replaces the references among a request's ids.
func expandIDs(plan *orm.Plan, request change.Request) (_ change.Request, err error) {
	if request.Kind == change.Update && len(request.Values) > 1 && len(request.Values) == len(request.IDs) {
		return expandPairs(plan, request)
	}
	if request.IDs, err = plan.Expand(request.Model, request.IDs...); err != nil || request.Post == nil {
		return request, fault.Within("record_ids", err)
	}
	post := *request.Post
	request.Post = &post
	if post.PartnerIDs, err = plan.Expand(orm.ContactModel, post.PartnerIDs...); err != nil {
		return request, fault.Within("partner_ids", err)
	}
	post.AttachmentIDs, err = plan.Expand(orm.AttachmentModel, post.AttachmentIDs...)
	return request, fault.Within("attachment_ids", err)
}

// expandPairs is expandIDs for an update that has values for each id. All records of a step get the same.
func expandPairs(plan *orm.Plan, given change.Request) (change.Request, error) {
	request := given
	request.IDs, request.Values = nil, nil
	for i, id := range given.IDs {
		ids, err := plan.Expand(given.Model, id)
		if err != nil {
			return given, fault.Within("values", err)
		}
		request.IDs = append(request.IDs, ids...)
		request.Values = append(request.Values, slices.Repeat(given.Values[i:i+1], len(ids))...)
	}
	return request, nil
}
