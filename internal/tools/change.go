package tools

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

// ChangeTools gives the tools that propose changes, and those that go with them.
func ChangeTools(service *changes.Service) Set {
	all := []*Tool{
		createRecord(service), updateRecord(service), deleteRecord(service), callModelMethod(service),
		postMessage(service), importRecords(service), proposePlan(service),
		getProposal(service), listActions,
	}
	return func(*settings.Config) []*Tool { return all }
}

// changeArguments are the last arguments of every tool that proposes a change.
type changeArguments struct {
	Company        string `arg:"company" aliases:"company_id"`
	Lang           string `arg:"lang" aliases:"language"`
	IdempotencyKey string `arg:"idempotency_key"`
}

// recordArguments name one record or several.
type recordArguments struct {
	RecordID  int64   `arg:"record_id" aliases:"id"`
	RecordIDs []int64 `arg:"record_ids" aliases:"ids"`
}

func (a recordArguments) ids() []int64 {
	if a.RecordID == 0 {
		return a.RecordIDs
	}
	return append([]int64{a.RecordID}, a.RecordIDs...)
}

// needsRule withholds a tool from those who may do an operation on no model.
func needsRule(capability policy.Capability, op policy.Operation) func(*identity.Caller) error {
	return func(caller *identity.Caller) error {
		if err := checkCapability(caller, capability); err != nil {
			return fault.From(err).Because(needError{Operation: op})
		}
		allows := func(model string) bool { return caller.Grant.Allows(model, op) }
		if !slices.ContainsFunc(caller.Grant.Models(), allows) {
			return fault.New(fault.Denied, "tools.no_model_allows", fault.Safe(op)).Because(needError{Operation: op})
		}
		return nil
	}
}

func checkCapability(caller *identity.Caller, capability policy.Capability) error {
	if caller.Grant.Has(capability) {
		return nil
	}
	return fault.New(fault.Denied, "tools.lacks_capability", fault.Safe(capability)).
		Because(needError{Capability: capability})
}

// propose hands a request to the service, and answers with the change. In a plan it only adds the step.
func (c *Call) propose(
	ctx context.Context, service *changes.Service, request change.Request, args changeArguments,
) (Result, error) {
	request.View = records.CompanyLang{Company: args.Company, Lang: args.Lang}
	if request.IdempotencyKey = args.IdempotencyKey; c.plan != nil {
		return Result{}, c.plan.append(request)
	}
	c.Model, c.RecordIDs = request.Model, request.IDs
	proposal, err := service.Propose(ctx, c.Caller, request)
	if err != nil {
		return Result{}, err
	}
	return c.answerWith(service, proposal)
}

func (c *Call) answerWith(service *changes.Service, proposal *changes.Proposal) (Result, error) {
	c.Model, c.RecordIDs, c.Detail = proposal.Audit()
	answer := changeOf(service, proposal)
	result, err := c.cardResult(proposal, answer)
	result.ApproveURL = answer.ApproveURL
	return result, err
}
