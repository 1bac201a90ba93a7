package approvals

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/locale"
)

// card is a proposal on a page.
type card struct {
	*changes.Proposal
	Steps []stepCard
	// InList is true on the page of all waiting proposals.
	InList bool
	// Paused is true if the app that proposed it must be resumed first.
	Paused bool
	Error  string
}

// newCard lays out a proposal for the person whose frame it is.
func newCard(frame web.Frame, proposal *changes.Proposal) card {
	c, r := card{Proposal: proposal}, reader{frame.Language}
	irreversible := slices.IndexFunc(proposal.Rest(), func(step *changes.Step) bool { return step.Summary.Irreversible })
	for _, step := range proposal.Steps {
		shown := newStepCard(frame, r, c, step)
		shown.FirstIrreversible = c.Waits() && irreversible >= 0 && step == proposal.Rest()[irreversible]
		c.Steps = append(c.Steps, shown)
	}
	return c
}

// Heading is the app's title for a plan, and the gateway's for a single change.
func (c card) Heading() string { return cmp.Or(c.Title, c.first().Summary.Title.String()) }

func (c card) first() *changes.Step { return c.Proposal.Steps[0] }

// Company names the companies that the proposal is about.
func (c card) Company() string {
	var names []string
	for _, step := range c.Proposal.Steps {
		if name := step.Summary.Company.String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// Path is the proposal's own page.
func (c card) Path() string { return Path + "/" + c.ID }

// Choice is the value that stands in a form for the proposal, as the page shows it.
func (c card) Choice() string { return c.ID + "." + c.Fingerprint }

// MaxFileMB is the size of the largest file that can be uploaded.
func (card) MaxFileMB() int { return change.MaxFileBytes >> 20 }

// Waits reports whether the person has yet to decide.
func (c card) Waits() bool { return c.Status == change.Pending }

// Uploads names the files that the person is asked for.
func (c card) Uploads() (names []string) {
	for _, step := range c.Rest() {
		if step.Request.File.Asked() {
			names = append(names, step.Request.File.Name)
		}
	}
	return names
}

// AsksAgain reports whether a plan waits for a second decision.
func (c card) AsksAgain() bool {
	return c.Waits() && (c.Done() > 0 ||
		slices.ContainsFunc(c.Rest(), func(step *changes.Step) bool { return !step.Outcome.Problem.IsZero() }))
}

// UndoMeans says what Undo would do.
func (c card) UndoMeans() string {
	switch {
	case c.IsPlan():
		return "Undo takes back the steps that it can, from the last to the first. It leaves what later work rests on."
	case c.first().Outcome.Undo.Created != nil:
		return "Undo deletes what was created, unless somebody has worked on it or linked to it since."
	}
	return "Undo restores the earlier values, unless somebody has changed them again or the record has moved on."
}

// stepCard is a step on a page.
type stepCard struct {
	*changes.Step
	Number          int
	Title, FilePath string
	Label           statusLabel
	// Problem says why it is not simply done, or why it is asked about again.
	Problem  string
	Warnings []string
	// Waits is true while it is still to be decided on.
	Waits, FirstIrreversible bool
	// Picture is true if its file can be previewed.
	Picture bool

	Proposed                             entryList
	Journal, Changed, Remaining, Skipped *entryList
}

func newStepCard(frame web.Frame, r reader, c card, step *changes.Step) stepCard {
	outcome, warnings := step.Outcome, step.Summary.Warnings
	if c.IsPlan() { // the page marks where that begins
		warnings = slices.DeleteFunc(slices.Clone(warnings), func(w locale.Message) bool { return w.Has("warning.known_action") })
	}
	list := func(entries []change.Entry) *entryList {
		if entries == nil {
			return nil
		}
		return new(r.list(entries))
	}
	shown := stepCard{
		Step: step, Number: step.Position + 1, Title: r.say(step.Summary.Title), Label: c.labelOf(step),
		Problem:  cmp.Or(frame.Words(outcome.UndoRefusal), frame.Words(outcome.StaleReason), frame.Words(outcome.Problem)),
		Warnings: r.sayAll(warnings), Waits: c.Waits() && step.Status == change.Pending,
		Proposed: r.list(step.Summary.Entries),
		Changed:  list(outcome.Changed), Remaining: list(outcome.Remaining), Skipped: list(outcome.Skipped),
	}
	if entries := shown.Proposed.Entries; len(entries) == 1 && step.Request.Kind == change.Create {
		entries[0].Name, entries[0].Effect = "", "" // the title says both
	}
	if step.Request.Kind != change.Delete {
		shown.Journal = list(outcome.Journal)
	}
	if file := step.Request.File; shown.Waits && file != nil && !file.Asked() {
		shown.FilePath = c.Path() + "/file"
		if step.Position > 0 {
			shown.FilePath += "?step=" + strconv.Itoa(step.Position)
		}
	}
	ofEarlierStep := step.Request.Kind == change.Action && slices.ContainsFunc(step.Request.IDs, func(id int64) bool { return id < 0 })
	for _, e := range shown.Proposed.Entries {
		if e.Lines != nil && ofEarlierStep && outcome.Changed == nil {
			e.Lines.Folded = true
		}
	}
	return shown
}
