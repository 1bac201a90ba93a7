package download

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats: a report is a PDF, and an export one of the others.
const (
	PDF  Format = "pdf"
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// MediaType is the format's Content-Type.
func (f Format) MediaType() string {
	return map[Format]string{
		PDF: "application/pdf", CSV: "text/csv; charset=utf-8",
		XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	}[f]
}

// Request is a file as an app asked for it. Nothing in it has been checked.
type Request struct {
	Format Format
	Model  string
	View   records.CompanyLang

	// A report has these.
	Report string  `json:",omitzero"`
	IDs    []int64 `json:",omitzero"`

	// An export has these.
	Domain          string   `json:",omitzero"`
	Query           string   `json:",omitzero"`
	Fields          []string `json:",omitzero"`
	Order           string   `json:",omitzero"`
	IncludeArchived bool     `json:",omitzero"`
	Labels          bool     `json:",omitzero"`

	// The spreadsheet of a business report has this, and no model.
	BusinessReport *records.ReportRequest `json:",omitzero"`
}

// File is a request that policy allows, ready to be written.
type File struct {
	Name, Model string
	Format      Format
	// Records is how many it covers, and Columns what an export shows of each.
	Records int
	Columns []string
	Notes   []string
	// Write makes the file.
	Write func(context.Context, io.Writer) error
}

// Prepare checks a request for a caller.
func Prepare(ctx context.Context, caller *identity.Caller, request Request) (*File, error) {
	if request.BusinessReport != nil {
		return prepareReport(ctx, caller, request)
	}
	reader, err := records.OpenForExport(ctx, caller, request.View)
	if err != nil {
		return nil, err
	}
	model, err := reader.Model(ctx, request.Model)
	if err != nil {
		return nil, err
	}
	file := &File{
		Name: model.Name() + " " + time.Now().In(caller.User.Zone).Format(time.DateOnly), Model: model.Name(),
		Format: request.Format,
	}
	if request.Format == PDF {
		err = file.report(ctx, model, request)
	} else {
		err = file.export(ctx, model, request)
	}
	file.Name, file.Notes = fileName(file.Name)+"."+string(file.Format), reader.Notes()
	return file, err
}

func (f *File) report(ctx context.Context, model *records.Model, request Request) error {
	printout, err := model.Printout(ctx, request.Report, request.IDs)
	if err != nil {
		return err
	}
	f.Name, f.Records = cmp.Or(printout.Title, f.Name), len(printout.IDs)
	f.Write = func(ctx context.Context, w io.Writer) error {
		pdf, err := printout.PDF(ctx)
		if err == nil {
			_, err = w.Write(pdf)
		}
		return err
	}
	return nil
}

func (f *File) export(ctx context.Context, model *records.Model, request Request) error {
	filter, err := domain.Parse(request.Domain)
	if err != nil {
		return err
	}
	export, err := model.Export(ctx, records.Selection{
		Domain: filter, Name: request.Query, Order: request.Order, IncludeArchived: request.IncludeArchived,
	}, request.Fields)
	if err != nil {
		return err
	}
	export.Labels = request.Labels
	f.Records, f.Columns = export.Len(), export.Columns()
	f.writes(export.Each)
	return nil
}

// writes makes the file a spreadsheet of some rows.
func (f *File) writes(each func(context.Context, func([]any) error) error) {
	write := writeCSV
	if f.Format == XLSX {
		write = writeXLSX
	}
	f.Write = func(ctx context.Context, w io.Writer) error {
		return write(w, f.Columns, func(row func([]any) error) error { return each(ctx, row) })
	}
}

// rows calls a function with each row of a table, until it fails.
type rows func(each func([]any) error) error

// fileName keeps what every file system takes.
func fileName(title string) string {
	safe := strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	return cmp.Or(fmt.Sprintf("%.80s", strings.Join(safe, "-")), "download")
}
