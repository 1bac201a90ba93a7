package approvals

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/web"
)

// card is a proposal on a page.
type card struct {
	*changes.Proposal
	Heading string
	// Steps has one card for each step, or for several that are similar.
	Steps []stepCard
	// InList is true on the page of all waiting proposals.
	InList bool
	// Paused is true if the app that proposed it must be resumed first.
	Paused bool
	Error  string
}

// newCard lays out a proposal on its own page, for the person whose frame it is.
func newCard(frame web.Frame, proposal *changes.Proposal) card {
	return card{Proposal: proposal}.laidOut(frame)
}

func (c card) laidOut(frame web.Frame) card {
	c.Heading = Heading(frame, c.Proposal)
	for _, step := range c.Proposal.Steps {
		c.Steps = append(c.Steps, newStepCard(frame, c, step))
	}
	isIrreversible := func(step stepCard) bool { return step.Waits && step.Summary.Irreversible }
	if at := slices.IndexFunc(c.Steps, isIrreversible); at >= 0 {
		c.Steps[at].FirstIrreversible = true
	}
	c.Steps = reader{frame.Language}.joinSimilar(c.Steps)
	return c
}

// Heading is what the gateway calls a proposal. A plan's own title is the app's, so a page only ever quotes that.
func Heading(frame web.Frame, proposal *changes.Proposal) string {
	if proposal.IsPlan() {
		return "Plan of " + web.Count(len(proposal.Steps), "step")
	}
	return proposal.Steps[0].Summary.Title.In(frame.Language)
}

func (c card) first() *changes.Step { return c.Proposal.Steps[0] }

// Company names the companies that the proposal is about.
func (c card) Company() string {
	var names []string
	for _, step := range c.Proposal.Steps {
		if name := step.Summary.Company.String(); name != "" && !slices.Contains(names, name) {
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

// IsReady reports whether the proposal needs nothing more than a yes.
func (c card) IsReady() bool { return c.Uploads() == nil && c.Missing().IsZero() }

// AsksAgain reports whether a plan or a bulk step waits for a second decision.
func (c card) AsksAgain() bool {
	return c.Waits() && (c.Done() > 0 || c.first().Begun() ||
		slices.ContainsFunc(c.Rest(), func(step *changes.Step) bool { return !step.Outcome.Problem.IsZero() }))
}

// UndoMeans says what Undo would do.
func (c card) UndoMeans() string {
	switch {
	case c.IsPlan():
		return "Undo takes back the steps that it can, from the last to the first. It leaves what later work rests on."
	case c.first().Progress.Created > 0:
		return "Undo deletes the new records and restores the earlier values. It leaves each that later work rests on."
	case c.first().IsBulk():
		return "Undo restores the earlier values. It leaves each record that later work rests on."
	case c.first().Outcome.Undo.Created != nil:
		return "Undo deletes what was created, unless somebody has worked on it or linked to it since."
	}
	return "Undo restores the earlier values, unless somebody has changed them again or the record has moved on."
}
