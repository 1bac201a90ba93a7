package changes

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/store"
)

// Proposal is a stored change.
type Proposal struct {
	ID                string
	UserID            int64
	ConnectionID, App string
	Status            change.Status
	// Automatic is true if the write mode let it through without asking.
	Automatic bool
	// Fingerprint stands for all that the proposal shows. A decision names it.
	Fingerprint               string
	Created, Expires, Decided time.Time

	Request change.Request
	Summary change.Summary
	Outcome change.Outcome
}

// Partial reports whether an update stands for only some of its records.
func (p *Proposal) Partial() bool {
	return (p.Status == change.Applied || p.Status == change.Undoing) && len(p.Outcome.Unwritten) > 0
}

// Undoable reports whether the page offers Undo.
func (p *Proposal) Undoable() bool {
	return p.Status == change.Applied && p.Outcome.Undo != nil && !p.Archived()
}

// Archived reports whether the person has archived the records that the change made.
func (p *Proposal) Archived() bool { return !p.Outcome.ArchivedAt.IsZero() }

// RecordIDs are the records of the request's model that the change is about, as far as they exist.
func (p *Proposal) RecordIDs() []int64 {
	if p.Request.Kind == change.Create || p.Partial() {
		return p.Outcome.IDs
	}
	return p.Request.IDs
}

// AuditDetail describes the proposal to the audit log, without any value.
func (p *Proposal) AuditDetail() string {
	detail := strings.TrimSpace(fmt.Sprintf("%s %s", p.Request.Kind, p.Request.Method)) +
		fmt.Sprintf(": proposal %s is %s", p.ID, p.Status)
	if p.Partial() {
		detail += " in part"
	}
	return detail
}

func decode(row store.Proposal) (*Proposal, error) {
	p := &Proposal{
		ID: row.ID, UserID: row.UserID, ConnectionID: row.ConnectionID, App: row.App,
		Status: change.Status(row.Status), Automatic: row.Automatic, Fingerprint: row.Fingerprint,
		Created: row.Created, Expires: row.Expires, Decided: row.Decided,
	}
	var err error
	p.Request, err = change.ParseValues[change.Request]([]byte(row.Request))
	return p, errors.Join(err,
		json.Unmarshal([]byte(row.Summary), &p.Summary), json.Unmarshal([]byte(row.Outcome), &p.Outcome))
}

func decodeAll(rows []store.Proposal, err error) ([]*Proposal, error) {
	proposals := make([]*Proposal, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		proposals[i], err = decode(rows[i])
	}
	return proposals, err
}
