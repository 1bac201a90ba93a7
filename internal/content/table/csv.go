package table

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/fault"
)

// noSeparator splits nothing, for a table of one column. Text has no such character.
const noSeparator = '\x1f'

// codeFence stands around a table that was copied from a chat.
var codeFence = regexp.MustCompile("(?s)^\\s*```\\w*\n(.*\n)```\\s*$")

func (t *Table) readCSV(file extract.File, options Options) ([]Row, error) {
	decoded, err := t.decode(file)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(decoded, "```") {
		decoded = codeFence.ReplaceAllString(decoded, "\n$1")
	}
	separator, text := extract.CutSeparatorLine(decoded)
	if separator == 0 {
		separator = findSeparator(text, options.Known)
	}
	if err := checkQuotes(text, separator); err != nil {
		return nil, err
	}
	return readRows(text, separator, maxTopRows+MaxRows+1)
}

// findSeparator takes the one that yields the most known headers, or else the one that splits the rows alike.
func findSeparator(text string, known func(string) bool) rune {
	var best header
	separator := noSeparator
	for _, candidate := range extract.Separators {
		rows, _ := readRows(text, candidate, maxTopRows) // if this one is taken, reading all of them fails too
		found := findHeader(rows, known)
		if found.known > best.known || found.known == best.known && found.filled > best.filled {
			if best, separator = found, noSeparator; len(rows[found.index].Cells) > 1 {
				separator = candidate
			}
		}
	}
	if best.known == 0 {
		return cmp.Or(extract.SeparatorOf(text), separator)
	}
	return separator
}

func newReader(text string, separator rune) extract.CSVReader {
	reader := extract.NewCSVReader(text, separator)
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// checkQuotes refuses a quote that opens a cell and does not end it, since that would swallow the rows after it.
// One inside a cell, as in 5" nail, is harmless.
func checkQuotes(text string, separator rune) error {
	for reader := newReader(text, separator); ; {
		_, err := reader.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) {
			return fault.New(fault.Invalid, "table.open_quote", broken.StartLine)
		} else if errors.Is(err, extract.ErrTooWide) {
			return errTooWide()
		} else if errors.Is(err, io.EOF) {
			return nil
		}
	}
}

// readRows reads up to limit rows that hold something. With an error, it returns those before it.
func readRows(text string, separator rune, limit int) (rows []Row, _ error) {
	reader := newReader(text, separator)
	reader.LazyQuotes = true
	// A spreadsheet counts empty lines as rows, but not the line breaks inside a cell.
	var innerBreaks, cells int
	for len(rows) < limit {
		texts, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil || cells > extract.MaxTableCells { // with lazy quotes, no other error is left
			return rows, errTooWide()
		}
		line, _ := reader.FieldPos(0)
		row := Row{Number: line - innerBreaks, Cells: make([]Cell, len(texts))}
		for i, text := range texts {
			row.Cells[i].Text, innerBreaks = text, innerBreaks+strings.Count(text, "\n")
		}
		if tidy(row.Cells) {
			rows, cells = append(rows, row), cells+len(texts)
		}
	}
	return rows, nil
}
