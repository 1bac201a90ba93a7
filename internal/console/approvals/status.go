package approvals

import (
	"fmt"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/web"
)

// statusLabel is a status in a person's words.
type statusLabel struct{ Word, Tone, Meaning string }

var statusLabels = map[change.Status]statusLabel{
	change.Pending:  {"Waiting", "info", "Nothing has changed yet."},
	change.Approved: {"Being applied", "info", "Odoo is working on it."},
	change.Applying: {"Being applied", "info", "Odoo is working on it."},
	change.Applied:  {"Applied", "ok", "The change was made in Odoo."},
	change.NeedsInput: {
		"Needs input", "warn", "Odoo has a question in a dialog, so the action is not complete. " +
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
	change.Undoing:   {"Being undone", "info", "Odoo is working on it."},
	change.Reverting: {"Being undone", "info", "It goes on if you leave this page."},
	change.Undone: {
		"Undone", "", "The change was made, and then taken back. Any mail that Odoo sent, or other document that it " +
			"made, remains.",
	},
}

// Badge is the word for a status, and the class of its badge.
func Badge(status change.Status) (word, tone string) {
	return statusLabels[status].Word, statusLabels[status].Tone
}

// labelOf is the status of a step.
func (c card) labelOf(step *changes.Step) statusLabel {
	if step.IsBulk() {
		if label, ok := c.bulkLabel(step); ok {
			return label
		}
	}
	switch {
	case step.Status == change.Applied && step.Partial():
		return statusLabel{"Partly applied", "warn", "Odoo stopped halfway."}
	case !step.Outcome.UndoProblem.IsZero():
		return statusLabel{"Partly undone", "warn", step.Outcome.UndoProblem.String() + " Set it right in Odoo."}
	case step.Archived():
		return statusLabel{
			"Archived", "", "The change was made, and you then archived what it created. You can restore that in Odoo.",
		}
	case !c.IsPlan():
		return statusLabels[c.Status]
	case step.Status == change.Pending && !c.Waits() && !c.IsRunning():
		return statusLabel{Word: "Not done"}
	}
	return statusLabels[step.Status]
}

// StatusLabel is the proposal's status in a person's words.
func (c card) StatusLabel() statusLabel {
	if !c.IsPlan() {
		return c.labelOf(c.first())
	}
	label, done, all := statusLabels[c.Status], c.Done(), len(c.Proposal.Steps)
	stands := slices.ContainsFunc(c.Proposal.Steps, func(step *changes.Step) bool {
		return step.Status == change.Applied || step.Progress.Undone < step.Progress.Done() ||
			!step.Outcome.UndoProblem.IsZero()
	})
	switch progress := fmt.Sprintf("Done: %d of %s.", done, web.Count(all, "step")); {
	case c.Status == change.Undone && stands:
		return statusLabel{"Partly undone", "warn", "The steps that say Applied still stand."}
	case c.Status == change.Undone || c.Status == change.Undoing || c.Status == change.Reverting:
	case c.Status == change.Applied:
		label.Meaning = "Every step was carried out in Odoo."
	case c.IsRunning():
		label.Meaning = progress + " It goes on if you leave this page."
	case c.Status == change.Unknown:
		label.Meaning = progress + " A step that says Unknown may or may not have happened, and will not be sent " +
			"again. Check it in Odoo."
	case c.Status == change.NeedsInput:
		label.Meaning = "Odoo has a question about the step that says so. Open its record in Odoo, and answer it there."
	case done < all && c.Proposal.Steps[done].Begun():
		label.Meaning = progress + " The next one was carried out in part. All of that stands."
	case done > 0:
		label.Meaning = progress + " Those stand. The others were not carried out."
	}
	return label
}
