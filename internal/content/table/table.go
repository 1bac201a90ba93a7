// Package table reads a CSV file or a workbook, as people save them, into a header and rows. It also reads the
// numbers and dates of a column. Where a file can be read in two ways, it says so rather than guess.
package table

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/fault"
)

// The limits of a table.
const (
	MaxBytes   = 10 << 20
	MaxRows    = 20_000
	MaxColumns = 200
)

// Cell is that of a workbook, for a CSV file too.
type Cell = extract.Cell

// Row is that of a workbook, for a CSV file too.
type Row = extract.Row

// Options say how to read a file. What is left out is found from the file.
type Options struct {
	Encoding, Sheet string
	HeaderRow       int
	// Known reports whether a text is a header that the caller expects. That tells the header from a title.
	Known func(text string) bool
}

// Table is the rows under a header. No row and no column is empty.
type Table struct {
	Header Row
	// Letters has the name that a spreadsheet gives each column.
	Letters []string
	// Rows each have a cell for every column.
	Rows []Row

	// Top are the first rows of the sheet, the header among them.
	Top []Row
	// Sheets names those of a workbook that hold something, and Sheet the one that was read.
	// SheetUnsure is true if another may just as well be meant.
	Sheets      []string
	Sheet       string
	SheetUnsure bool
	// Encodings are those that a file may be in which is not Unicode. Unless Options chose one, the first was used.
	Encodings []Encoding
	// Overlong has the numbers of the rows of a CSV file that have more cells than its header.
	Overlong map[int]bool
}

// Read reads a file. Its content decides its kind.
func Read(ctx context.Context, content []byte, options Options) (*Table, error) {
	file, t := extract.File{Content: content, Encoding: options.Encoding}, &Table{}
	var rows []Row
	var err error
	switch {
	case len(content) > MaxBytes:
		return nil, ErrTooLarge()
	case file.IsOldOffice():
		return nil, fault.New(fault.Invalid, "table.old_format")
	case file.IsZip():
		rows, err = t.readWorkbook(ctx, content, options)
	case isOtherFormat(content):
		return nil, errNoTable()
	default:
		rows, err = t.readCSV(file, options)
	}
	if fault.Has(err, "content.unsupported_file") {
		return nil, errNoTable()
	} else if err != nil {
		return nil, err
	}
	return t, t.layOut(rows, options, !file.IsZip())
}

// ErrTooLarge refuses a file for its size.
func ErrTooLarge() error { return fault.New(fault.Invalid, "table.too_large", MaxBytes>>20) }

// CheckSize refuses a table that is empty or past the limits.
func CheckSize(rows, columns int) error {
	switch {
	case rows <= 0 || columns == 0:
		return errNoRows()
	case rows > MaxRows:
		return fault.New(fault.Invalid, "table.too_many_rows", MaxRows)
	case columns > MaxColumns || rows*columns > extract.MaxTableCells:
		return errTooWide()
	}
	return nil
}

func errNoTable() error { return fault.New(fault.Invalid, "table.not_a_table") }

// isOtherFormat reports whether a file that may be all text is yet no table: a web page, XML, JSON or a PDF.
func isOtherFormat(content []byte) bool {
	kind, _, _ := strings.Cut(http.DetectContentType(content), ";")
	start := strings.Join(strings.Fields(string(content[:min(len(content), 64)])), "")
	return slices.Contains([]string{"text/html", "text/xml", "application/pdf"}, kind) ||
		strings.HasPrefix(start, `[{"`) || strings.HasPrefix(start, `{"`)
}

// readWorkbook returns the rows of the sheet that was chosen, or else of the one with the most known headers.
func (t *Table) readWorkbook(ctx context.Context, content []byte, options Options) (chosen []Row, err error) {
	sheets, err := extract.Sheets(ctx, content)
	most := -1
	for _, sheet := range sheets {
		rows := slices.DeleteFunc(sheet.Rows, func(row Row) bool { return !tidy(row.Cells) })
		if len(rows) < 2 {
			continue
		}
		t.Sheets = append(t.Sheets, sheet.Name)
		known := findHeader(rows, options.Known).known
		if sheet.Name == options.Sheet {
			known = MaxColumns * 3
		}
		// Another sheet that fits nearly as well may be the one that is meant.
		t.SheetUnsure = most >= 0 && 2*min(known, most) >= max(known, most) || t.SheetUnsure && known <= 2*most
		if known > most {
			t.Sheet, chosen, most = sheet.Name, rows, known
		}
	}
	return chosen, err
}

// layOut splits rows into the header and those under it, and drops the columns that hold nothing.
func (t *Table) layOut(rows []Row, options Options, isCSV bool) error {
	if len(rows) < 2 {
		return errNoRows()
	}
	t.Top = rows[:min(len(rows)-1, maxTopRows)]
	at := slices.IndexFunc(t.Top, func(row Row) bool { return row.Number == options.HeaderRow })
	if at < 0 {
		at = findHeader(rows, options.Known).index
	}
	header, body := rows[at], rows[at+1:]
	columns := filledColumns(rows[at:])
	if err := CheckSize(len(body), len(columns)); err != nil {
		return err
	}
	t.Overlong = map[int]bool{}
	for _, row := range body {
		if isCSV && slices.ContainsFunc(row.Cells[min(len(header.Cells), len(row.Cells)):], isFilled) {
			t.Overlong[row.Number] = true
		}
	}
	t.Top = slices.Clone(t.Top)
	t.Header, t.Rows = pick(header, columns), body
	for i, row := range body {
		t.Rows[i] = pick(row, columns)
	}
	for _, column := range columns {
		t.Letters = append(t.Letters, Letter(column))
	}
	return nil
}

func errNoRows() error { return fault.New(fault.Invalid, "table.no_rows") }

func errTooWide() error {
	return fault.New(fault.Invalid, "table.too_wide", MaxColumns, extract.MaxTableCells)
}

// Letter names a column, which is counted from 0, as a spreadsheet does.
func Letter(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return Letter(column/26-1) + letter
}

func isFilled(cell Cell) bool { return cell.Text != "" }

func filledColumns(rows []Row) (columns []int) {
	widest := slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(len(a.Cells), len(b.Cells)) })
	filled := make([]bool, len(widest.Cells))
	for _, row := range rows {
		for i, cell := range row.Cells {
			filled[i] = filled[i] || isFilled(cell)
		}
	}
	for i := range filled {
		if filled[i] {
			columns = append(columns, i)
		}
	}
	return columns
}

// pick returns a row with the cells of some columns, which are in ascending order.
func pick(row Row, columns []int) Row {
	if last := len(columns) - 1; columns[last] == last && len(row.Cells) > last {
		return Row{Number: row.Number, Cells: row.Cells[:len(columns)]}
	}
	picked := Row{Number: row.Number, Cells: make([]Cell, len(columns))}
	for i, column := range columns {
		if column < len(row.Cells) {
			picked.Cells[i] = row.Cells[column]
		}
	}
	return picked
}

// Column returns the cells of a column.
func (t *Table) Column(at int) []Cell {
	cells := make([]Cell, len(t.Rows))
	for i, row := range t.Rows {
		cells[i] = row.Cells[at]
	}
	return cells
}
