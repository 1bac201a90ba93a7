package download

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"odoo-mcpd/internal/records"
)

// The workbook is written here rather than by excelize, whose stream writer keeps the rows
// in a temporary file and the archive in memory. This way no row outlives its batch.

const (
	mainSchema     = `http://schemas.openxmlformats.org/spreadsheetml/2006/main`
	relationSchema = `http://schemas.openxmlformats.org/officeDocument/2006/relationships`
	packageSchema  = `http://schemas.openxmlformats.org/package/2006/`
	partType       = `application/vnd.openxmlformats-officedocument.spreadsheetml.`
	// maxCellLength is Excel's, in UTF-16 units.
	maxCellLength = 32_767
)

// The styles, by their place in cellXfs. Text has the quote prefix, so that it stays text when someone edits it.
const (
	headerStyle = iota + 1
	dayStyle
	timeStyle
	textStyle
)

var fixedParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/></Types>`},
	{"_rels/.rels", `<Relationships xmlns="` + packageSchema + `relationships">` +
		`<Relationship Id="rId1" Type="` + relationSchema +
		`/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + mainSchema + `" xmlns:r="` + relationSchema + `">` +
		`<bookViews><workbookView/></bookViews><sheets><sheet name="Records" sheetId="1" r:id="rId1"/></sheets>` +
		`</workbook>`},
	{"xl/_rels/workbook.xml.rels", `<Relationships xmlns="` + packageSchema + `relationships">` +
		`<Relationship Id="rId1" Type="` + relationSchema + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relationSchema + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", `<styleSheet xmlns="` + mainSchema + `">` +
		`<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>` +
		`<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/>` +
		`<name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill>` +
		`<patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
		`<cellXfs count="5"><xf/><xf fontId="1" applyFont="1"/><xf numFmtId="164" applyNumberFormat="1"/>` +
		`<xf numFmtId="165" applyNumberFormat="1"/><xf quotePrefix="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
	// The sheet comes last, and is left open for its rows.
	{"xl/worksheets/sheet1.xml", `<worksheet xmlns="` + mainSchema + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>` +
		`<sheetFormatPr defaultColWidth="21" defaultRowHeight="15"/><sheetData>`},
}

func writeXLSX(w io.Writer, columns []string, table rows) (err error) {
	archive := zip.NewWriter(w)
	var sheet worksheet
	for _, part := range fixedParts {
		if sheet.out, err = archive.Create(part[0]); err != nil {
			return err
		}
		if _, err = io.WriteString(sheet.out, xml.Header+part[1]); err != nil {
			return err
		}
	}
	header := make([]any, len(columns))
	for i, name := range columns {
		header[i] = name
	}
	if err = sheet.write(header); err != nil {
		return err
	}
	if err = table(sheet.write); err != nil {
		return err
	}
	if _, err = io.WriteString(sheet.out, `</sheetData></worksheet>`); err != nil {
		return err
	}
	return archive.Close()
}

type worksheet struct {
	out  io.Writer
	rows int
	row  bytes.Buffer
}

func (s *worksheet) write(row []any) error {
	s.rows++
	fmt.Fprintf(&s.row, `<row r="%d">`, s.rows)
	for i, value := range row {
		if value != nil {
			place, err := excelize.CoordinatesToCellName(i+1, s.rows)
			if err != nil {
				return err
			}
			s.row.WriteString(`<c r="` + place + `"` + s.cell(value) + `</c>`)
		}
	}
	s.row.WriteString(`</row>`)
	_, err := s.row.WriteTo(s.out)
	return err
}

// cell spells a cell's attributes and value. It has no way to write a formula.
func (s *worksheet) cell(value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return ` t="b"><v>1</v>`
		}
		return ` t="b"><v>0</v>`
	case float64:
		return numberCell(0, value)
	case records.Day:
		if value.Year() > 1900 { // Excel counts no earlier days rightly
			return numberCell(dayStyle, serial(value.Time))
		}
		return s.cell(csvCell(value))
	case time.Time:
		if value.Year() > 1900 {
			return numberCell(timeStyle, serial(value))
		}
		return s.cell(csvCell(value))
	}
	style := textStyle
	if s.rows == 1 {
		style = headerStyle
	}
	return fmt.Sprintf(` s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is>`, style,
		cellText(fmt.Sprint(value)))
}

func numberCell(style int, number float64) string {
	return fmt.Sprintf(` s="%d"><v>%s</v>`, style, strconv.FormatFloat(number, 'g', -1, 64))
}

// serial is a time on its own clock, in days since Excel's day zero.
func serial(moment time.Time) float64 {
	const unixEpoch, day = 25569, 24 * 60 * 60
	_, offset := moment.Zone()
	return unixEpoch + float64(moment.Unix()+int64(offset))/day
}

// characterEscape is how a workbook spells a control character, so text that looks like one must be escaped itself.
var characterEscape = regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`)

func cellText(text string) string {
	if len(text) > maxCellLength {
		if units := utf16.Encode([]rune(text)); len(units) > maxCellLength {
			text = string(utf16.Decode(units[:maxCellLength-1])) + "…"
		}
	}
	var escaped strings.Builder
	// memory takes every write
	_ = xml.EscapeText(&escaped, []byte(characterEscape.ReplaceAllString(text, "_x005F_$1")))
	return escaped.String()
}
