package changes

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

const (
	maxRequestBytes = 4 << 20
	maxKeyLength    = 200
)

// Propose checks a change and stores it. If the write mode lets it through, it also applies it.
// A change that is refused, by a check or by Odoo, is an error. The caller must have been confirmed.
func (s *Service) Propose(ctx context.Context, caller *identity.Caller, request change.Request) (*Proposal, error) {
	digest, err := admit(&request)
	if err != nil {
		return nil, err
	}
	// This comes before the checks, which a change that has been made may no longer pass.
	if earlier, err := s.earlier(ctx, caller, request.IdempotencyKey, digest); earlier != nil || err != nil {
		return earlier, err
	}
	p, err := newPipeline(ctx, caller, request)
	if err != nil {
		return nil, err
	}
	if caller.Config.ModeInForce() != settings.ConfirmAll {
		unlock, err := s.lock(ctx, p.env, p.request)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if refusal := p.prepare(ctx); refusal != nil {
		// The first of two concurrent tries may have been made meanwhile, and have deleted the record.
		if earlier, err := s.earlier(ctx, caller, request.IdempotencyKey, digest); earlier != nil || err != nil {
			return earlier, err
		}
		return nil, refusal
	}
	row, err := newRow(caller, p.plan, digest)
	if err != nil {
		return nil, err
	}
	added, err := s.store.AddProposal(ctx, row)
	if err != nil {
		return nil, err
	} else if !added {
		return s.duplicate(ctx, caller, row)
	}
	proposal, err := decode(row.Proposal)
	if err != nil || !proposal.Automatic {
		return proposal, err
	}
	ctx = context.WithoutCancel(ctx)
	defer s.keepClaim(ctx, proposal.ID)()
	if refusal := s.send(ctx, proposal, p); refusal != nil {
		s.settle(ctx, proposal, change.Outcome{Status: change.Failed, Problem: fault.From(refusal).Message})
		return nil, refusal
	}
	return proposal, nil
}

// Plan returns what Propose would store and send, and does neither.
func Plan(ctx context.Context, caller *identity.Caller, request change.Request) (*change.Plan, error) {
	if _, err := admit(&request); err != nil {
		return nil, err
	}
	p, err := newPipeline(ctx, caller, request)
	if err != nil {
		return nil, err
	}
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	return p.plan, nil
}

// admit holds a request to the limits, sets the sum and the name of its file, and returns its digest.
func admit(request *change.Request) (string, error) {
	if request.File != nil {
		file := *request.File
		if file.Sum, request.File = "", &file; file.Data != nil {
			if err := change.CheckFileSize(file.Data); err != nil {
				return "", err
			}
			file.Sum = change.Digest(file.Data)
		}
	}
	if len(request.IdempotencyKey) > maxKeyLength {
		return "", fault.New(fault.Invalid, "changes.key_too_long", maxKeyLength)
	}
	text, err := exactjson.Encode(request)
	if err != nil || len(text) > maxRequestBytes {
		return "", fault.New(fault.Invalid, "changes.request_too_large", maxRequestBytes>>20)
	}
	if file := request.File; request.Kind == change.Attach && file != nil {
		file.Name = nameFor(file.Data, file.Name, "")
	}
	return change.Digest(text), nil
}

// earlier finds the proposal that a request repeats: by its key or, so that a retry cannot make a change twice,
// by its unknown outcome.
func (s *Service) earlier(ctx context.Context, caller *identity.Caller, key, digest string) (*Proposal, error) {
	find, by := s.store.ProposalByKey, key
	if key == "" {
		find, by = s.store.UnknownProposal, digest
	}
	row, err := find(ctx, caller.Connection.ID, by)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case row.RequestDigest != digest:
		return nil, fault.New(fault.Invalid, "changes.key_reused", row.ID)
	}
	return s.Await(ctx, caller, row.ID, 0)
}

// duplicate finds the proposal that kept a new one from being stored. If there is none, too many are waiting.
func (s *Service) duplicate(ctx context.Context, caller *identity.Caller, row store.NewProposal) (*Proposal, error) {
	if earlier, err := s.earlier(ctx, caller, row.IdempotencyKey, row.RequestDigest); earlier != nil || err != nil {
		return earlier, err
	}
	open, err := s.store.OpenProposal(ctx, caller.Connection.ID, row.Fingerprint)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fault.New(fault.Denied, "changes.too_many_waiting", row.Limit, s.approvalsURL)
	} else if err != nil {
		return nil, err
	}
	return s.Await(ctx, caller, open.ID, 0)
}

func needsApproval(mode string, plan *change.Plan) bool {
	return plan.Request.File.Asked() || mode != settings.Automatic && (mode != settings.ConfirmRisky || plan.Risky)
}

// newRow makes the proposal to store. One that needs no approval is claimed from the start.
func newRow(caller *identity.Caller, plan *change.Plan, digest string) (store.NewProposal, error) {
	request, requestErr := exactjson.Encode(plan.Request)
	summary, summaryErr := plan.Summary.Encode()
	now := time.Now()
	row := store.NewProposal{
		Proposal: store.Proposal{
			ID: strings.ToLower(rand.Text()), UserID: caller.User.ID, Login: caller.User.Login,
			ConnectionID: caller.Connection.ID, App: caller.Connection.App, Status: string(change.Pending),
			Request: string(request), RequestDigest: digest, Summary: summary, Fingerprint: plan.Fingerprint,
			Outcome: "{}", Created: now, Expires: now.Add(time.Duration(caller.Config.ProposalHours) * time.Hour),
		},
		IdempotencyKey: plan.Request.IdempotencyKey, Limit: caller.Config.PendingProposals,
	}
	if plan.Request.File != nil {
		row.File = plan.Request.File.Data
	}
	if !needsApproval(caller.Config.ModeInForce(), plan) {
		row.Status, row.Automatic, row.Lease = string(change.Applying), true, now.Add(leaseLength)
	}
	return row, errors.Join(requestErr, summaryErr)
}
