package changes

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Approval is a person's yes to a proposal.
type Approval struct {
	ID string
	// Fingerprint is that of the proposal which the page showed.
	Fingerprint string
	// Upload is the file, for a proposal that asks for one, and UploadName the name that it has on the person's device.
	Upload     []byte
	UploadName string
}

// Approve applies a waiting proposal, at most once however many try, and returns it as it then is.
// An error means that it is still waiting. The person must be signed in to the console.
func (s *Service) Approve(ctx context.Context, person *identity.Caller, approval Approval) (*Proposal, error) {
	ctx, started := context.WithoutCancel(ctx), time.Now()
	proposal, err := s.findForDecision(ctx, person, approval.ID)
	if err != nil || proposal.Status != change.Pending {
		return proposal, err
	}
	if err := s.accept(ctx, person, proposal, approval); err != nil {
		return nil, err
	}
	refusal := s.apply(ctx, person, proposal)
	if fault.Is(refusal, fault.Unauthenticated) {
		// Odoo may have lost the session since it was confirmed, which only pauses the connection.
		if _, err := s.proposer(ctx, person, proposal); err != nil {
			refusal = err
		}
	}
	// An approver who came second finds it claimed, or stale by the first one's change.
	// Either way it is no longer theirs to settle.
	if errors.Is(refusal, errTaken) || refusal != nil && !s.settle(ctx, proposal, refused(person, proposal, refusal)) {
		return s.Find(ctx, person.User.ID, proposal.ID)
	}
	s.logDecision(ctx, person, "approve", proposal, started, refusal)
	if proposal.Status == change.Pending {
		return nil, refusal
	}
	return proposal, nil
}

// Reject turns a waiting proposal down, and returns it as it then is.
func (s *Service) Reject(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	started := time.Now()
	proposal, err := s.findForDecision(ctx, person, id)
	if err != nil {
		return nil, err
	}
	rejected, err := s.store.SettleProposal(ctx, id, string(change.Pending), string(change.Rejected), "{}")
	if err != nil {
		return nil, err
	} else if rejected {
		proposal.Status = change.Rejected
		s.logDecision(ctx, person, "reject", proposal, started, nil)
	}
	return s.Find(ctx, person.User.ID, id)
}

// findForDecision returns a proposal to its owner, and only in a browser: whoever holds a token must not decide.
func (s *Service) findForDecision(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	if person.Connection.Kind != identity.Console {
		return nil, fault.New(fault.Denied, "changes.only_person_decides")
	}
	return s.Find(ctx, person.User.ID, id)
}

// accept checks an approval, and gives the proposal its file.
func (s *Service) accept(
	ctx context.Context, person *identity.Caller, proposal *Proposal, approval Approval,
) (err error) {
	switch file := proposal.Request.File; {
	case !person.Config.Enabled:
		return fault.New(fault.SwitchedOff, "changes.switched_off_approve")
	case approval.Fingerprint != proposal.Fingerprint:
		return fault.New(fault.Invalid, "changes.wrong_fingerprint")
	case file.Asked() && len(approval.Upload) == 0:
		return fault.New(fault.Invalid, "changes.file_missing")
	case file.Asked():
		file.Data, file.UploadName = approval.Upload, nameFor(approval.Upload, file.Name, approval.UploadName)
		return change.CheckFileSize(file.Data)
	case file != nil:
		file.Data, err = s.FileOf(ctx, proposal)
	}
	return err
}

// proposer is the confirmed caller of the connection that made a proposal.
func (s *Service) proposer(ctx context.Context, person *identity.Caller, proposal *Proposal) (*identity.Caller, error) {
	caller, err := s.identity.CallerByConnection(ctx, person.Config, proposal.ConnectionID, person.Address)
	if err == nil {
		caller, err = s.identity.Confirm(ctx, caller)
	}
	if fault.Is(err, fault.Paused) {
		err = fault.New(fault.Paused, "changes.proposer_paused")
	}
	return caller, err
}

// apply plans a proposal again, claims it and sends it. It returns an error if it has changed nothing in Odoo.
// The claim comes last, so that a process which dies before it leaves the proposal waiting, not unknown.
func (s *Service) apply(ctx context.Context, person *identity.Caller, proposal *Proposal) error {
	caller, err := s.proposer(ctx, person, proposal)
	if err != nil {
		return err
	}
	p, err := newPipeline(ctx, caller, proposal.Request)
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx, p.env, p.request)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.prepare(ctx); err != nil {
		return err
	}
	if p.plan.Fingerprint != proposal.Fingerprint {
		return errStale(p.plan)
	}
	if err := s.claim(ctx, proposal, change.Applying); err != nil {
		return err
	}
	defer s.keepClaim(ctx, proposal.ID)()
	return s.send(ctx, proposal, p)
}

// refused is the outcome of a proposal that did not get as far as changing anything.
func refused(person *identity.Caller, proposal *Proposal, err error) change.Outcome {
	failure := fault.From(err)
	switch failure.Kind {
	case fault.Unavailable, fault.Unanswered, fault.RateLimited, fault.Paused, fault.Internal:
		return change.Outcome{Status: change.Pending}
	case fault.Unauthenticated:
		return change.Outcome{Status: change.Expired, Problem: locale.New("outcome.connection_ended")}
	case fault.Invalid, fault.NotFound: // it passed these checks once
		reason, changed := explainStale(odoo.Open[orm.Conn](person.Odoo), proposal.Summary, err)
		return change.Outcome{Status: change.Stale, Problem: failure.Message, StaleReason: reason, Changed: changed}
	}
	return change.Outcome{Status: change.Failed, Problem: failure.Message}
}

// logDecision writes a person's decision to the audit log.
func (s *Service) logDecision(
	ctx context.Context, person *identity.Caller, decision string, proposal *Proposal, started time.Time, outcome error,
) {
	err := s.audit.Record(ctx, person.Config, audit.Entry{
		Event: audit.WriteOperation, Started: started, UserID: person.User.ID, Login: person.User.Login,
		App: person.Connection.App, Address: person.Address,
		Tool: decision, Model: proposal.Request.Model, RecordIDs: proposal.RecordIDs(),
		Detail: proposal.AuditDetail() + ", proposed by " + proposal.App,
	}, outcome)
	if err != nil {
		s.logger.ErrorContext(ctx, "cannot write the audit log", "error", err)
	}
}
