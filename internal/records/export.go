package records

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

const (
	// MaxExportRows is the size of the largest export.
	MaxExportRows = 100_000
	// exportBatchCells bounds what is in memory at once, and the length of one call to Odoo.
	exportBatchCells = 10_000
	maxExportBatch   = 1000
	// longTextCells is what a text or HTML value counts for, since one can be a whole mail.
	longTextCells = 100
	sampleRows    = 20
)

// Export is a checked selection of records and columns, to be read in batches.
type Export struct {
	// Labels puts what people see in Odoo in place of the names of fields and of a selection's values.
	Labels bool

	model   *Model
	ids     []int64
	columns []path
}

// Day is a date without a time, as its midnight in UTC.
type Day struct{ time.Time }

// OpenForExport is Open for a reader that shows every item of a list, since a file has no way to say what was cut.
func OpenForExport(ctx context.Context, caller *identity.Caller, view CompanyLang) (*Reader, error) {
	unbounded, config := *caller, *caller.Config
	config.RelatedItems, unbounded.Config = math.MaxInt, &config
	return Open(ctx, &unbounded, view)
}

// Export lists the records that go into a file, in their order. Records that are created later are left out.
func (m *Model) Export(ctx context.Context, selection Selection, fields []string) (*Export, error) {
	ids, columns, err := m.list(ctx, selection, fields)
	if err != nil {
		return nil, err
	}
	// Reading a few rows now finds the fields and links that Odoo cannot give, before any of the file is sent.
	export, sample := &Export{model: m, ids: ids, columns: columns.paths}, ids[:min(len(ids), sampleRows)]
	err = export.batch(ctx, sample, func([]any) error { return nil })
	if columns.optional != nil && mayBeFieldError(err) {
		_, export.columns, err = m.fetchLeniently(ctx, m.byIDs(sample), columns)
	}
	return export, err
}

// list gives all the selected records in their order, or fails if they are too many.
func (m *Model) list(ctx context.Context, selection Selection, fields []string) ([]int64, columnSet, error) {
	if m.needsSortInMemory(selection.Order) {
		return m.sortInMemory(ctx, selection, fields)
	}
	search, columns, err := m.prepare(ctx, selection, fields)
	if err != nil {
		return nil, columns, err
	}
	ids, err := m.firstIDs(ctx, search, MaxExportRows+1)
	if len(ids) > MaxExportRows {
		err = fault.New(fault.Invalid, "records.export_too_large", MaxExportRows)
	}
	return ids, columns, err
}

// firstIDs lists the ids of the first limit records that a search selects. It may return more.
func (m *Model) firstIDs(ctx context.Context, search odoo.Search, limit int) ([]int64, error) {
	if m.scope() != nil {
		return m.accessibleIDs(ctx, search)
	}
	search.Limit, search.Offset = limit, 0
	return m.reader.conn.SearchIDs(ctx, search)
}

// Len is the number of records.
func (e *Export) Len() int { return len(e.ids) }

// Columns names the columns.
func (e *Export) Columns() []string {
	names := make([]string, len(e.columns))
	for i, column := range e.columns {
		if names[i] = column.String(); e.Labels {
			names[i] = column.label()
		}
	}
	return names
}

// Each hands over every row. A cell is nil, a bool, a float64, a string, a Day, or a time.Time in the user's zone.
func (e *Export) Each(ctx context.Context, write func(row []any) error) error {
	cells := len(e.columns)
	for _, column := range e.columns {
		if kind := column.last().Type; kind == odoo.LongText || kind == odoo.HTML {
			cells += longTextCells
		}
	}
	for batch := range slices.Chunk(e.ids, min(maxExportBatch, max(1, exportBatchCells/cells))) {
		if err := e.batch(ctx, batch, write); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) batch(ctx context.Context, ids []int64, write func(row []any) error) error {
	rows, err := e.model.rowsByID(ctx, slices.Clone(ids), e.columns)
	// If the records link to too many others for one read, each half is read by itself.
	if half := len(ids) / 2; fault.Is(err, fault.Invalid) && half > 0 {
		if err := e.batch(ctx, ids[:half], write); err != nil {
			return err
		}
		return e.batch(ctx, ids[half:], write)
	}
	for _, id := range ids {
		if row, exists := rows[id]; exists && err == nil {
			for i, value := range row {
				if field := e.columns[i].last(); e.Labels && field.Type == odoo.Selection {
					value = optionLabels(field, value)
				}
				row[i] = cell(e.columns[i].last().Type, value)
			}
			err = write(row)
		}
	}
	return err
}

// label joins the steps with a slash, as Odoo's own exports do.
func (p path) label() string {
	labels := make([]string, len(p))
	for i, s := range p {
		labels[i] = string(s.field.Label)
	}
	return strings.Join(labels, "/")
}

// optionLabels takes one value, or the list that a path through lines gives.
func optionLabels(field *odoo.Field, value any) any {
	switch value := value.(type) {
	case string:
		return optionLabel(field, value)
	case []any:
		labels := make([]any, len(value))
		for i, item := range value {
			labels[i] = optionLabels(field, item)
		}
		return labels
	}
	return value
}

// cell turns a presented value into one for a spreadsheet: a link becomes its name, and a list a text.
func cell(fieldType odoo.FieldType, value any) any {
	switch value := value.(type) {
	case nil, bool, float64:
		return value
	case string:
		if fieldType.IsTime() {
			return timeCell(value)
		}
	}
	return cellText(fieldType, value)
}

func timeCell(text string) any {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return Day{day}
	}
	if moment, err := time.Parse(TimeLayout, text); err == nil {
		return moment
	}
	return text
}

func cellText(fieldType odoo.FieldType, value any) string {
	var items []string
	switch value := value.(type) {
	case nil:
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []int64:
		for _, id := range value {
			items = append(items, strconv.FormatInt(id, 10))
		}
	case []any:
		if link := odoo.LinkOf(value); fieldType == odoo.Many2one && link.ID != 0 {
			return link.Name
		}
		for _, item := range value {
			items = append(items, cellText(fieldType, item))
		}
	default:
		text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // it came from JSON
		return string(text)
	}
	return strings.Join(items, ", ")
}
