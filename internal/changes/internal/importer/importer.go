// Package importer turns the rows of a file into the records of a bulk step:
//
//	read the table → map its columns → read its cells → look up links → match records → add to the step
//
// What is wrong with a row leaves out that row. What is ambiguous becomes a question for the page.
package importer

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

// importer prepares one import.
type importer struct {
	env     *orm.Env
	model   *orm.Model
	known   *catalog.Model
	options change.ImportOptions
	work    *bulk.Work
	// now is in the time zone of the times in the file.
	now time.Time

	fields  *fieldSet
	table   *table.Table
	columns []*column
	rows    []*row

	summary change.Summary
	found   change.ImportSummary
}

// Prepare adds the records of an import to work, and returns the request to store and its summary.
func Prepare(ctx context.Context, env *orm.Env, request change.Request, work *bulk.Work) (*change.Prepared, error) {
	if request.Import == nil {
		return nil, errors.New("importer: the request has no options")
	}
	m := &importer{env: env, options: *request.Import, work: work, now: time.Now().In(env.Caller.User.Zone)}
	if err := m.open(ctx, request.Model); err != nil {
		return nil, err
	}
	if request.File == nil {
		work.Summary.Missing = locale.New("import.needs_file")
	} else if err := m.run(ctx, request.File.Data); err != nil {
		return nil, err
	}
	label, err := env.Conn.ModelLabel(ctx, env.SchemaKey(m.model.Name()))
	m.summary.Title = locale.New("import.title", label)
	m.summary.AppTitle = m.summary.Title
	request.Import, work.Summary.Import = &m.options, &m.found
	return &change.Prepared{Request: request, Summary: m.summary}, err
}

// open checks all that does not depend on the file, so that the person is not asked for one in vain.
func (m *importer) open(ctx context.Context, name string) (err error) {
	op, grant := policy.Create, m.env.Caller.Grant
	if !grant.Allows(name, op) && grant.Allows(name, policy.Write) {
		op = policy.Write
	}
	if m.model, err = m.env.Allowed(ctx, name, op); err != nil {
		return err
	}
	// The counts tell which records exist, and what they hold.
	if !grant.Allows(name, policy.Read) {
		return fault.New(fault.Denied, "import.needs_read", fault.Safe(name))
	}
	m.known = catalog.For(name)
	if m.fields, err = loadFields(ctx, m.env, m.model); err != nil {
		return err
	}
	return m.respellOptions(ctx)
}

func (m *importer) run(ctx context.Context, content []byte) (err error) {
	if err := m.readTable(ctx, content); err != nil || m.asks() {
		return err
	}
	if err := m.mapColumns(ctx); err != nil {
		return err
	}
	m.describeColumns()
	if m.describeKeys(); m.asks() {
		return nil
	}
	keys, err := m.keys(ctx)
	if err != nil {
		return m.leaveToPerson(err)
	}
	m.found.Matches = keys.names()
	if m.summary.NewestID, err = NewestID(ctx, m.env, m.model.Name()); err != nil {
		return err
	}
	m.readRows()
	if err := m.lookUpLinks(ctx); err != nil {
		return m.leaveToPerson(err)
	}
	if err := m.match(ctx, keys); err != nil {
		return m.leaveToPerson(err)
	}
	return m.summarize(ctx)
}

// asks reports whether a question is open, and then makes the step wait for it.
func (m *importer) asks() bool {
	open := false
	for _, choice := range m.found.Layout {
		open = open || choice.Chosen == ""
	}
	for _, column := range m.found.Columns {
		open = open || column.Question != nil && column.Question.Chosen == ""
	}
	if open {
		m.work.Summary.Missing = locale.New("import.needs_answer")
	}
	return open
}

// isWithPerson reports whether it is for the person to correct the import, rather than for the app.
func (m *importer) isWithPerson() bool {
	return m.options.Source == change.FromUpload || len(m.options.Layout)+len(m.options.Columns) > 0
}

// leaveToPerson keeps a file that is refused as it is mapped, so that the person can correct that.
// The refusal may quote the file, so the app does not hear it.
func (m *importer) leaveToPerson(err error) error {
	if !m.isWithPerson() || !fault.IsRefusal(err) {
		return err
	}
	m.work.Summary.Missing = locale.New("import.needs_correction")
	m.summary.Warnings = append(m.summary.Warnings, fault.From(err).Message)
	return nil
}

// warn tells the person, and the app if neither the file nor a field is hidden from it.
func (m *importer) warn(warning locale.Message) {
	m.summary.Warnings = append(m.summary.Warnings, warning)
	if m.options.Source != change.FromUpload && !m.env.Caller.Grant.HidesAnything() {
		m.summary.AppWarnings = append(m.summary.AppWarnings, warning)
	}
}
