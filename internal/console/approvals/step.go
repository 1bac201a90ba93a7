package approvals

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/locale"
)

// stepCard is a step on a page.
type stepCard struct {
	*changes.Step
	// Number is its place in a plan, such as "3" or, for similar steps, "3–7".
	Number, Title string
	// URL leads to the record that the title names, and Source is the number of the step that makes that record.
	URL, Source string
	Label       statusLabel
	// Problem says why it is not simply done, or why it is asked about again.
	Problem  string
	Warnings []string
	// NoUndo is the warning that every known action has. A page sets it apart, so that the others stand out.
	NoUndo string
	// Waits is true while it is still to be decided on.
	Waits, FirstIrreversible bool
	// FilePath serves the file that it would store, and Picture is true if that can be previewed.
	FilePath string
	Picture  bool

	Condition string
	Bulk      *bulkCard
	Import    *importCard

	Proposed                             entryList
	Journal, Changed, Remaining, Skipped *entryList
	// Outline stands for the journal of a plan's step, which is then folded away.
	Outline []entry
}

func newStepCard(frame web.Frame, c card, step *changes.Step) stepCard {
	r, outcome := reader{frame.Language}, step.Outcome
	shown := stepCard{
		Step: step, Number: strconv.Itoa(step.Position + 1), Title: r.say(step.Summary.Title), Label: c.labelOf(step),
		Waits: c.Waits() && step.Status == change.Pending,
		Problem: cmp.Or(
			frame.Words(outcome.UndoRefusal), frame.Words(outcome.StaleReason), frame.Words(outcome.Problem)),
		Changed: layOut(outcome.Changed, r.differences), Remaining: layOut(outcome.Remaining, r.list),
		Skipped: layOut(outcome.Skipped, r.list),
	}
	if shown.Condition = r.say(step.Summary.Condition); step.IsBulk() {
		shown.Bulk = newBulkCard(r, c, step)
	}
	if step.Request.Kind == change.Import {
		shown.Import = newImportCard(frame, c, step)
	}
	for _, warning := range step.Summary.Warnings {
		if !warning.Has("warning.known_action") {
			shown.Warnings = append(shown.Warnings, r.say(warning))
		} else if !c.IsPlan() { // whose page marks where that begins
			shown.NoUndo = r.say(warning)
		}
	}
	if shown.Changed != nil && len(step.Summary.Entries) == 1 && len(outcome.Changed) == 1 {
		shown.Changed.Entries[0].Name = "" // the title has it
	}
	shown.propose(r, c.IsPlan())
	kind := step.Request.Kind
	if kind != change.Delete {
		shown.Journal = layOut(outcome.Journal, r.list)
	}
	if c.IsPlan() && (kind == change.Create || kind == change.Action) && outcome.Differing == nil &&
		step.Status != change.Undone {
		shown.Outline = r.outline(outcome.Journal)
	}
	if file := step.Request.File; shown.Waits && file != nil && !file.Asked() && !step.IsBulk() {
		shown.FilePath = c.Path() + "/file"
		if step.Position > 0 {
			shown.FilePath += "?step=" + strconv.Itoa(step.Position)
		}
	}
	return shown
}

// layOut returns nil if there are no entries.
func layOut(entries []change.Entry, as func([]change.Entry) entryList) *entryList {
	if entries == nil {
		return nil
	}
	return new(as(entries))
}

// propose lays out the step's summary, without what its title or an earlier step has said.
func (s *stepCard) propose(r reader, inPlan bool) {
	entries, request, title := slices.Clone(s.Summary.Entries), s.Request, s.Summary.Title
	if len(entries) == 0 {
		return
	}
	ofEarlierStep := slices.ContainsFunc(request.IDs, func(id int64) bool { return id < 0 })
	if request.Kind == change.Action {
		for i, e := range entries {
			if e.Effect == change.Added {
				entries[i] = withoutParty(e, e.Name)
			} else if i == 0 && ofEarlierStep {
				entries[i] = withoutParty(e, title)
			}
		}
	}
	first := &entries[0]
	switch source := first.Name.Args("summary.of_step"); {
	case request.Kind == change.Create && len(entries) == 1:
		first.Name, first.Effect = locale.Message{}, ""
	case !inPlan || len(request.IDs) != 1 || !first.Detail.IsZero() || first.Effect != "":
	case source != nil:
		if first.Name = (locale.Message{}); !title.Has("summary.of_step") {
			s.Source = source[0].String()
		}
	case names(title, first.Name):
		s.URL, first.Name, first.URL = first.URL, locale.Message{}, ""
	}
	s.Proposed = r.list(entries)
	s.Proposed.Entries = slices.DeleteFunc(s.Proposed.Entries, func(e entry) bool {
		return e.Name == "" && e.Effect == "" && !e.HasFields()
	})
	if request.Kind == change.Action && ofEarlierStep && s.Changed == nil {
		for i, e := range s.Proposed.Entries {
			s.Proposed.Entries[i].Repeated = e.Lines != nil && e.Totals != nil
		}
	}
}

// names reports whether a title has all of a record's name.
func names(title, name locale.Message) bool {
	return !name.IsZero() && strings.Contains(title.String(), name.String())
}

// withoutParty drops the row of the customer or vendor whom a name such as "invoice for Acme" has.
func withoutParty(e change.Entry, name locale.Message) change.Entry {
	for _, code := range []locale.Code{"summary.for_party", "summary.from_party"} {
		if args := name.Args(code); args != nil {
			e.Rows = slices.DeleteFunc(slices.Clone(e.Rows), func(row change.Row) bool {
				return row.Role != change.Notice && row.Detail.IsZero() && onlyValue(row) == args[1].String()
			})
		}
	}
	return e
}

// joinSimilar makes one card, with a table, of each series of steps that set like fields of like records.
func (r reader) joinSimilar(steps []stepCard) (joined []stepCard) {
	for len(steps) > 0 {
		var entries []change.Entry
		for _, step := range steps {
			if !step.isPlain() || step.Request.Model != steps[0].Request.Model {
				break
			}
			entries = append(entries, step.Summary.Entries[0])
		}
		if !areAlike(entries) {
			joined, steps = append(joined, steps[0]), steps[1:]
			continue
		}
		all, t := steps[0], r.recordsTable(entries)
		for i, step := range steps[:len(entries)] {
			row := &t.Groups[0].Rows[i]
			if row.Effect = ""; names(step.Summary.Title, entries[i].Name) {
				row.Name = step.Number + " " + step.Title
			} else {
				row.Name = step.Number + " " + step.Title + ": " + row.Name
			}
		}
		t.Label, all.Proposed, all.URL, all.Source = "Step", entryList{Table: t}, "", ""
		all.Number += "–" + steps[len(entries)-1].Number
		all.Title = fmt.Sprint(len(entries), " similar steps")
		joined, steps = append(joined, all), steps[len(entries):]
	}
	return joined
}

// isPlain reports whether a step waits, and has nothing to show but the fields of one record.
func (s *stepCard) isPlain() bool {
	return s.Waits && (s.Request.Kind == change.Create || s.Request.Kind == change.Update) &&
		len(s.Summary.Entries) == 1 && len(s.Summary.Warnings) == 0 && !s.Summary.Irreversible &&
		s.Problem == "" && s.Changed == nil && s.Request.File == nil && s.Condition == ""
}
