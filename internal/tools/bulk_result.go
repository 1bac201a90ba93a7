package tools

import (
	"fmt"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

// bulkResult is what an app is told of an import or a large update: counts, and never all of its ids.
type bulkResult struct {
	Records *recordCounts `json:"records,omitzero"`
	Import  *importResult `json:"import,omitzero"`
	// Sums are those of the numbers that are calculated, which only an app can ask for that may read them.
	Sums []object `json:"sums,omitempty"`
}

type recordCounts struct {
	Total   int `json:"total"`
	Created int `json:"created,omitzero"`
	Updated int `json:"updated,omitzero"`
	// Left had changed since the proposal, or were refused. LeftIDs are the first of them that exist.
	Left    int     `json:"left,omitzero"`
	LeftIDs []int64 `json:"left_ids,omitempty"`
	InDoubt int     `json:"in_doubt,omitzero"`
	// NotReached are all those after LastID, in an update.
	NotReached int   `json:"not_reached,omitzero"`
	LastID     int64 `json:"last_id,omitzero"`
	Undone     int   `json:"undone,omitzero"`
}

func bulkResultOf(step *changes.Step) (result bulkResult) {
	if !step.IsBulk() {
		return result
	}
	bulk, progress := step.Summary.Bulk, step.Progress
	counts := &recordCounts{
		Total: bulk.Records(), Created: progress.Created, Updated: progress.Updated, Undone: progress.Undone,
		Left: progress.Left.Count, InDoubt: step.InDoubt(),
	}
	if step.Begun() {
		counts.NotReached = step.NotReached()
	}
	if step.Request.Kind == change.Update { // the records of an import may be none that the app can read
		if counts.LeftIDs = progress.Left.IDs; counts.NotReached > 0 {
			counts.LastID = progress.LastID
		}
	}
	for _, sum := range bulk.Sums {
		if counts.Left+counts.InDoubt+counts.NotReached+counts.Undone > 0 { // they are no longer what it comes to
			break
		}
		result.Sums = append(result.Sums, object{{sum.Field, fmt.Sprintf("%s → %s", sum.Old, sum.New)}})
	}
	result.Records, result.Import = counts, importResultOf(step)
	return result
}

// leftOut is empty unless a bulk step has left out some records.
func leftOut(step *changes.Step) locale.Message {
	if left := step.Progress.Left.Count; left > 0 {
		return locale.New("bulk.left_out", left, step.Summary.Bulk.Records())
	}
	return locale.Message{}
}

const neverTwice = "Never propose multiply or add again for the records that are done or in doubt."

// adviceOnBulk is "" where the advice on any other proposal holds.
func adviceOnBulk(proposal *changes.Proposal) string {
	if missing := proposal.Missing(); !missing.IsZero() && proposal.Status == change.Pending {
		return missing.String() + " Give the person approve_url, then call get_proposal with wait_seconds."
	}
	at := slices.IndexFunc(proposal.Steps, func(step *changes.Step) bool {
		return step.IsBulk() && (step.Partial() || step.InDoubt() > 0) ||
			step.Begun() && (step.Status != change.Applied || step.Progress.Undo != nil)
	})
	if at < 0 {
		return ""
	}
	switch step := proposal.Steps[at]; {
	case proposal.Status == change.Reverting:
		return "The person has pressed Undo, and Odoo is working on it."
	case proposal.IsRunning():
		return ""
	case step.Status == change.Undone && step.Progress.Undone < step.Progress.Done():
		return "The person has undone the records that are counted as undone. The others still stand."
	case step.Status == change.Undone:
		return ""
	case step.Status == change.Unknown:
		return "It has stopped. The records that are counted as done stand. Those in doubt may or may not have " +
			"changed, and will never be sent again. The person finds each record's outcome on its page. " + neverTwice
	case proposal.Status == change.Pending:
		return "It was interrupted. The records that are counted as done stand. For the rest, give the person " +
			"approve_url, then call get_proposal with wait_seconds."
	}
	return "Only the records that are counted as created or updated are done. Tell the person, who finds the " +
		"others on its page, each with its reason. " + neverTwice
}
