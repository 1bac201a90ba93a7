package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

// changeResult is a proposal as an app sees it. Of a record's values it holds only the figures that policy allows.
type changeResult struct {
	Status     change.Status `json:"status"`
	ProposalID string        `json:"proposal_id"`
	ApproveURL string        `json:"approve_url,omitzero"`
	// What tells the items of a list apart. Model is that of IDs, if the call has not named it.
	What       string       `json:"what,omitzero"`
	Model      string       `json:"model,omitzero"`
	Steps      []stepResult `json:"steps,omitempty"`
	IDs        []int64      `json:"ids,omitempty"`
	Names      []string     `json:"names,omitempty"`
	States     []string     `json:"states,omitempty"`
	bulkResult `json:",inline"`
	// Unwritten are the records that an update which stopped halfway has surely not changed.
	Unwritten []int64  `json:"not_written,omitempty"`
	URL       string   `json:"url,omitzero"`
	Differing []string `json:"stored_differently,omitempty"`
	Preview   []object `json:"preview,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	Note      string   `json:"note,omitzero"`
	// UndoURL is the page on which the person can take the change back.
	UndoURL  string         `json:"undo_url,omitzero"`
	Result   jsontext.Value `json:"result,omitzero"`
	Notifies *[]string      `json:"notifies,omitzero"`
	Error    string         `json:"error,omitzero"`
	Next     string         `json:"next,omitzero"`

	// captions are those of Preview, for the card.
	captions []captions
}

// stepResult is a step of a plan.
type stepResult struct {
	ID         string         `json:"id"`
	Status     change.Status  `json:"status"`
	Model      string         `json:"model,omitzero"`
	IDs        []int64        `json:"ids,omitempty"`
	Names      []string       `json:"names,omitempty"`
	Unwritten  []int64        `json:"not_written,omitempty"`
	Differing  []string       `json:"stored_differently,omitempty"`
	Result     jsontext.Value `json:"result,omitzero"`
	Notifies   *[]string      `json:"notifies,omitzero"`
	bulkResult `json:",inline"`
}

// notRun is the status of a step that its plan ended before.
const notRun change.Status = "not_run"

// maxNotified keeps a result small however many follow a record.
const maxNotified = 50

func changeOf(service *changes.Service, proposal *changes.Proposal) changeResult {
	c := changeResult{Status: forApp(proposal.Status), ProposalID: proposal.ID, Next: advice[proposal.Status]}
	if proposal.Status == change.Pending {
		c.ApproveURL = service.URL(proposal.ID)
	} else if proposal.Undoable() {
		c.UndoURL = service.URL(proposal.ID)
	}
	if c.Status == change.Pending || c.Status == change.Applied {
		c.Preview, c.captions = previewOf(proposal)
		c.Warnings = warningsOf(proposal)
	}
	if proposal.IsPlan() {
		c.addPlan(proposal)
	} else {
		c.addStep(proposal.Steps[0])
	}
	c.Next = cmp.Or(adviceOnBulk(proposal), c.Next)
	return c
}

// forApp leaves out the statuses that only say that a process is at work.
func forApp(status change.Status) change.Status {
	switch status {
	case change.Approved, change.Applying:
		return change.Pending
	case change.Undoing, change.Reverting:
		return change.Applied
	}
	return status
}

func (c *changeResult) addStep(step *changes.Step) {
	outcome := step.Outcome
	c.IDs, c.Names, c.States, c.Unwritten = outcome.IDs, outcome.Names, outcome.States, outcome.Unwritten
	c.URL, c.Result, c.Differing = outcome.URL, outcome.Result, inWords(outcome.Differing)
	c.Note, c.Error, c.Notifies = step.Summary.Note.String(), outcome.Problem.String(), notifiedBy(step)
	if made := outcome.Made; made.IDs != nil && slices.Equal(made.IDs, outcome.IDs) {
		c.Model = made.Model
	}
	switch c.bulkResult = bulkResultOf(step); {
	case step.IsBulk():
		c.Error = locale.Join(" ", leftOut(step), outcome.Problem, outcome.UndoProblem).String()
	case step.Status == change.Unknown:
		c.Next = adviceOnUnknown(step)
	case outcome.Halfway:
		c.Status, c.Next = change.Failed, "A part of it was done. Tell the person, and read the records before you go on."
	case step.Partial():
		c.Status, c.Next = change.Failed, "Only the records in ids were changed. "+
			"Tell the person, and propose those in not_written again, corrected."
	case !outcome.UndoProblem.IsZero():
		c.Error, c.Next = outcome.UndoProblem.String(), partlyUndone
	case step.Archived():
		c.Next = "The person has since archived these records."
	}
}

func (c *changeResult) addPlan(plan *changes.Proposal) {
	var problems, notes []locale.Message
	for _, step := range plan.Steps {
		outcome, records := step.Outcome, step.Records()
		result := stepResult{
			ID: stepID(step), Status: forApp(step.Status), Model: records.Model, IDs: records.IDs,
			Unwritten: outcome.Unwritten, Differing: inWords(outcome.Differing), Notifies: notifiedBy(step),
			bulkResult: bulkResultOf(step),
		}
		if slices.Equal(records.IDs, outcome.IDs) || outcome.Made.IDs == nil {
			result.Names, result.Result = outcome.Names, outcome.Result
		}
		if step.Status == change.Pending && c.Status != change.Pending && !step.Begun() {
			result.Status = notRun
		}
		if problem := locale.Join(" ", leftOut(step), outcome.Problem, outcome.UndoProblem); !problem.IsZero() {
			problems = append(problems, locale.Join(": ", changes.StepPlace(step.Position, step.Name), problem))
		}
		if !slices.ContainsFunc(notes, step.Summary.Note.Equal) {
			notes = append(notes, step.Summary.Note)
		}
		c.Steps = append(c.Steps, result)
	}
	c.Error, c.Note = locale.Join(" ", problems...).String(), locale.Join(" ", notes...).String()
	c.Next = cmp.Or(adviceOnPlan(plan), c.Next)
}

// stepID is the id that the app gave a step, or else its number.
func stepID(step *changes.Step) string { return cmp.Or(step.Name, strconv.Itoa(step.Position+1)) }

func notifiedBy(step *changes.Step) *[]string {
	if step.Request.Kind != change.Message {
		return nil
	}
	names := inWords(step.Summary.Notified)
	if len(names) > maxNotified {
		names = append(names[:maxNotified:maxNotified], fmt.Sprintf("%d more", len(names)-maxNotified))
	}
	return &names
}

func inWords(messages []locale.Message) []string {
	words := make([]string, len(messages))
	for i, message := range messages {
		words[i] = message.String()
	}
	return words
}
