package changes

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/store"
)

// Status is how far a proposal has come.
type Status string

// The statuses. The store knows some of them by name.
const (
	Pending    Status = "pending"
	Applying   Status = "applying" // claimed; an app sees it as pending
	Applied    Status = "applied"
	NeedsInput Status = "needs_input" // Odoo answered with a dialog
	Rejected   Status = "rejected"
	Expired    Status = "expired" // too old, or its connection has ended
	Stale      Status = "stale"   // Odoo no longer holds what was shown
	Failed     Status = "failed"  // refused, and nothing changed
	Unknown    Status = "unknown" // sent and the answer lost, or waiting in a backup that was restored
	Undoing    Status = "undoing" // claimed; an app sees it as applied
	Undone     Status = "undone"
)

// Proposal is a stored change.
type Proposal struct {
	ID                string
	UserID            int64
	ConnectionID, App string
	Status            Status
	// Automatic is true if the write mode let it through without asking.
	Automatic bool
	// Fingerprint stands for all that the proposal shows. A decision names it.
	Fingerprint               string
	Created, Expires, Decided time.Time

	Request Request
	Summary Summary
	Outcome Outcome
}

// Outcome is what came of a change.
type Outcome struct {
	Status Status `json:"-"`
	// IDs are the records that were made or acted on, and URL leads to them in Odoo if there is one.
	IDs []int64 `json:"ids,omitempty"`
	URL string  `json:"url,omitzero"`
	// Unwritten are the records that an update surely did not change when it stopped halfway,
	// and Skipped names them to the person.
	Unwritten []int64 `json:"unwritten,omitempty"`
	Skipped   []Entry `json:"skipped,omitempty"`
	// Result is what a method or a custom tool answered, as far as an app may see it.
	Result jsontext.Value `json:"result,omitzero"`
	// Problem says why the change is not simply done.
	Problem string `json:"problem,omitzero"`
	// Names and States are those of the records in IDs after a create or an action, as far as an app may see them.
	Names  []string `json:"names,omitempty"`
	States []string `json:"states,omitempty"`
	// Differing names the fields, each with its record's id, in which Odoo holds something else than it was sent.
	Differing []string `json:"differing,omitempty"`
	// Reviewing is true while the rest is being read back.
	Reviewing bool `json:"reviewing,omitzero"`
	// Journal is what Odoo held before and after.
	Journal []Entry `json:"journal,omitempty"`
	// Undo is nil if the change cannot be undone.
	Undo *Reversal `json:"undo,omitzero"`
	// NoUndo says why not, if that was not known before approval.
	NoUndo string `json:"no_undo,omitzero"`
	// UndoneAt is when an undo was sent, and ArchivedAt when the new records were archived instead.
	UndoneAt   time.Time `json:"undone_at,omitzero"`
	ArchivedAt time.Time `json:"archived_at,omitzero"`
	// UndoProblem says why an undo is not simply done, and Remaining shows what it did not take back.
	UndoProblem string  `json:"undo_problem,omitzero"`
	Remaining   []Entry `json:"remaining,omitempty"`
}

// Partial reports whether an update stands for only some of its records.
func (p *Proposal) Partial() bool {
	return (p.Status == Applied || p.Status == Undoing) && len(p.Outcome.Unwritten) > 0
}

// Undoable reports whether the page offers Undo.
func (p *Proposal) Undoable() bool {
	return p.Status == Applied && p.Outcome.Undo != nil && !p.Archived()
}

// Archived reports whether the person has archived the records that the change made.
func (p *Proposal) Archived() bool { return !p.Outcome.ArchivedAt.IsZero() }

func decode(row store.Proposal) (*Proposal, error) {
	p := &Proposal{
		ID: row.ID, UserID: row.UserID, ConnectionID: row.ConnectionID, App: row.App, Status: Status(row.Status),
		Automatic:   row.Automatic,
		Fingerprint: row.Fingerprint, Created: row.Created, Expires: row.Expires, Decided: row.Decided,
	}
	var err error
	p.Request, err = ParseValues[Request]([]byte(row.Request))
	return p, errors.Join(err, json.Unmarshal([]byte(row.Summary), &p.Summary),
		json.Unmarshal([]byte(row.Outcome), &p.Outcome))
}

func decodeAll(rows []store.Proposal, err error) ([]*Proposal, error) {
	proposals := make([]*Proposal, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		proposals[i], err = decode(rows[i])
	}
	return proposals, err
}

// RecordIDs are the records of the request's model that the change is about, as far as they exist.
func (p *Proposal) RecordIDs() []int64 {
	if p.Request.Kind == Create || p.Partial() {
		return p.Outcome.IDs
	}
	return p.Request.IDs
}

// Remark describes the proposal to the audit log, without any value.
func (p *Proposal) Remark() string {
	remark := strings.TrimSpace(fmt.Sprintf("%s %s", p.Request.Kind, p.Request.Method)) +
		fmt.Sprintf(": proposal %s is %s", p.ID, p.Status)
	if p.Partial() {
		remark += " in part"
	}
	return remark
}
