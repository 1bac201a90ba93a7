package changes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
)

// approvalWait is how long Approve and Undo wait for what runs in the background, which goes on after that.
const approvalWait = 4 * time.Second

// Approval is a person's yes to a proposal.
type Approval struct {
	ID string
	// Fingerprint is that of the proposal which the page showed.
	Fingerprint string
	// Uploads has a file for each of the steps that ask for one, in their order.
	Uploads []Upload
}

// Upload is a file, with the name that it has on the person's device.
type Upload struct {
	Name string
	Data []byte
}

// Approve applies a waiting proposal, at most once however many try, and returns it as it then is.
// An error means that it is still waiting. The person must be signed in to the console.
func (s *Service) Approve(ctx context.Context, person *identity.Caller, approval Approval) (*Proposal, error) {
	ctx, started := context.WithoutCancel(ctx), time.Now()
	proposal, err := s.findForDecision(ctx, person, approval.ID)
	if err != nil || proposal.Status != change.Pending {
		return proposal, err
	}
	uploads, err := accept(person, proposal, approval)
	if err != nil {
		return nil, err
	}
	r := &run{Service: s, proposal: proposal, config: person.Config, address: person.Address}
	var refusal error
	if proposal.RunsInBackground() {
		refusal = r.review(ctx, uploads)
	} else {
		refusal = r.next(ctx)
	}
	// An approver who came second finds it claimed, or stale by the first one's change.
	// Either way it is no longer theirs to settle.
	if errors.Is(refusal, errTaken) {
		return s.Find(ctx, person.User.ID, proposal.ID)
	}
	s.logDecision(ctx, person, "approve", proposal, started, refusal)
	switch {
	case proposal.Status == change.Approved:
		return s.runAndWait(ctx, proposal, person.Address, approvalWait)
	case proposal.Status == change.Pending && !isChanged(refusal):
		return nil, refusal
	}
	return proposal, nil
}

// Reject turns a waiting proposal down, and returns it as it then is.
func (s *Service) Reject(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	started := time.Now()
	proposal, err := s.findForDecision(ctx, person, id)
	if err != nil || proposal.Status != change.Pending {
		return proposal, err
	}
	if err = s.move(ctx, proposal, change.Rejected, store.Move{}); err == nil {
		s.logDecision(ctx, person, "reject", proposal, started, nil)
	} else if !errors.Is(err, errTaken) {
		return nil, err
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

// accept checks an approval, and gives the steps the files that came with it.
func accept(person *identity.Caller, proposal *Proposal, approval Approval) (files []store.StepFile, err error) {
	switch {
	case !person.Config.Enabled:
		return nil, fault.New(fault.SwitchedOff, "changes.switched_off_approve")
	case approval.Fingerprint != proposal.Fingerprint:
		return nil, fault.New(fault.Invalid, "changes.wrong_fingerprint")
	}
	if missing := proposal.Missing(); !missing.IsZero() {
		return nil, fault.New(fault.Invalid, "bulk.incomplete", missing)
	}
	asking := slices.DeleteFunc(slices.Clone(proposal.Rest()), func(s *Step) bool { return !s.Request.File.Asked() })
	var size int
	for i, step := range asking {
		if len(approval.Uploads) != len(asking) || len(approval.Uploads[i].Data) == 0 {
			return nil, fault.New(fault.Invalid, "changes.file_missing")
		}
		file, upload := step.Request.File, approval.Uploads[i]
		if size += len(upload.Data); size > change.MaxFileBytes {
			return nil, change.ErrFileSize()
		}
		file.Data, file.UploadName = upload.Data, nameFor(upload.Data, file.Name, upload.Name)
		files = append(files, store.StepFile{Position: step.Position, Name: file.UploadName, Data: file.Data})
	}
	return files, nil
}

// logDecision writes a person's decision to the audit log.
func (s *Service) logDecision(
	ctx context.Context, person *identity.Caller, decision string, proposal *Proposal, started time.Time, outcome error,
) {
	entry := audit.Entry{Started: started, Tool: decision}
	entry.Model, entry.RecordIDs, entry.Detail = proposal.Audit()
	entry.Detail += ", proposed by " + proposal.App
	s.log(ctx, person, entry, outcome)
}

// logStep writes to the audit log what came of one step of a plan.
func (s *Service) logStep(
	ctx context.Context, caller *identity.Caller, tool string, proposal *Proposal, step *Step, started time.Time,
	outcome error,
) {
	s.log(ctx, caller, audit.Entry{
		Started: started, Tool: tool, Model: step.Request.Model, RecordIDs: step.RecordIDs(),
		Detail: step.auditDetail(fmt.Sprintf("step %d of proposal %s", step.Position+1, proposal.ID), step.Status),
	}, outcome)
}

func (s *Service) log(ctx context.Context, caller *identity.Caller, entry audit.Entry, outcome error) {
	entry.Event, entry.UserID, entry.Login = audit.WriteOperation, caller.User.ID, caller.User.Login
	entry.App, entry.Address, entry.KeepsDetail = caller.Connection.App, caller.Address, true
	if err := s.audit.Record(ctx, caller.Config, entry, outcome); err != nil {
		s.logger.ErrorContext(ctx, "cannot write the audit log", "error", err)
	}
}
