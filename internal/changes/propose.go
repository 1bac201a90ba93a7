package changes

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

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
func (s *Service) Propose(ctx context.Context, caller *identity.Caller, request Request) (*Proposal, error) {
	asked, err := admit(&request)
	if err != nil {
		return nil, err
	}
	// This comes before the checks, which a change that has been made may no longer pass.
	if earlier, err := s.earlier(ctx, caller, request.IdempotencyKey, asked); earlier != nil || err != nil {
		return earlier, err
	}
	p, err := openPlan(ctx, caller, request)
	if err != nil {
		return nil, err
	}
	if caller.Config.ModeInForce() != settings.ConfirmAll {
		unlock, err := s.lock(ctx, p)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if refusal := p.check(ctx); refusal != nil {
		// The first of two concurrent tries may have been made meanwhile, and have deleted the record.
		if earlier, err := s.earlier(ctx, caller, request.IdempotencyKey, asked); earlier != nil || err != nil {
			return earlier, err
		}
		return nil, refusal
	}
	row, err := p.row(asked)
	if err != nil {
		return nil, err
	}
	added, err := s.parts.Store.AddProposal(ctx, row)
	if err != nil {
		return nil, err
	} else if !added {
		return s.twin(ctx, caller, row)
	}
	proposal, err := decode(row.Proposal)
	if err != nil || !proposal.Automatic {
		return proposal, err
	}
	ctx = context.WithoutCancel(ctx)
	defer s.keepClaim(ctx, proposal.ID)()
	if refusal := s.send(ctx, proposal, p); refusal != nil {
		s.settle(ctx, proposal, Outcome{Status: Failed, Problem: fault.From(refusal).Error()})
		return nil, refusal
	}
	return proposal, nil
}

// Check runs the checks of Propose, and stores nothing.
func Check(ctx context.Context, caller *identity.Caller, request Request) error {
	if _, err := admit(&request); err != nil {
		return err
	}
	p, err := openPlan(ctx, caller, request)
	if err != nil {
		return err
	}
	return p.check(ctx)
}

// admit holds a request to the limits, and returns its digest.
func admit(request *Request) (string, error) {
	if request.File != nil {
		file := *request.File
		if file.Sum, request.File = "", &file; file.Data != nil {
			if err := checkFile(file.Data); err != nil {
				return "", err
			}
			file.Sum = sum(file.Data)
		}
	}
	if len(request.IdempotencyKey) > maxKeyLength {
		return "", fault.New(fault.Invalid, "changes.key_too_long", maxKeyLength)
	}
	text, err := exactjson.Encode(request)
	if err != nil || len(text) > maxRequestBytes {
		return "", fault.New(fault.Invalid, "changes.request_too_large", maxRequestBytes>>20)
	}
	return sum(text), nil
}

// earlier finds the proposal that a request repeats: by its key or, lest a retry make a change twice,
// by its unknown outcome.
func (s *Service) earlier(ctx context.Context, caller *identity.Caller, key, asked string) (*Proposal, error) {
	find, by := s.parts.Store.ProposalByKey, key
	if key == "" {
		find, by = s.parts.Store.UnknownProposal, asked
	}
	row, err := find(ctx, caller.Connection.ID, by)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case row.RequestDigest != asked:
		return nil, fault.New(fault.Invalid, "changes.key_reused", row.ID)
	}
	return s.Await(ctx, caller, row.ID, 0)
}

// twin finds the proposal that kept a new one from being stored.
func (s *Service) twin(ctx context.Context, caller *identity.Caller, row store.NewProposal) (*Proposal, error) {
	if earlier, err := s.earlier(ctx, caller, row.IdempotencyKey, row.RequestDigest); earlier != nil || err != nil {
		return earlier, err
	}
	open, err := s.parts.Store.OpenProposal(ctx, caller.Connection.ID, row.Fingerprint)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fault.New(fault.Denied, "changes.too_many_waiting", row.Limit, s.parts.ApprovalsURL)
	} else if err != nil {
		return nil, err
	}
	return s.Await(ctx, caller, open.ID, 0)
}

func (p *plan) waits() bool {
	mode := p.caller.Config.ModeInForce()
	return p.request.File.Asked() || mode != settings.Automatic && (mode != settings.ConfirmRisky || p.risky)
}

// fingerprint is the digest of the checked request together with what Odoo holds.
func (p *plan) fingerprint() (string, error) {
	text, err := exactjson.Encode([]any{p.request, p.seen})
	return sum(text), err
}

func (p *plan) row(asked string) (store.NewProposal, error) {
	request, requestErr := exactjson.Encode(p.request)
	summary, summaryErr := p.summary.encode()
	seal, err := p.fingerprint()
	now, caller := time.Now(), p.caller
	row := store.NewProposal{
		Proposal: store.Proposal{
			ID: strings.ToLower(rand.Text()), UserID: caller.User.ID, Login: caller.User.Login,
			ConnectionID: caller.Connection.ID, App: caller.Connection.App,
			Status: string(Pending), Request: string(request), Summary: summary, Outcome: "{}", RequestDigest: asked,
			Fingerprint: seal,
			Created:     now, Expires: now.Add(time.Duration(caller.Config.ProposalHours) * time.Hour),
		},
		IdempotencyKey: p.request.IdempotencyKey, Limit: caller.Config.PendingProposals,
	}
	if p.request.File != nil {
		row.File = p.request.File.Data
	}
	if !p.waits() {
		row.Status, row.Automatic, row.Lease = string(Applying), true, now.Add(leaseLength)
	}
	return row, errors.Join(requestErr, summaryErr, err)
}
