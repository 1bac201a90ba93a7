package approvals

import (
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
)

// card is a proposal on a page.
type card struct {
	*changes.Proposal
	// InList is true on the page of all waiting proposals.
	InList bool
	// Picture is true if the proposal's file can be previewed.
	Picture bool
	// Paused is true if the app that proposed it must be resumed first.
	Paused bool
	Error  string
}

// Path is the proposal's own page.
func (c card) Path() string { return Path + "/" + c.ID }

// Choice is the value that stands in a form for the proposal, as the page shows it.
func (c card) Choice() string { return c.ID + "." + c.Fingerprint }

// MaxFileMB is the size of the largest file that can be uploaded.
func (card) MaxFileMB() int { return change.MaxFileBytes >> 20 }

// Waits reports whether the person has yet to decide.
func (c card) Waits() bool { return c.Status == change.Pending }

// statusLabel is a status in a person's words.
type statusLabel struct{ Word, Tone, Meaning string }

var statusLabels = map[change.Status]statusLabel{
	change.Pending:  {"Waiting", "info", "Nothing has changed yet."},
	change.Applying: {"Being applied", "info", "Odoo is working on it. Reload this page in a moment."},
	change.Applied:  {"Applied", "ok", "The change was made in Odoo."},
	change.NeedsInput: {
		"Needs input", "warn", "Odoo answered with a dialog, so the action is not complete. " +
			"Open the record in Odoo, press the button there and answer its question.",
	},
	change.Rejected: {"Rejected", "", "Nothing was changed."},
	change.Expired: {
		"Expired", "", "It was not approved in time, or its app was disconnected. Nothing was changed.",
	},
	change.Stale:  {"Stale", "warn", "It was not applied. Ask your AI app to look again."},
	change.Failed: {"Failed", "danger", "The change was not made."},
	change.Unknown: {
		"Unknown", "danger", "It may or may not have happened, and will not be sent again. " +
			"Check in Odoo before you ask for it again.",
	},
	change.Undoing: {"Being undone", "info", "Odoo is working on it. Reload this page in a moment."},
	change.Undone: {
		"Undone", "", "The change was made, and then taken back. Any mail that Odoo sent, or other document that it " +
			"made, remains.",
	},
}

// StatusLabel is the proposal's status in a person's words.
func (c card) StatusLabel() statusLabel {
	switch {
	case c.Status == change.Applied && c.Partial():
		return statusLabel{"Partly applied", "warn", "Odoo stopped halfway."}
	case !c.Outcome.UndoProblem.IsZero():
		return statusLabel{"Partly undone", "warn", c.Outcome.UndoProblem.String() + " Set it right in Odoo."}
	case c.Archived():
		return statusLabel{
			"Archived", "", "The change was made, and you then archived what it created. You can restore that in Odoo.",
		}
	}
	return statusLabels[c.Status]
}

// UndoMeans says what Undo would do.
func (c card) UndoMeans() string {
	if c.Outcome.Undo.Created != nil {
		return "Undo deletes what was created, unless somebody has worked on it or linked to it since."
	}
	return "Undo restores the earlier values, unless somebody has changed them again or the record has moved on."
}
