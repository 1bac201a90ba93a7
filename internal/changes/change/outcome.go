package change

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/locale"
)

// Status is how far a proposal or a step has come.
type Status string

// The statuses. The store knows some of them by name.
const (
	Pending    Status = "pending"
	Approved   Status = "approved" // claimed, between two steps or chunks; an app sees it as pending
	Applying   Status = "applying" // claimed; an app sees it as pending
	Applied    Status = "applied"
	NeedsInput Status = "needs_input" // Odoo answered with a dialog
	Rejected   Status = "rejected"
	Expired    Status = "expired"   // too old, or its connection has ended
	Stale      Status = "stale"     // Odoo no longer holds what was shown
	Failed     Status = "failed"    // refused, and nothing changed
	Unknown    Status = "unknown"   // sent and the answer lost, or waiting in a backup that was restored
	Undoing    Status = "undoing"   // claimed; an app sees it as applied
	Reverting  Status = "reverting" // Undoing for a bulk step, with which another process can go on
	Undone     Status = "undone"
)

// IsClaimed reports whether a process is at work under the status.
func (s Status) IsClaimed() bool {
	return s == Approved || s == Applying || s == Undoing || s == Reverting
}

// Outcome is what came of a change.
type Outcome struct {
	Status Status `json:"-"`
	// IDs are the records that were made or acted on, and URL leads to them in Odoo if there is one.
	IDs []int64 `json:"ids,omitempty"`
	URL string  `json:"url,omitzero"`
	// ActedOn are the request's ids, if they stood for the records of an earlier step.
	ActedOn []int64 `json:"acted_on,omitempty"`
	// Made are the records that an action made, as far as is known.
	Made Recordset `json:"made,omitzero"`
	// Reused are those of them that were there before, and that it only added to.
	Reused []int64 `json:"reused,omitempty"`
	// Unwritten are the records that an update surely did not change when it stopped halfway,
	// and Skipped names them to the person.
	Unwritten []int64 `json:"unwritten,omitempty"`
	Skipped   []Entry `json:"skipped,omitempty"`
	// Halfway is true if Odoo refused a call of a business action after it had taken another.
	Halfway bool `json:"halfway,omitzero"`
	// Result is what a method or a custom tool answered, as far as an app may see it.
	Result jsontext.Value `json:"result,omitzero"`
	// Problem says why the change is not simply done.
	Problem locale.Message `json:"problem,omitzero"`
	// Restored is true if the step is unknown because a backup was restored, in which it had not ended.
	Restored bool `json:"restored,omitzero"`
	// StaleReason takes the place of Problem on the page, where that is advice to the app.
	// Changed has the values of a stale step that differ.
	StaleReason locale.Message `json:"stale_reason,omitzero"`
	Changed     []Entry        `json:"changed,omitempty"`

	// ReadingBack is true until the fields below have been filled in.
	ReadingBack bool `json:"reviewing,omitzero"`
	// Names and States are those of the records in IDs after a create or an action, as far as an app may see them.
	Names  []string `json:"names,omitempty"`
	States []string `json:"states,omitempty"`
	// Differing names the fields, each with its record's id, in which Odoo holds something else than it was sent.
	Differing []locale.Message `json:"differing,omitempty"`
	// Journal is what Odoo held before and after.
	Journal []Entry `json:"journal,omitempty"`
	// Undo is nil if the change cannot be undone, and NoUndo says why not if that was not known before approval.
	Undo   *Reversal      `json:"undo,omitzero"`
	NoUndo locale.Message `json:"no_undo,omitzero"`

	// AppliedAt is when Odoo answered. It is zero in an outcome of store format 3 or earlier.
	AppliedAt time.Time `json:"applied_at,omitzero"`
	// UndoneAt is when an undo was sent, and ArchivedAt when the new records were archived instead.
	UndoneAt   time.Time `json:"undone_at,omitzero"`
	ArchivedAt time.Time `json:"archived_at,omitzero"`
	// UndoRefusal says why an undo of its plan has left the step.
	UndoRefusal locale.Message `json:"undo_refusal,omitzero"`
	// UndoProblem says why an undo is not simply done, and Remaining shows what it did not take back.
	UndoProblem locale.Message `json:"undo_problem,omitzero"`
	Remaining   []Entry        `json:"remaining,omitempty"`
}
