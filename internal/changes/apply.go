package changes

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// leaseLength is how soon the claim of a process that died reads as unknown.
const leaseLength = 6 * time.Second

// Approval is a person's yes to a proposal.
type Approval struct {
	ID string
	// Fingerprint is that of the proposal which the page showed.
	Fingerprint string
	// Upload is the file, for a proposal that asks for one.
	Upload []byte
}

// Approve applies a waiting proposal, at most once however many try, and returns it as it then is.
// An error means that it is still waiting. The person must be signed in to the console.
func (s *Service) Approve(ctx context.Context, person *identity.Caller, approval Approval) (*Proposal, error) {
	ctx, started := context.WithoutCancel(ctx), time.Now()
	proposal, err := s.own(ctx, person, approval.ID)
	if err != nil || proposal.Status != Pending {
		return proposal, err
	}
	if err := s.prepare(ctx, person, proposal, approval); err != nil {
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
	if errors.Is(refusal, errTaken) || refusal != nil && !s.settle(ctx, proposal, refused(refusal)) {
		return s.Find(ctx, person.User.ID, proposal.ID)
	}
	s.record(ctx, person, "approve", proposal, started, refusal)
	if proposal.Status == Pending {
		return nil, refusal
	}
	return proposal, nil
}

// own returns a proposal to its owner, and only in a browser: whoever holds a token must not decide.
func (s *Service) own(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	if person.Connection.Kind != identity.Console {
		return nil, fault.New(fault.Denied, "changes.only_person_decides")
	}
	return s.Find(ctx, person.User.ID, id)
}

// prepare checks an approval, and gives the proposal its file.
func (s *Service) prepare(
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
		file.Data = approval.Upload
		return checkFile(file.Data)
	case file != nil:
		file.Data, err = s.FileOf(ctx, proposal)
	}
	return err
}

// proposer is the confirmed caller of the connection that made a proposal.
func (s *Service) proposer(ctx context.Context, person *identity.Caller, proposal *Proposal) (*identity.Caller, error) {
	caller, err := s.parts.Identity.CallerByConnection(ctx, person.Config, proposal.ConnectionID, person.Address)
	if err == nil {
		caller, err = s.parts.Identity.Confirm(ctx, caller)
	}
	if fault.Is(err, fault.Paused) {
		err = fault.New(fault.Paused, "changes.proposer_paused")
	}
	return caller, err
}

// apply checks a proposal again, claims it and sends it. It returns an error if it has changed nothing in Odoo.
// The claim comes last, so that a process which dies before it leaves the proposal waiting, not unknown.
func (s *Service) apply(ctx context.Context, person *identity.Caller, proposal *Proposal) error {
	caller, err := s.proposer(ctx, person, proposal)
	if err != nil {
		return err
	}
	p, err := openPlan(ctx, caller, proposal.Request)
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx, p)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.check(ctx); err != nil {
		return err
	}
	seal, err := p.fingerprint()
	if err != nil {
		return err
	}
	if seal != proposal.Fingerprint {
		return fault.New(fault.Invalid, "changes.stale")
	}
	if err := s.claim(ctx, proposal, Applying); err != nil {
		return err
	}
	defer s.keepClaim(ctx, proposal.ID)()
	return s.send(ctx, proposal, p)
}

// refused is the outcome of a proposal that did not get as far as changing anything.
func refused(err error) Outcome {
	failure := fault.From(err)
	switch failure.Kind {
	case fault.Unavailable, fault.Unanswered, fault.RateLimited, fault.Paused, fault.Internal:
		return Outcome{Status: Pending}
	case fault.Unauthenticated:
		return Outcome{Status: Expired, Problem: "The app's connection has ended."}
	case fault.Invalid, fault.NotFound: // it passed these checks once
		return Outcome{Status: Stale, Problem: failure.Error()}
	}
	return Outcome{Status: Failed, Problem: failure.Error()}
}

// lostAnswer says why an outcome is unknown, without the advice to try again that suits a read.
func lostAnswer(err error) string {
	if fault.Is(err, fault.Unavailable) {
		return "A proxy answered in Odoo's place, perhaps after passing the change on."
	}
	return fault.From(err).Error()
}

// send makes the change and settles the proposal, unless it returns an error,
// which means that Odoo has surely not made it.
func (s *Service) send(ctx context.Context, proposal *Proposal, p *plan) error {
	outcome, err := p.send(ctx)
	switch {
	case odoo.MayHaveActed(err):
		s.parts.Logger.WarnContext(ctx, "the outcome of a change is unknown", "proposal", proposal.ID,
			"error", fault.From(err).Cause)
		s.settle(ctx, proposal, Outcome{Status: Unknown, Problem: lostAnswer(err)})
		return nil
	case err != nil:
		return p.withoutHidden(ctx, err)
	}
	// That it is done is stored before anything else can go wrong.
	outcome.Reviewing = p.review != nil
	if s.settle(ctx, proposal, outcome); !outcome.Reviewing {
		return nil
	}
	p.forget()
	if err := p.review(ctx, &outcome); err != nil {
		s.parts.Logger.WarnContext(ctx, "cannot read back a change", "proposal", proposal.ID,
			"kind", fault.From(err).Kind)
		if !p.final {
			outcome.NoUndo = "Odoo did not show you the records afterwards, so what the change did to them is " +
				"not known."
		}
	}
	outcome.Reviewing = false
	s.settle(ctx, proposal, outcome)
	return nil
}

// errTaken means that a proposal has been claimed or decided since it was read.
var errTaken = errors.New("changes: the proposal has moved on")

func (s *Service) claim(ctx context.Context, proposal *Proposal, to Status) error {
	claimed, err := s.parts.Store.ClaimProposal(ctx, proposal.ID, string(proposal.Status), string(to),
		time.Now().Add(leaseLength))
	if err != nil {
		return err
	} else if !claimed {
		return errTaken
	}
	proposal.Status = to
	return nil
}

// keepClaim renews a claim's lease until it is told to stop.
func (s *Service) keepClaim(ctx context.Context, id string) (stop func()) {
	ticker, stopped := time.NewTicker(leaseLength/4), make(chan struct{})
	var renewals parallel.Group
	renewals.Go(func() error {
		defer ticker.Stop()
		for {
			select {
			case <-stopped:
				return nil
			case now := <-ticker.C:
				if err := s.parts.Store.RenewProposalLease(ctx, id, now.Add(leaseLength)); err != nil {
					s.parts.Logger.ErrorContext(ctx, "cannot renew the claim on a proposal", "proposal", id,
						"error", err)
				}
			}
		}
	})
	return func() {
		close(stopped)
		if err := renewals.Wait(); err != nil {
			s.parts.Logger.ErrorContext(ctx, "the claim on a proposal was not kept", "proposal", id, "error", err)
		}
	}
}

// settle stores an outcome, and returns false if the proposal has moved on since it was read.
// If the store fails, a claim lapses and reads as unknown, while the caller still learns the truth.
func (s *Service) settle(ctx context.Context, proposal *Proposal, outcome Outcome) bool {
	settled := false
	text, err := exactjson.Encode(outcome)
	if err == nil {
		settled, err = s.parts.Store.SettleProposal(ctx, proposal.ID, string(proposal.Status), string(outcome.Status),
			string(text))
	}
	if err != nil {
		s.parts.Logger.ErrorContext(ctx, "cannot store the outcome of a change", "proposal", proposal.ID,
			"status", outcome.Status, "error", err)
	}
	proposal.Status, proposal.Outcome = outcome.Status, outcome
	return settled || err != nil
}

// Reject turns a waiting proposal down, and returns it as it then is.
func (s *Service) Reject(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	started := time.Now()
	proposal, err := s.own(ctx, person, id)
	if err != nil {
		return nil, err
	}
	rejected, err := s.parts.Store.SettleProposal(ctx, id, string(Pending), string(Rejected), "{}")
	if err != nil {
		return nil, err
	} else if rejected {
		proposal.Status = Rejected
		s.record(ctx, person, "reject", proposal, started, nil)
	}
	return s.Find(ctx, person.User.ID, id)
}

// record writes a person's decision to the audit log.
func (s *Service) record(
	ctx context.Context, person *identity.Caller, decision string, proposal *Proposal, started time.Time, outcome error,
) {
	err := s.parts.Audit.Record(ctx, person.Config, audit.Entry{
		Event: audit.WriteOperation, Started: started, UserID: person.User.ID, Login: person.User.Login,
		App: proposal.App, Address: person.Address,
		Tool: decision, Model: proposal.Request.Model, RecordIDs: proposal.RecordIDs(), Detail: proposal.Remark(),
	}, outcome)
	if err != nil {
		s.parts.Logger.ErrorContext(ctx, "cannot write the audit log", "error", err)
	}
}
