package approvals

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	tablefile "odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// These start the names of the form's fields. The key of a choice follows.
const (
	layoutPrefix = "layout."
	columnPrefix = "column."
)

// importCard is what only an import shows.
type importCard struct {
	web.Frame
	*change.ImportSummary
	Options *change.ImportOptions
	// Path is the proposal's page, and Fingerprint and Position say in a form what is revised.
	Path, Fingerprint string
	Position          int
	FileName          string
	// Revisable is true while the person can correct it here, and Incomplete if they must.
	Revisable, Incomplete bool
	// Questions are the choices that are still open.
	Questions []choiceField
}

// choiceField is a choice in a form.
type choiceField struct {
	change.Choice
	Name string
}

func newImportCard(frame web.Frame, c card, step *changes.Step) *importCard {
	shown := &importCard{
		Frame: frame, ImportSummary: step.Summary.Bulk.Import, Options: step.Request.Import,
		Path: c.Path(), Fingerprint: c.Fingerprint, Position: step.Position,
		Revisable:  c.Waits() && step.Status == change.Pending && step.Progress.Reached() == 0,
		Incomplete: !step.Summary.Bulk.Missing.IsZero(),
	}
	if file := step.Request.File; file != nil && shown.Options.Source != change.FromCall {
		shown.FileName = file.Name
	}
	shown.Questions = shown.choices(true)
	return shown
}

// choices lists those that are open, or else those that are answered.
func (c *importCard) choices(open bool) (fields []choiceField) {
	for _, choice := range c.Layout {
		fields = append(fields, choiceField{choice, layoutPrefix + choice.Key})
	}
	for _, column := range c.Columns {
		if column.Question != nil {
			fields = append(fields, choiceField{*column.Question, columnPrefix + column.Question.Key})
		}
	}
	return slices.DeleteFunc(fields, func(field choiceField) bool { return open != (field.Chosen == "") })
}

// Answered are the choices that the person can still change.
func (c *importCard) Answered() []choiceField { return c.choices(false) }

// Answer is the option that was chosen.
func (f choiceField) Answer() locale.Message { return optionLabel(f.Options, f.Chosen) }

func optionLabel(options []change.Option, value string) locale.Message {
	if at := slices.IndexFunc(options, func(option change.Option) bool { return option.Value == value }); at >= 0 {
		return options[at].Label
	}
	return locale.Message{}
}

// FieldOf is the label of a column's field. It is empty if the column is left out.
func (c *importCard) FieldOf(column change.ImportColumn) string {
	return c.Words(optionLabel(c.Fields, column.Field))
}

// MatchesOn reports whether a field is among those that were chosen to find the records.
func (c *importCard) MatchesOn(field string) bool { return slices.Contains(c.Options.MatchOn, field) }

// Matching says how a row finds its record.
func (c *importCard) Matching() string {
	var ways []string
	for _, fields := range c.Matches {
		var labels []string
		for _, name := range fields {
			labels = append(labels, c.Words(optionLabel(c.Keys, name)))
		}
		ways = append(ways, strings.Join(labels, " and "))
	}
	return cmp.Or(strings.Join(ways, ", or else "), "All of its values")
}

// Tiles are the counts of the rows.
func (c *importCard) Tiles() []count {
	r, counts, unchanged := reader{c.Language}, c.Counts, "Unchanged"
	if c.Options.Skip {
		unchanged = "Found, and skipped"
	}
	return []count{
		{"New", r.number(counts.New)},
		{"Updated", r.number(counts.Updated)},
		{unchanged, r.number(counts.Unchanged)},
		{"Duplicates", r.number(counts.Duplicates)},
		{"Invalid", r.number(counts.Invalid)},
	}
}

// rowList is the first of the rows of one kind that are not sent.
type rowList struct {
	Title string
	Count int
	Rows  []change.RowNote
	Open  bool
}

// RowLists leaves out the kinds of which there is no row.
func (c *importCard) RowLists() []rowList {
	return slices.DeleteFunc([]rowList{
		{"Invalid, and left out", c.Counts.Invalid, c.Invalid, c.Revisable},
		{"Duplicates within the file, and left out", c.Counts.Duplicates, c.Duplicates, false},
		{"Already in Odoo, and left as they are", c.Counts.Unchanged, c.Unchanged, false},
	}, func(list rowList) bool { return list.Count == 0 })
}

// TakesUpload reports whether the person supplies the file.
func (c *importCard) TakesUpload() bool { return c.Options.Source == change.FromUpload }

// Limits says what an upload may be.
func (*importCard) Limits() string {
	return web.Number(tablefile.MaxBytes>>20) + " MB and " + web.Count(tablefile.MaxRows, "row")
}

func (p pages) mountImport(mux *http.ServeMux, people *signin.Service) {
	limit := signin.BodyLimit(tablefile.MaxBytes + formAllowance)
	mux.Handle("POST "+Path+"/{id}/import", people.Page(p.reviseImport, limit))
}

// reviseImport takes an import's file, or the person's corrections and answers.
func (p pages) reviseImport(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	proposal, step, err := p.findStep(r, req)
	if err != nil {
		return err
	} else if step.Request.Kind != change.Import {
		return fault.New(fault.Invalid, "bulk.not_revisable")
	}
	uploads, err := uploaded(r)
	if err != nil {
		return err
	}
	revision := changes.Revision{
		ID: proposal.ID, Fingerprint: r.PostFormValue("seal"), Position: step.Position, Import: *step.Request.Import,
	}
	if len(uploads) > 0 && revision.Import.Source == change.FromUpload {
		revision.Upload, revision.Import.Layout, revision.Import.Columns = &uploads[0], nil, nil
	} else {
		correct(&revision.Import, step.Summary.Bulk.Import, r.PostForm)
	}
	if _, err := p.changes.Revise(r.Context(), req.Caller, revision); err != nil {
		return p.showProposal(w, r, req, err)
	}
	web.Redirect(w, card{Proposal: proposal}.Path(), "")
	return nil
}

// correct sets the options to what a form says, which showed a summary.
func correct(options *change.ImportOptions, shown *change.ImportSummary, form url.Values) {
	if form.Has("on_match") {
		options.MatchOn, options.Skip = form["match_on"], form.Get("on_match") == "skip"
	}
	options.Layout, options.Columns = withPrefix(form, layoutPrefix), withPrefix(form, columnPrefix)
	// What follows a choice that has changed, such as the header and the columns of another sheet, is found anew.
	changed := slices.IndexFunc(shown.Layout, func(c change.Choice) bool { return options.Layout[c.Key] != c.Chosen })
	if changed >= 0 {
		options.Columns = nil
		for _, later := range shown.Layout[changed+1:] {
			delete(options.Layout, later.Key)
		}
	}
}

func withPrefix(form url.Values, prefix string) map[string]string {
	values := map[string]string{}
	for name := range form {
		if key, ok := strings.CutPrefix(name, prefix); ok {
			values[key] = form.Get(name)
		}
	}
	return values
}
