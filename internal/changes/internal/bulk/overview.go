package bulk

import (
	"math"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// maxAlike bounds the warnings that differ only in the records which they name.
const maxAlike = 3

// overview is what the summaries of the chunks come to.
type overview struct {
	summary change.Summary
	// company is the one that Odoo acts in, and owners are those that the records belong to.
	company string
	owners  []string
	// omitted is true if there were more warnings than are kept.
	omitted bool
	sums    []*sum
	fields  []*fieldCount
}

// fieldCount counts the records that get a value in a field.
type fieldCount struct {
	field   *odoo.Field
	records int
}

// sum adds up a field over the records that have one currency.
type sum struct {
	field         *odoo.Field
	currency      string
	before, after float64
	// arithmetic is nil unless it is the same for all of the records.
	arithmetic *resolve.Arithmetic
}

func (o *overview) add(c checked) {
	own, all := c.prepared.Summary, &o.summary
	o.company, o.owners = c.resolved.Company.Name, orm.Unique(append(o.owners, c.prepared.Owners...))
	all.Entries = append(all.Entries, own.Entries[:min(len(c.records), change.MaxSamples-len(all.Entries))]...)
	all.Irreversible = all.Irreversible || own.Irreversible
	if all.Note.IsZero() {
		all.Note = own.Note
	}
	for _, warning := range own.Warnings {
		if o.keeps(warning) {
			all.Warnings = append(all.Warnings, warning)
			if slices.ContainsFunc(own.AppWarnings, warning.Equal) {
				all.AppWarnings = append(all.AppWarnings, warning)
			}
		}
	}
	for i := range c.records {
		e, before := editOf(c.resolved, i)
		for _, a := range e.Assignments {
			if o.countOf(a.Field).records++; a.Arithmetic != nil {
				currency, _ := e.Model.CurrencyOf(a.Field)
				o.sumOf(a, before.Link(currency).Name).add(a, before, e.AsRead(before))
			}
		}
	}
}

func (o *overview) countOf(field *odoo.Field) *fieldCount {
	at := slices.IndexFunc(o.fields, func(c *fieldCount) bool { return c.field.Name == field.Name })
	if at < 0 {
		at, o.fields = len(o.fields), append(o.fields, &fieldCount{field: field})
	}
	return o.fields[at]
}

// writtenFields names each field that some record gets a value in.
func (o *overview) writtenFields() locale.Message {
	words := make([]locale.Message, len(o.fields))
	for i, c := range o.fields {
		words[i] = locale.New("bulk.field_in", describe.Label(c.field), locale.Number(float64(c.records), 0))
	}
	return locale.Join(", ", words...)
}

func (o *overview) keeps(warning locale.Message) bool {
	alike := 0
	for _, kept := range o.summary.Warnings {
		if kept.Equal(warning) {
			return false
		} else if kept.Code() == warning.Code() {
			alike++
		}
	}
	o.omitted = o.omitted || alike == maxAlike
	return alike < maxAlike && !goesWithoutSaying(warning)
}

// goesWithoutSaying is true of the warning that records are saved in parts, as those of every bulk step are.
func goesWithoutSaying(warning locale.Message) bool { return warning.Has("warning.one_after_another") }

// Surprise refuses some records of a step that would now do what its page has not warned of. The records of an import
// are expected to, since they link to those of its earlier rows only when they are sent.
func Surprise(kind change.Kind, shown, now change.Summary) error {
	isNew := func(warning locale.Message) bool {
		isAlike := func(old locale.Message) bool { return old.Code() == warning.Code() }
		return !slices.ContainsFunc(shown.Warnings, isAlike) && !goesWithoutSaying(warning)
	}
	switch {
	case now.Irreversible && !shown.Irreversible:
		return fault.New(fault.Invalid, "bulk.irreversible")
	case kind != change.Import && slices.ContainsFunc(now.Warnings, isNew):
		return fault.New(fault.Invalid, "bulk.new_effect")
	}
	return nil
}

func (o *overview) sumOf(a *resolve.Assignment, currency string) *sum {
	at := slices.IndexFunc(o.sums, func(s *sum) bool { return s.field.Name == a.Field.Name && s.currency == currency })
	if at < 0 {
		at, o.sums = len(o.sums), append(o.sums, &sum{field: a.Field, currency: currency, arithmetic: a.Arithmetic})
	}
	return o.sums[at]
}

func (s *sum) add(a *resolve.Assignment, before, after odoo.Record) {
	old, _ := before[s.field.Name].(float64)
	calculated, _ := after[s.field.Name].(float64)
	if s.before, s.after = s.before+old, s.after+calculated; s.arithmetic != nil && *s.arithmetic != *a.Arithmetic {
		s.arithmetic = nil
	}
}

func (s *sum) row() change.Row {
	row := change.Row{Label: describe.Label(s.field), Field: s.field.Name, Old: s.show(s.before), New: s.show(s.after)}
	if a := s.arithmetic; a != nil && a.Multiplies {
		row.Label = locale.New("bulk.each_times", row.Label, locale.Number(a.Operand, 0))
	} else if a != nil {
		row.Label = locale.New("bulk.each_plus", row.Label, locale.Number(a.Operand, 0))
	}
	return row
}

func (s *sum) show(total float64) *locale.Message {
	const precision = 1e6 // beyond it is only what thousands of binary fractions add up to
	if total = math.Round(total*precision) / precision; s.field.Type == odoo.Integer {
		return new(locale.Number(total, 0))
	}
	return new(locale.Amount(total, s.currency))
}

// Finish completes a step's request and summary with what its chunks come to, and gives it its fingerprint.
func (w *Work) Finish(prepared *change.Prepared) {
	request, summary, chunks := &prepared.Request, &prepared.Summary, w.shown.summary
	request.InBulk, request.IDs, request.Values = true, nil, nil
	if file := request.File; file != nil {
		file.Sum = change.Digest(file.Data)
	}
	for _, s := range w.shown.sums {
		w.Summary.Sums = append(w.Summary.Sums, s.row())
	}
	w.Summary.HasReport, w.Summary.Company = w.Report != nil, w.env.CompanyID()
	if summary.Entries == nil {
		summary.Entries = chunks.Entries
	}
	if own := w.env.Caller.User.Company; w.Summary.Company == own.ID { // a step without chunks has it too
		w.shown.company = own.Name
	}
	summary.Company = describe.Companies(w.shown.company, w.shown.owners)
	summary.Warnings = append(summary.Warnings, chunks.Warnings...)
	if w.shown.omitted {
		summary.Warnings = append(summary.Warnings, locale.New("bulk.more_warnings"))
	}
	if request.Import == nil || request.Import.Source != change.FromUpload { // they may tell what the file holds
		summary.AppWarnings = append(summary.AppWarnings, chunks.AppWarnings...)
	}
	summary.Note = locale.Join(" ", summary.Note, chunks.Note)
	summary.Bulk, summary.Irreversible, summary.Binds = &w.Summary, chunks.Irreversible, true

	basis := []string{orm.JSON(request), orm.JSON(w.Summary)}
	for _, chunk := range w.Chunks {
		basis = append(basis, change.Digest([]byte(chunk)))
	}
	prepared.Fingerprint, prepared.Risky = change.Digest([]byte(orm.JSON(basis))), true
}
