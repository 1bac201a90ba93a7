package approvals

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"strconv"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/locale"
)

// bulkCard is what only an import or a large update shows.
type bulkCard struct {
	*change.BulkSummary
	Progress change.Progress
	// Counts say what came of its records.
	Counts []count
	// Value and Max are those of its progress bar. Max is 0 if nothing is under way.
	Value, Max int
	Sums       *entryList
	// Samples says which part of the records the page shows, if not all.
	Samples string
	// Left and Kept are the records that it has left out, and those that an undo has left.
	Left, Kept *tallyList
	// RecordsPath serves a list of all records, and ReportPath the rows that an import found invalid.
	RecordsPath, ReportPath string
}

type count struct{ Label, Number string }

// tallyList is the first few of some records.
type tallyList struct {
	entryList
	More string
}

func newBulkCard(r reader, c card, step *changes.Step) *bulkCard {
	bulk, progress := step.Summary.Bulk, step.Progress
	shown := &bulkCard{
		BulkSummary: bulk, Progress: progress, Left: r.tally(progress.Left), Kept: r.tally(progress.Kept),
	}
	if bulk.Sums != nil {
		shown.Sums = new(r.list([]change.Entry{{Rows: bulk.Sums}}))
	}
	if samples := len(step.Summary.Entries); step.Request.Kind == change.Import && samples > 0 {
		shown.Samples = fmt.Sprintf("New and updated records: %d of %s", samples, r.number(bulk.Records()))
	} else if samples < bulk.Records() {
		shown.Samples = fmt.Sprintf("The first %d of %s records", samples, r.number(bulk.Records()))
	}
	// The store drops the chunks of a proposal that has ended without a change.
	if query := "?step=" + strconv.Itoa(step.Position); c.Waits() || c.IsRunning() || progress.Reached() > 0 ||
		step.Status == change.Unknown || step.Status == change.Applied {
		if bulk.Records() > 0 {
			shown.RecordsPath = c.Path() + "/records" + query
		}
		if bulk.HasReport {
			shown.ReportPath = c.Path() + "/report" + query
		}
	}
	switch {
	case progress.Undo != nil:
		shown.Value, shown.Max = progress.Undone+progress.Kept.Count, progress.Undone+progress.Undoable
	case c.IsRunning() && c.Done() == step.Position && c.Status != change.Reverting:
		shown.Value, shown.Max = progress.Reached(), bulk.Records()
	}
	if step.Begun() || progress.Reached() > 0 {
		shown.Counts = r.counts(step, c.IsRunning())
	}
	return shown
}

func (r reader) number(n int) string { return r.say(locale.Number(float64(n), 0)) }

func (r reader) counts(step *changes.Step, running bool) (counts []count) {
	progress := step.Progress
	add := func(label string, n int) {
		if n > 0 {
			counts = append(counts, count{label, r.number(n)})
		}
	}
	add("Created", progress.Created)
	add("Updated", progress.Updated)
	add("Left out", progress.Left.Count)
	add("In doubt", step.InDoubt())
	if running && progress.Undo == nil {
		add("Still to do", step.NotReached())
	} else {
		add("Not sent", step.NotReached())
	}
	add("Undone", progress.Undone)
	add("Not taken back", progress.Kept.Count)
	if !running {
		add("Cannot be undone", progress.Done()-progress.Undone-progress.Undoable)
	}
	return counts
}

func (r reader) tally(t change.Tally) *tallyList {
	if t.Count == 0 {
		return nil
	}
	list := &tallyList{entryList: r.list(t.Samples)}
	if more := t.Count - len(t.Samples); more > 0 {
		list.More = r.number(more)
	}
	return list
}

// bulkLabel is the status of a bulk step. ok is false where that of any other step says it.
func (c card) bulkLabel(step *changes.Step) (label statusLabel, ok bool) {
	switch progress := step.Progress; {
	case progress.Undo != nil:
		return statusLabels[change.Reverting], true
	case c.IsRunning() && c.Status != change.Reverting && c.Done() == step.Position:
		return statusLabel{"Being applied", "info", "It goes on if you leave this page."}, true
	case step.Status == change.Unknown:
		return statusLabel{"Unknown", "danger", "It has stopped. The records in doubt may or may not have been " +
			"saved, and will not be sent again. Check them in Odoo."}, true
	case step.Status == change.Undone && progress.Undone < progress.Done():
		return statusLabel{"Partly undone", "warn", "Some of its records still stand."}, true
	case step.Status == change.Applied && step.Summary.Bulk.Records() == 0:
		return statusLabel{"Applied", "ok", "There was nothing to change."}, true
	case step.Status == change.Applied && progress.Done() == 0:
		return statusLabel{"Not applied", "warn", "All of its records were left out."}, true
	case step.Partial():
		return statusLabel{"Partly applied", "warn", "Some records were left out. All others were saved."}, true
	case step.Begun() && step.Status != change.Applied && step.Status != change.Undone && !c.Waits():
		return statusLabel{"Partly applied", "warn", "It stopped before its end. What was saved stands."}, true
	}
	return label, false
}

// findStep returns the proposal that the path names, and the step that the query does.
func (p pages) findStep(r *http.Request, req *signin.Request) (*changes.Proposal, *changes.Step, error) {
	proposal, err := p.changes.Find(r.Context(), req.User.ID, r.PathValue("id"))
	if err != nil {
		return nil, nil, err
	}
	position, _ := strconv.ParseUint(r.FormValue("step"), 10, 8) // anything else is the first step
	return proposal, proposal.Steps[min(int(position), len(proposal.Steps)-1)], nil
}

// download sends a file that a browser saves, and never shows.
func download(w http.ResponseWriter, name, mediaType string, data []byte) {
	web.Protect(w.Header())
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = w.Write(data) //nolint:gosec // never rendered as a page; fails only if the browser has gone
}

// csvOf serves a list that belongs to a step.
func (p pages) csvOf(
	name string, list func(context.Context, *changes.Proposal, *changes.Step) ([]byte, error),
) signin.Handler {
	return func(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
		proposal, step, err := p.findStep(r, req)
		if err != nil {
			return err
		}
		data, err := list(r.Context(), proposal, step)
		if err == nil {
			download(w, name, "text/csv; charset=utf-8", data)
		}
		return err
	}
}
