package tools

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

type updateRecordArguments struct {
	modelArgument
	recordArguments
	Domain  domain.Node  `arg:"domain" aliases:"filter filters" help:"In place of ids: all that match, up to 20000"`
	Values  fieldValues  `arg:"values" aliases:"vals vals_list data fields updates"`
	Records recordValues `arg:"records" help:"Or different ones, each with its id"`
	changeArguments
}

func updateRecord(service *changes.Service) *Tool {
	return define(Tool{
		Name: "update_record", Title: "Update records", Changes: true, Destructive: true,
		withheld: needsRule(policy.CanWrite, policy.Write),
		Description: `Propose new values for records. Numbers: {"multiply":1.05} or {"add":2}. ` +
			`Tags: {"add":["VIP"],"remove":[3]}; a plain list of ids replaces all. ` +
			`Lines: [{"id":9,"discount":5}] changes one, an object without id adds one, [[2,9]] deletes one. ` +
			`A state changes through call_model_method.`,
	}, func(ctx context.Context, call *Call, args updateRecordArguments) (Result, error) {
		request, err := args.request(call.plan)
		if err != nil {
			return Result{}, err
		}
		return call.propose(ctx, service, request, args.changeArguments)
	})
}

func (a updateRecordArguments) request(plan *draftPlan) (change.Request, error) {
	request := change.Request{Kind: change.Update, Model: a.Model}
	given, err := valuesOrRecords(a.Values, a.Records)
	if err != nil {
		return request, err
	}
	if request.IDs, request.Values, err = assign(plan, a.ids(), given); err != nil {
		return request, fault.Within("values", err)
	}
	// An empty domain is what some clients send for none, so it must not mean every record.
	switch hasDomain := len(domain.Encode(a.Domain)) > 0; {
	case hasDomain && (len(request.IDs) > 0 || len(request.Values) != 1):
		return request, fault.New(fault.Invalid, "bulk.domain_and_ids")
	case hasDomain:
		request.Domain = &change.Domain{Where: a.Domain}
	case len(request.IDs) == 0 && a.Domain != nil:
		return request, fault.New(fault.Invalid, "bulk.ids_or_domain")
	}
	return request, nil
}

// assign finds which record each object of values is for.
// Objects without ids go with the named records, in their order.
func assign(plan *draftPlan, named []int64, given []change.Values) (ids []int64, values []change.Values, err error) {
	for _, object := range spreadByID(plan, given) {
		id, own := splitID(object, len(named) == 0)
		if values = append(values, own); id == nil {
			continue
		}
		number, ok := readID(plan, id)
		if !ok {
			return nil, nil, fault.New(fault.Invalid, "tools.bad_item_id", len(values))
		}
		ids = append(ids, number)
	}
	switch {
	case len(ids) == 0 && (len(values) <= 1 || len(values) == len(named)):
		return named, values, nil
	case len(ids) < len(values):
		return nil, nil, fault.New(fault.Invalid, "tools.item_id_missing")
	case len(named) > 0 && !slices.Equal(distinct(named), distinct(ids)):
		return nil, nil, fault.New(fault.Invalid, "tools.ids_mismatch")
	}
	return ids, values, nil
}

func distinct(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// spreadByID turns {"7": {…}, "8": {…}} into a list of objects with ids, and leaves any other alone.
func spreadByID(plan *draftPlan, given []change.Values) (spread []change.Values) {
	for _, object := range given {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			values, isObject := object[key].(change.Values)
			if _, isID := readID(plan, key); !isID || !isObject {
				return given
			}
			spread = append(spread, change.Values{"id": key, "values": values})
		}
	}
	return spread
}

// splitID takes the id out of {"id": 7, …} or {"id": 7, "values": {…}}. Some models have a field
// record_id, so that stands for the id only where nothing else names the record.
func splitID(object change.Values, unnamed bool) (id any, values change.Values) {
	key := "id"
	if _, has := object[key]; !has && unnamed {
		key = "record_id"
	}
	id, values = object[key], maps.Clone(object)
	delete(values, key)
	for _, wrapper := range []string{"values", "vals"} {
		if inner, wrapped := values[wrapper].(change.Values); wrapped && id != nil && len(values) == 1 {
			return id, inner
		}
	}
	return id, values
}

func readID(plan *draftPlan, value any) (int64, bool) {
	text, err := exactjson.Encode(value)
	if err != nil {
		return 0, false
	}
	id, err := plan.readID(text)
	return id, err == nil && id != 0
}
