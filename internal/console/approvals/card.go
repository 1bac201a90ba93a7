package approvals

import "odoo-mcpd/internal/changes"

// card is a proposal on a page.
type card struct {
	*changes.Proposal
	// InList is true on the page of all waiting proposals.
	InList bool
	// Picture is true if the proposal's file can be previewed.
	Picture bool
	Error   string
}

// Path is the proposal's own page.
func (c card) Path() string { return Path + "/" + c.ID }

// Ticket names the proposal, as the page shows it, in a form.
func (c card) Ticket() string { return c.ID + "." + c.Fingerprint }

// Waits reports whether the person has yet to decide.
func (c card) Waits() bool { return c.Status == changes.Pending }

// standing is a status in a person's words.
type standing struct{ Word, Tone, Meaning string }

var standings = map[changes.Status]standing{
	changes.Pending:  {"Waiting", "info", "Nothing has changed yet."},
	changes.Applying: {"Being applied", "info", "Odoo is working on it. Reload this page in a moment."},
	changes.Applied:  {"Applied", "ok", "The change was made in Odoo."},
	changes.NeedsInput: {
		"Needs input", "warn", "Odoo answered with a dialog, so the action is not complete. " +
			"Open the record in Odoo, press the button there and answer its question.",
	},
	changes.Rejected: {"Rejected", "", "Nothing was changed."},
	changes.Expired: {
		"Expired", "", "It was not approved in time, or its app was disconnected. Nothing was changed.",
	},
	changes.Stale:  {"Stale", "warn", "It was not applied. Ask your AI app to look again."},
	changes.Failed: {"Failed", "danger", "The change was not made."},
	changes.Unknown: {
		"Unknown", "danger", "It may or may not have happened, and will not be sent again. " +
			"Check in Odoo before you ask for it again.",
	},
	changes.Undoing: {"Being undone", "info", "Odoo is working on it. Reload this page in a moment."},
	changes.Undone: {
		"Undone", "", "The change was made, and then taken back. Any mail that Odoo sent, or other document that it " +
			"made, remains.",
	},
}

// Standing is the proposal's status in a person's words.
func (c card) Standing() standing {
	switch {
	case c.Status == changes.Applied && c.Partial():
		return standing{"Partly applied", "warn", "Odoo stopped halfway."}
	case c.Outcome.UndoProblem != "":
		return standing{"Partly undone", "warn", c.Outcome.UndoProblem + " Set it right in Odoo."}
	case c.Archived():
		return standing{
			"Archived", "", "The change was made, and you then archived what it created. You can restore that in Odoo.",
		}
	}
	return standings[c.Status]
}

// asDecided reports whether all came about that the person decided on.
func (c card) asDecided() bool {
	return c.Status == changes.Applied && !c.Partial() || c.Status == changes.Rejected
}

// UndoMeans says what Undo would do.
func (c card) UndoMeans() string {
	if c.Outcome.Undo.Created != nil {
		return "Undo deletes what was created, unless somebody has worked on it or linked to it since."
	}
	return "Undo restores the earlier values, unless somebody has changed them again or the record has moved on."
}
