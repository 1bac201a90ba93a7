package changes

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/execute"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/store"
)

// newRow makes the proposal to store. One that needs no approval is claimed from the start.
func newRow(
	caller *identity.Caller, plan change.Plan, pipelines []*pipeline, digest string,
) (row store.NewProposal, err error) {
	now, waits := time.Now(), time.Duration(caller.Config.ProposalHours)*time.Hour
	row = store.NewProposal{
		Proposal: store.Proposal{
			ID: strings.ToLower(rand.Text()), UserID: caller.User.ID, Login: caller.User.Login,
			ConnectionID: caller.Connection.ID, App: caller.Connection.App, Title: plan.Title,
			Status: string(change.Pending), RequestDigest: digest, Created: now, Expires: now.Add(waits),
		},
		IdempotencyKey: plan.IdempotencyKey, Limit: caller.Config.PendingProposals,
	}
	if err := addSteps(&row, plan, pipelines); err != nil {
		return row, err
	}
	switch first := &row.Steps[0]; {
	case pipelines[0].asks(): // an approval would be wasted on it
		var outcome []byte
		outcome, err = exactjson.Encode(execute.Unasked(pipelines[0].env, pipelines[0].prepared))
		row.Status, first.Status, first.Outcome = string(change.NeedsInput), string(change.NeedsInput), string(outcome)
	case slices.ContainsFunc(pipelines, (*pipeline).needsApproval):
	case plan.Title != "" || pipelines[0].isBulk():
		row.Automatic, row.Lease, row.Status = true, now.Add(leaseLength), string(change.Approved)
	default:
		row.Automatic, row.Lease, row.Files = true, now.Add(leaseLength), nil
		row.Status, first.Status = string(change.Applying), string(change.Applying)
	}
	return row, err
}

// addSteps gives a new proposal its steps, their files and chunks, and its fingerprint.
func addSteps(row *store.NewProposal, plan change.Plan, pipelines []*pipeline) error {
	var steps []*Step
	var errs []error
	for i, p := range pipelines {
		request, requestErr := exactjson.Encode(p.prepared.Request)
		summary, summaryErr := p.prepared.Summary.Encode()
		row.Steps = append(row.Steps, store.Step{
			Position: i, Name: plan.Steps[i].Name, Status: string(change.Pending),
			Request: string(request), Summary: summary, Fingerprint: p.prepared.Fingerprint, Outcome: "{}",
		})
		if file := p.request.File; file != nil && file.Data != nil {
			row.Files = append(row.Files, store.StepFile{Position: i, Data: file.Data})
		}
		if p.isBulk() {
			p.work.Position = i
			row.Work = append(row.Work, *p.work)
		}
		steps = append(steps, &Step{Position: i, Summary: p.prepared.Summary, Fingerprint: p.prepared.Fingerprint})
		errs = append(errs, requestErr, summaryErr)
	}
	row.Fingerprint = fingerprintOf(steps)
	return errors.Join(errs...)
}
