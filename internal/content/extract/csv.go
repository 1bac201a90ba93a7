package extract

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"
)

// separatorLine is how Excel is told a file's separator.
var separatorLine = regexp.MustCompile(`^"?sep=([,;\t|])"?\n`)

// Separators are the characters that may separate the cells of a table.
const Separators = ",;\t|"

// CutSeparatorLine returns the separator that a text's first line declares, or 0, and the text after such a line.
func CutSeparatorLine(text string) (separator rune, rest string) {
	if declared := separatorLine.FindStringSubmatch(text); declared != nil {
		return rune(declared[1][0]), text[len(declared[0]):]
	}
	return 0, text
}

// commaSeparated rewrites a table with commas, whatever separated its cells. The cells stay as they are
// written. If the separator is not clear, so does the whole text, for a wrong guess would move values.
func commaSeparated(text string) string {
	separator, text := CutSeparatorLine(text)
	if separator == 0 {
		if separator = SeparatorOf(text); separator == 0 {
			return text
		}
	}
	var table strings.Builder
	table.Grow(len(text))
	writer := csv.NewWriter(&table)
	if !eachRow(text, separator, math.MaxInt, func(row []string) { writeRow(writer, row) }) {
		return text
	}
	writer.Flush()
	return table.String()
}

// sampleRows is how many rows decide the separator.
const sampleRows = 5000

// SeparatorOf returns the one separator that splits the most rows into the same number of cells, or 0.
func SeparatorOf(text string) (best rune) {
	most := 0
	for _, separator := range Separators {
		rowsOfWidth := map[int]int{}
		if !eachRow(text, separator, sampleRows, func(row []string) { rowsOfWidth[len(row)]++ }) {
			continue
		}
		rows := 0
		for width, count := range rowsOfWidth {
			if width > 1 && count > rowsOfWidth[1] {
				rows = max(rows, count)
			}
		}
		if rows > most {
			best, most = separator, rows
		} else if rows == most {
			best = 0
		}
	}
	return best
}

// maxCells is the width of a spreadsheet. The parser's memory grows with the cells of a row.
const maxCells = 16_384

// ErrTooWide ends the reading of a row that has far more cells than a spreadsheet.
var ErrTooWide = errors.New("extract: the row has too many cells")

// CSVReader reads the rows of a text, which may differ in width.
type CSVReader struct {
	*csv.Reader
	source *separatorCounter
}

// NewCSVReader returns a reader that reuses the slice which it returns.
func NewCSVReader(text string, separator rune) CSVReader {
	source := &separatorCounter{text: strings.NewReader(text), separator: []byte(string(separator))}
	reader := csv.NewReader(source)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	return CSVReader{reader, source}
}

// Read returns the next row.
func (r CSVReader) Read() ([]string, error) {
	r.source.count = 0
	return r.Reader.Read()
}

// separatorCounter counts what the parser takes in for one row. To count by lines would miss a row that goes on
// through line breaks in quotes.
type separatorCounter struct {
	text      io.Reader
	separator []byte
	count     int
}

func (c *separatorCounter) Read(buffer []byte) (int, error) {
	if c.count >= maxCells {
		return 0, ErrTooWide
	}
	n, err := c.text.Read(buffer)
	c.count += bytes.Count(buffer[:n], c.separator)
	return n, err
}

// eachRow visits up to limit rows, and reports whether they are well formed with that separator.
func eachRow(text string, separator rune, limit int, visit func([]string)) bool {
	reader := NewCSVReader(text, separator)
	for range limit {
		row, err := reader.Read()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		visit(row)
	}
	return true
}

// writeRow writes a row to memory, unless it is blank.
func writeRow(writer *csv.Writer, row []string) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			_ = writer.Write(row) // memory takes every write
			return
		}
	}
}
