package changes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/store"
)

// Proposal is a stored list of changes. That of one tool call has one step.
type Proposal struct {
	ID                string
	UserID            int64
	ConnectionID, App string
	// Title is the app's for a plan, and empty for a single change.
	Title  string
	Status change.Status
	// Automatic is true if the write mode let it through without asking.
	Automatic bool
	// Fingerprint stands for all that the proposal shows. A decision names it.
	Fingerprint               string
	Created, Expires, Decided time.Time
	Steps                     []*Step

	// stored and revision are what the store is known to hold.
	stored   change.Status
	revision int64
}

// Step is one change of a proposal.
type Step struct {
	Position int
	change.Step
	// Status is Pending until the step is claimed, also in a proposal that has ended before it.
	Status      change.Status
	Summary     change.Summary
	Fingerprint string
	Outcome     change.Outcome
	Progress    change.Progress

	// chunk is the one that a bulk step is at. A move of the step stores its outcome too.
	chunk *chunk
}

// IsPlan reports whether the proposal came from propose_plan.
func (p *Proposal) IsPlan() bool { return p.Title != "" }

// RunsInBackground reports whether the proposal takes several claims, and so outlives the request that approves it.
func (p *Proposal) RunsInBackground() bool { return p.IsPlan() || p.Steps[0].IsBulk() }

// IsRunning reports whether a process is at work on the proposal.
func (p *Proposal) IsRunning() bool { return p.Status.IsClaimed() }

// Done counts the steps that have been carried out, which are the first ones.
func (p *Proposal) Done() int {
	done := slices.IndexFunc(p.Steps, func(s *Step) bool {
		return s.Status == change.Pending || s.Status == change.Applying || s.Status == change.Stale ||
			s.Status == change.Failed || s.Status == change.Unknown && s.Outcome.Undo == nil
	})
	if done < 0 {
		return len(p.Steps)
	}
	return done
}

// Rest are the steps that have not been carried out.
func (p *Proposal) Rest() []*Step { return p.Steps[p.Done():] }

// Partial reports whether an update stands for only some of its records, or an action was done only in part.
func (s *Step) Partial() bool {
	return (s.Status == change.Applied || s.Status == change.Undoing) &&
		(len(s.Outcome.Unwritten) > 0 || s.Outcome.Halfway || s.Progress.Left.Count > 0)
}

// Undoable reports whether Undo would take the step back.
func (s *Step) Undoable() bool {
	return s.Status == change.Applied && s.Outcome.Undo != nil && !s.Archived() || s.Progress.Undoable > 0
}

// Undoable reports whether the page offers Undo. It does not while the proposal can go on, or is in doubt.
// The chunks before one that is in doubt are other records, and can be undone.
func (p *Proposal) Undoable() bool {
	inDoubt := p.Status == change.Unknown && (p.IsPlan() || !p.Steps[0].IsBulk())
	return p.Status != change.Pending && !inDoubt && !p.IsRunning() && slices.ContainsFunc(p.Steps, (*Step).Undoable)
}

// Archived reports whether the person has archived the records that the step made.
func (s *Step) Archived() bool { return !s.Outcome.ArchivedAt.IsZero() }

// RecordIDs are the records of the request's model that the step is about, as far as they exist.
// A bulk step names none if they are many.
func (s *Step) RecordIDs() []int64 {
	switch {
	case s.IsBulk():
		return s.Progress.IDs
	case s.Request.Kind == change.Create || s.Partial() && !s.Outcome.Halfway:
		return s.Outcome.IDs
	case s.Outcome.ActedOn != nil:
		return s.Outcome.ActedOn
	}
	return orm.Existing(s.Request.IDs)
}

// Records are those that the step made or, if it made none, acted on.
func (s *Step) Records() change.Recordset {
	if records := s.records(); len(records.Made.IDs) > 0 {
		return records.Made
	} else if s.Request.Kind == change.Action && s.Outcome.IDs != nil { // a merge leaves only one of them
		return change.Recordset{Model: s.Request.Model, IDs: s.Outcome.IDs}
	}
	return change.Recordset{Model: s.Request.Model, IDs: s.RecordIDs()}
}

func (s *Step) records() orm.StepRecords {
	actedOn := change.Recordset{Model: s.Request.Model, IDs: s.RecordIDs()}
	records := orm.StepRecords{Made: s.Outcome.Made, ActedOn: actedOn}
	switch s.Request.Kind {
	case change.Create:
		records.Made = actedOn
	case change.Import:
		if s.Progress.Created > 0 {
			records.Made = actedOn
		}
	case change.Attach:
		records.Made = change.Recordset{Model: orm.AttachmentModel, IDs: s.Outcome.IDs}
	}
	return records
}

// planSoFar is what the steps that are done mean to the rest.
func (p *Proposal) planSoFar() *orm.Plan {
	plan := &orm.Plan{Stored: true}
	for _, step := range p.Steps {
		plan.Names = append(plan.Names, step.Name)
	}
	for _, step := range p.Steps[:p.Done()] {
		plan.Earlier = append(plan.Earlier, step.records())
	}
	return plan
}

// Audit describes the proposal to the audit log, without any value. Each step of a plan is logged when it runs.
func (p *Proposal) Audit() (model string, ids []int64, detail string) {
	if p.IsPlan() {
		return "", nil, fmt.Sprintf("plan: proposal %s is %s", p.ID, p.Status)
	}
	step := p.Steps[0]
	return step.Request.Model, step.RecordIDs(), step.auditDetail("proposal "+p.ID, p.Status)
}

func (s *Step) auditDetail(subject string, status change.Status) string {
	what := strings.TrimSpace(string(s.Request.Kind) + " " + s.Request.Method)
	detail := fmt.Sprintf("%s: %s is %s", what, subject, status)
	if s.Partial() {
		detail += " in part"
	}
	if s.IsBulk() {
		detail += fmt.Sprintf(", %d of %d records done", s.Progress.Done(), s.Summary.Bulk.Records())
	}
	return detail
}

// fingerprintOf stands for all that some steps show, at their place in a proposal.
func fingerprintOf(steps []*Step) string {
	var shown []any
	for _, step := range steps {
		shown = append(shown, step.Position, step.Fingerprint, step.Summary.Warnings)
		for _, entry := range step.Summary.Entries { // without what Odoo fills in, which may be random
			shown = append(shown, entry.URL, entry.Rows)
		}
	}
	return change.Digest([]byte(orm.JSON(shown)))
}

func decode(row store.Proposal) (*Proposal, error) {
	p := &Proposal{
		ID: row.ID, UserID: row.UserID, ConnectionID: row.ConnectionID, App: row.App, Title: row.Title,
		Status: change.Status(row.Status), Automatic: row.Automatic, Fingerprint: row.Fingerprint,
		Created: row.Created, Expires: row.Expires, Decided: row.Decided,
		stored: change.Status(row.Status), revision: row.Revision,
	}
	var errs []error
	for _, stored := range row.Steps {
		step := &Step{Position: stored.Position, Status: change.Status(stored.Status), Fingerprint: stored.Fingerprint}
		if p.Status == change.Unknown && step.Status.IsClaimed() {
			step.Status = change.Unknown
		}
		request, err := change.ParseValues[change.Request]([]byte(stored.Request))
		step.Step, p.Steps = change.Step{Name: stored.Name, Request: request}, append(p.Steps, step)
		errs = append(errs, err, json.Unmarshal([]byte(stored.Summary), &step.Summary),
			json.Unmarshal([]byte(stored.Outcome), &step.Outcome),
			json.Unmarshal([]byte(cmp.Or(stored.Progress, "{}")), &step.Progress))
	}
	return p, errors.Join(errs...)
}

func decodeAll(rows []store.Proposal, err error) ([]*Proposal, error) {
	proposals := make([]*Proposal, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		proposals[i], err = decode(rows[i])
	}
	return proposals, err
}
