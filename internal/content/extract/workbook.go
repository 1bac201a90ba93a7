package extract

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/net/html/charset"
)

// The cells of a workbook are read here rather than by excelize. Its stream of rows does not tell a number from a
// text that looks like one, and the calls that do tell hold the whole sheet in memory.

const workbookPart = "xl/workbook.xml"

// MaxTableCells bounds the cells of a file that is read as a table, with the empty ones between them.
const MaxTableCells = 1_000_000

// CellKind is what a workbook says that a cell holds.
type CellKind uint8

// The kinds of cell. A CSV file has only texts.
const (
	TextCell   CellKind = iota
	NumberCell          // unrounded and with a point; a percentage in percent; with the zeros that its format pads with
	DateCell            // 2027-01-31, or 2027-01-31 14:30:00
	ErrorCell           // such as #N/A, or a formula that was saved without its result
)

// Cell is the value of one cell.
type Cell struct {
	Text string
	Kind CellKind
}

// Row is the cells of a row, from the first column on.
type Row struct {
	// Number is the row's as a spreadsheet shows it.
	Number int
	Cells  []Cell
}

// Sheet is those rows of a sheet that hold something.
type Sheet struct {
	Name string
	Rows []Row
}

// Sheets reads the values in the visible sheets of an xlsx.
func Sheets(ctx context.Context, content []byte) (sheets []Sheet, err error) {
	err = parse(ctx, func(ctx context.Context) error {
		archive, parts, err := openOffice(content)
		if err != nil {
			return err
		} else if parts[workbookPart] == nil {
			return unsupported()
		}
		if err := checkWorkbookSize(ctx, archive); err != nil {
			return err
		}
		sheets, err = (&workbook{parts: parts}).read(ctx)
		return err
	})
	return sheets, err
}

// workbook is what the cells of all sheets refer to.
type workbook struct {
	parts    map[string]*zip.File
	texts    []string
	formats  []numberFormat
	from1904 bool
	// cells and bytes count what has been read.
	cells, bytes int
}

type sheetList struct {
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		Part  string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

func (w *workbook) read(ctx context.Context) (sheets []Sheet, err error) {
	var list sheetList
	var styles styleSheet
	targets, err := w.targets(ctx)
	if err == nil {
		err = w.each(ctx, workbookPart, handlers{"workbook": into(&list)})
	}
	if err == nil {
		err = w.each(ctx, targets["styles"], handlers{"styleSheet": into(&styles)})
	}
	if err == nil {
		err = w.each(ctx, targets["sharedStrings"], handlers{"si": visiting(w.addText)})
	}
	if err != nil {
		return nil, err
	}
	w.formats, w.from1904 = styles.formats(), list.Properties.From1904
	for _, listed := range list.Sheets {
		if listed.State != "" && listed.State != "visible" {
			continue
		}
		rows, err := w.rows(ctx, targets[listed.Part])
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, Sheet{listed.Name, rows})
	}
	return sheets, nil
}

// targets names the workbook's parts, both by their ids and by their types.
func (w *workbook) targets(ctx context.Context) (map[string]string, error) {
	type relationship struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	}
	targets := map[string]string{}
	add := func(r relationship) error {
		name, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			name = path.Join("xl", name)
		}
		targets[r.ID], targets[path.Base(r.Type)] = name, name
		return nil
	}
	return targets, w.each(ctx, "xl/_rels/workbook.xml.rels", handlers{"Relationship": visiting(add)})
}

// richText is a text, whole or in runs of different styles.
type richText struct {
	Whole string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

// escapedCharacter is how a workbook spells a character that XML cannot hold.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (t richText) String() string {
	return escapedCharacter.ReplaceAllStringFunc(t.Whole+strings.Join(t.Runs, ""), func(escape string) string {
		unit, _ := strconv.ParseUint(escape[2:6], 16, 16) // the pattern has checked it
		return string(utf16.Decode([]uint16{uint16(unit)}))
	})
}

func (w *workbook) addText(text richText) error {
	if w.texts = append(w.texts, text.String()); len(w.texts) > MaxTableCells {
		return tooLarge()
	}
	return nil
}

// handlers take the elements of some names. One that does not decode its element is also given those inside it.
type handlers map[string]func(*xml.Decoder, *xml.StartElement) error

func into(value any) func(*xml.Decoder, *xml.StartElement) error {
	return func(decoder *xml.Decoder, start *xml.StartElement) error {
		if err := decoder.DecodeElement(value, start); err != nil {
			return damaged("xlsx", err)
		}
		return nil
	}
}

func visiting[T any](visit func(T) error) func(*xml.Decoder, *xml.StartElement) error {
	return func(decoder *xml.Decoder, start *xml.StartElement) error {
		var element T
		if err := into(&element)(decoder, start); err != nil {
			return err
		}
		return visit(element)
	}
}

// each streams a part through the handlers. A part that the workbook does not name is empty.
func (w *workbook) each(ctx context.Context, name string, handle handlers) error {
	if name == "" {
		return nil
	} else if w.parts[name] == nil {
		return damaged("xlsx", errors.New("a part is missing"))
	}
	source, err := w.parts[name].Open()
	if err != nil {
		return damaged("xlsx", err)
	}
	defer source.Close()
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = charset.NewReaderLabel
	for ctx.Err() == nil {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged("xlsx", err)
		}
		if start, ok := token.(xml.StartElement); ok && handle[start.Name.Local] != nil {
			if err := handle[start.Name.Local](decoder, &start); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
