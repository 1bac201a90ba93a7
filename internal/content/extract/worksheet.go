package extract

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// storedRow and storedCell are the elements of a sheet.
type (
	storedRow struct {
		Number int          `xml:"r,attr"`
		Cells  []storedCell `xml:"c"`
	}
	storedCell struct {
		Place   string   `xml:"r,attr"`
		Type    string   `xml:"t,attr"`
		Style   int      `xml:"s,attr"`
		Value   *string  `xml:"v"`
		Formula *string  `xml:"f"`
		Inline  richText `xml:"is"`
	}
	mergedCells struct {
		Range string `xml:"ref,attr"`
	}
)

// worksheet collects the rows of one sheet.
type worksheet struct {
	*workbook
	rows []Row
	last int
}

func (w *workbook) rows(ctx context.Context, part string) ([]Row, error) {
	sheet := &worksheet{workbook: w}
	err := w.each(ctx, part, handlers{"row": visiting(sheet.addRow), "mergeCell": visiting(sheet.fillDown)})
	return sheet.rows, err
}

func (s *worksheet) addRow(stored storedRow) (err error) {
	s.last = cmp.Or(stored.Number, s.last+1)
	row, column := Row{Number: s.last}, 0
	for _, given := range stored.Cells {
		if column++; given.Place != "" {
			if column, _, err = excelize.CellNameToCoordinates(given.Place); err != nil {
				return damaged("xlsx", err)
			}
		}
		cell, err := s.value(given)
		if err == nil && cell.Text != "" {
			err = s.set(&row, column, cell)
		}
		if err != nil {
			return err
		}
	}
	if row.Cells != nil {
		s.rows = append(s.rows, row)
	}
	return nil
}

// set puts a cell into a column, which is counted from 1.
func (s *worksheet) set(row *Row, column int, cell Cell) error {
	missing := max(0, column-len(row.Cells))
	s.cells, s.bytes = s.cells+max(missing, 1), s.bytes+len(cell.Text)
	if s.cells > MaxTableCells || s.bytes > maxUnpackedBytes {
		return tooLarge()
	}
	row.Cells = append(row.Cells, make([]Cell, missing)...)
	row.Cells[column-1] = cell
	return nil
}

// fillDown gives a merged cell's value to each of its rows, as a category that stands beside several products.
func (s *worksheet) fillDown(merged mergedCells) error {
	from, to, _ := strings.Cut(merged.Range, ":")
	column, top, errFrom := excelize.CellNameToCoordinates(from)
	_, bottom, errTo := excelize.CellNameToCoordinates(cmp.Or(to, from))
	if err := cmp.Or(errFrom, errTo); err != nil {
		return damaged("xlsx", err)
	}
	first, found := slices.BinarySearchFunc(s.rows, top, func(row Row, number int) int { return row.Number - number })
	if !found || column > len(s.rows[first].Cells) {
		return nil
	}
	for i := first + 1; i < len(s.rows) && s.rows[i].Number <= bottom; i++ {
		if err := s.set(&s.rows[i], column, s.rows[first].Cells[column-1]); err != nil {
			return err
		}
	}
	return nil
}

func (w *workbook) value(c storedCell) (Cell, error) {
	var value string
	if c.Value != nil {
		value = *c.Value
	}
	switch {
	case c.Type == "inlineStr":
		return Cell{Text: c.Inline.String()}, nil
	case c.Formula != nil && (c.Value == nil || value == "" && c.Type != "str"):
		return Cell{"=" + *c.Formula, ErrorCell}, nil
	case value == "" || c.Type == "str" || c.Type == "d":
		return Cell{Text: value}, nil
	case c.Type == "e":
		return Cell{value, ErrorCell}, nil
	case c.Type == "b":
		return Cell{Text: strings.ToUpper(strconv.FormatBool(value == "1" || value == "true"))}, nil
	case c.Type == "s":
		at, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || at < 0 || at >= len(w.texts) {
			return Cell{}, damaged("xlsx", errors.New("a cell refers to no text"))
		}
		return Cell{Text: w.texts[at]}, nil
	}
	var format numberFormat
	if c.Style >= 0 && c.Style < len(w.formats) {
		format = w.formats[c.Style]
	}
	return format.cell(strings.TrimSpace(value), w.from1904), nil
}
