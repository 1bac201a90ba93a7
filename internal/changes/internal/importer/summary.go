package importer

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/sheet"
	"odoo-mcpd/internal/odoo"
)

// maxSamples is how many rows of each kind the page shows.
const maxSamples = 5

// rowsByFate is the rows by what becomes of them.
type rowsByFate struct{ created, updated, unchanged, duplicates, invalid []*row }

func sortRows(rows []*row) (by rowsByFate) {
	for _, r := range rows {
		switch {
		case r.problem != nil:
			by.invalid = append(by.invalid, r)
		case r.repeats != nil:
			by.duplicates = append(by.duplicates, r)
		case r.record == nil:
			by.created = append(by.created, r)
		case r.changed != nil:
			by.updated = append(by.updated, r)
		default:
			by.unchanged = append(by.unchanged, r)
		}
	}
	return by
}

func first(rows []*row) []*row { return rows[:min(len(rows), maxSamples)] }

// summarize counts the rows, and shows the first of each kind.
func (m *importer) summarize(ctx context.Context) (err error) {
	by := sortRows(m.rows)
	m.found.Counts = &change.ImportCounts{
		Rows: len(m.rows), New: len(by.created), Updated: len(by.updated), Unchanged: len(by.unchanged),
		Duplicates: len(by.duplicates), Invalid: len(by.invalid),
	}
	m.found.Unchanged, m.found.Duplicates, m.found.Invalid = notes(by.unchanged), notes(by.duplicates), notes(by.invalid)
	for _, r := range first(by.invalid) {
		m.found.AppReasons = append(m.found.AppReasons, m.reasonForApp(r))
	}
	if len(by.invalid) > 0 {
		if m.work.Report, err = m.report(by.invalid); err != nil {
			return err
		}
	}
	if len(by.created)+len(by.updated)+len(by.unchanged) == 0 {
		return m.leaveToPerson(fault.New(fault.Invalid, "import.all_invalid", locale.Join(" ", m.found.AppReasons...)))
	}
	m.warnOfUpdates(by.updated)
	// A row that has found the wrong record most likely renames it.
	renamed := slices.DeleteFunc(slices.Clone(by.updated), func(r *row) bool { return !r.renames() })
	others := slices.DeleteFunc(by.updated, (*row).renames)
	for _, r := range slices.Concat(first(by.created), first(append(renamed, others...))) {
		entry, err := m.sample(ctx, r)
		if err != nil {
			return err
		}
		m.summary.Entries = append(m.summary.Entries, entry)
	}
	return nil
}

func notes(rows []*row) (list []change.RowNote) {
	for _, r := range first(rows) {
		list = append(list, change.RowNote{Row: r.Number, Name: r.name(), Note: r.reason()})
	}
	return list
}

// reason says why a row is left out. It is empty if it is not.
func (r *row) reason() locale.Message {
	switch {
	case r.column != nil:
		return locale.Join(": ", locale.Text(r.column.name()), fault.From(r.problem).Message)
	case r.problem != nil:
		return fault.From(r.problem).Message
	case r.repeats != nil:
		return locale.New("import.repeats_row", r.repeats.Number)
	}
	return locale.Message{}
}

// reasonForApp quotes nothing of a file that the person uploaded.
func (m *importer) reasonForApp(r *row) locale.Message {
	reason := r.reason()
	if m.options.Source == change.FromUpload {
		if reason = locale.Text(fault.From(r.problem).Redacted()); r.column != nil {
			reason = locale.Join(": ", locale.Text(r.column.String()), reason)
		}
	}
	return locale.New("import.in_row", r.Number, reason)
}

// report is a CSV file of some rows with their reasons. Once corrected, it can be imported itself.
func (m *importer) report(rows []*row) ([]byte, error) {
	var file bytes.Buffer
	writer, err := sheet.NewCSV(&file)
	if err != nil {
		return nil, err
	}
	write := func(number, reason string, source *row) {
		line := []string{number, sheet.Text(reason)}
		for _, cell := range source.Cells {
			line = append(line, sheet.Text(cell.Text))
		}
		_ = writer.Write(line) // memory takes every write
	}
	header := &row{Row: m.table.Header}
	write(locale.New("import.report_row").String(), locale.New("import.report_reason").String(), header)
	for _, r := range rows {
		write(strconv.Itoa(r.Number), r.reason().String(), r)
	}
	writer.Flush()
	return file.Bytes(), writer.Error()
}

// warnOfUpdates points out the matches that the person may not expect.
func (m *importer) warnOfUpdates(updated []*row) {
	var renamed, archived int
	for _, r := range updated {
		if r.renames() {
			renamed++
		}
		if r.record.isArchived() && r.values["active"] != true {
			archived++
		}
	}
	if renamed > 0 {
		m.warn(locale.New("import.renamed", renamed))
	}
	if archived > 0 {
		m.warn(locale.New("import.archived", archived))
	}
}

// sample shows a row as the record that it creates, or as what it changes.
func (m *importer) sample(ctx context.Context, r *row) (change.Entry, error) {
	fields, before := r.changed, odoo.Record(nil)
	if r.record == nil {
		fields = slices.DeleteFunc(m.mapped(), isID)
	} else if named, err := m.env.Read(ctx, m.model, []int64{r.record.ID()}); err != nil {
		return change.Entry{}, err
	} else {
		before = orm.Merged(append(named, r.record.Record)...)
	}
	after := odoo.Record{}
	fields = slices.DeleteFunc(slices.Clone(fields), func(field *odoo.Field) bool {
		if after[field.Name] = r.values[field.Name]; r.steps[field.Name] != "" && field.Type == odoo.Many2one {
			step := change.FindStep(m.env.Plan.Names, r.steps[field.Name])
			after[field.Name] = []any{float64(change.PlannedID(step, 0)), ""}
		}
		return after[field.Name] == nil
	})
	if err := m.nameLinks(ctx, fields, after); err != nil {
		return change.Entry{}, err
	}
	entry, err := describe.Diff(ctx, m.env, m.model, fields, before, orm.Merged(before, after))
	if r.record == nil {
		entry.Name, entry.URL, entry.Effect = locale.Text(r.name()), "", change.Added
	}
	entry.Detail = locale.New("import.row", r.Number)
	return entry, err
}

// nameLinks replaces what a cell calls a linked record with the name of the one that was found.
func (m *importer) nameLinks(ctx context.Context, fields []*odoo.Field, values odoo.Record) error {
	for _, field := range fields {
		id := values.Link(field.Name).ID
		if field.Type != odoo.Many2one || id <= 0 {
			continue
		}
		comodel, err := m.model.Linked(ctx, field)
		if err != nil {
			return err
		}
		found, err := m.env.Read(ctx, comodel, []int64{id})
		if err != nil {
			return err
		}
		for _, record := range found {
			values[field.Name] = []any{float64(id), record.Text("display_name")}
		}
	}
	return nil
}
