package tools

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
)

// GetProposal is the name of the tool that tells what came of a change.
const GetProposal = "get_proposal"

const recentProposals = 20

type getProposalArguments struct {
	ProposalID  string `arg:"proposal_id" aliases:"id" help:"Without it: the recent ones"`
	WaitSeconds int    `arg:"wait_seconds" aliases:"wait" help:"Up to 60"`
}

func getProposal(service *changes.Service) *Tool {
	return define(Tool{
		Name: GetProposal, Title: "Check a proposal",
		withheld: needsToPropose(policy.CanWrite, policy.CanDelete, policy.CanAct),
		Description: "Get a proposal's status and result, or wait for the decision. " +
			"To undo one, give the person its undo_url.",
	}, func(ctx context.Context, call *Call, args getProposalArguments) (Result, error) {
		if args.ProposalID == "" {
			return recentChanges(ctx, call, service)
		}
		id := path.Base(strings.TrimSpace(args.ProposalID)) // it may be the whole approve_url
		proposal, err := service.Await(ctx, call.Caller, id, time.Duration(args.WaitSeconds)*time.Second)
		if err != nil {
			return Result{}, err
		}
		call.Model, call.RecordIDs, call.Detail = proposal.Audit()
		// After an elicitation, this is the result of the tool that proposed, and fills its card.
		return call.cardResult(proposal, changeOf(service, proposal))
	})
}

func recentChanges(ctx context.Context, call *Call, service *changes.Service) (Result, error) {
	proposals, err := service.Recent(ctx, call.Caller, recentProposals)
	if err != nil {
		return Result{}, err
	}
	list := make([]changeResult, len(proposals))
	for i, proposal := range proposals {
		whole, step := changeOf(service, proposal), proposal.Steps[0]
		list[i] = changeResult{
			Status: whole.Status, ProposalID: whole.ProposalID, ApproveURL: whole.ApproveURL, UndoURL: whole.UndoURL,
			What: "plan " + proposal.Title,
		}
		if !proposal.IsPlan() {
			list[i].What = strings.TrimSpace(string(step.Request.Kind) + " " + step.Request.Method)
			list[i].Model, list[i].IDs = step.Request.Model, step.RecordIDs()
		}
	}
	return resultOf(map[string][]changeResult{"proposals": list})
}

// needsToPropose withholds a tool that only reads, but is of no use without a way to propose changes.
func needsToPropose(anyOf ...policy.Capability) func(*identity.Caller) error {
	return func(caller *identity.Caller) error {
		var lack error
		if !slices.ContainsFunc(anyOf, caller.Grant.Has) {
			lack = checkCapability(caller, anyOf[0])
		}
		if caller.Connection.ReadOnly {
			return fault.New(fault.Denied, "tools.read_only_no_proposals").Because(lack)
		}
		return lack
	}
}
