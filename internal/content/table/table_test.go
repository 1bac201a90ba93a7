package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

func known(text string) bool {
	return slices.Contains([]string{"name", "price", "company"}, strings.ToLower(text))
}

// flat writes a table in one line, with each row's number.
func flat(t *Table) string {
	var rows []string
	for _, row := range append([]Row{t.Header}, t.Rows...) {
		var texts []string
		for _, cell := range row.Cells {
			texts = append(texts, cell.Text)
		}
		rows = append(rows, fmt.Sprint(row.Number, ":", strings.Join(texts, "|")))
	}
	return strings.Join(rows, " ")
}

func mustRead(t *testing.T, content string, options Options) *Table {
	t.Helper()
	options.Known = known
	table, err := Read(t.Context(), []byte(content), options)
	if err != nil {
		t.Fatalf("%.100q: %v", content, err)
	}
	return table
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for content, want := range map[string]string{
		"name;price\r\nA, B;1,5\r\n":                       "1:name|price 2:A, B|1,5",
		"name\tprice\n\t2\n":                               "1:name|price 2:|2",
		"\ufeffsep=|\nname|price\nA|1":                     "1:name|price 2:A|1",
		"\xff\xfen\x00a\x00m\x00e\x00\n\x00\xe9\x00":       "1:name 2:é",
		"name, price\r\"A\nB\", \"1,5\"\r5\" nail,2":       "1:name|price 2:A\nB|1,5 3:5\" nail|2",
		"List, of 2027\n\n,name,,price,\n,A,,1,\n,,,,\n":   "3:name|price 4:A|1",
		"Company:,Acme\nDate:,2027\nname,x,y\nA,company,1": "3:name|x|y 4:A|company|1",
		"name\nAcme, Inc\nB; C":                            "1:name 2:Acme, Inc 3:B; C",
		"A list\nwho;what;where\nA;B;C\nD;E;F":             "2:who|what|where 3:A|B|C 4:D|E|F",
		"```csv\nname,price\n e\u0301\u00a0a\u200b,1\n```": "2:name|price 3:é a|1",
		"name,price\nA\n":                                  "1:name|price 2:A|",
	} {
		if got := flat(mustRead(t, content, Options{})); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
	if got := flat(mustRead(t, "name,price\na,b\nc,d", Options{HeaderRow: 2})); got != "2:a|b 3:c|d" {
		t.Errorf("with a chosen header: %s", got)
	}
}

func TestEncodingIsOfferedWithSamples(t *testing.T) {
	const content = "name\n\xa3\xf3d\x9f\n"
	offered := mustRead(t, content, Options{}).Encodings
	if !slices.Contains(offered, Encoding{"windows-1250", "Central European", "Łódź"}) || offered[0].Sample != "£ódŸ" {
		t.Errorf("offered %v", offered)
	}
	if got := flat(mustRead(t, content, Options{Encoding: "windows-1250"})); got != "1:name 2:Łódź" {
		t.Error(got)
	}
	if offered := mustRead(t, "name\nŁódź", Options{}).Encodings; offered != nil {
		t.Errorf("UTF-8 is offered as %v", offered)
	}
}

func TestRefusals(t *testing.T) {
	for content, code := range map[string]locale.Code{
		"":                                   "table.no_rows",
		"name,price\n,\n":                    "table.no_rows",
		"\xd0\xcf\x11\xe0":                   "table.old_format",
		"%PDF-1.4\n1\n2":                     "table.not_a_table",
		"<html><table>\n<tr>":                "table.not_a_table",
		"[\n {\"name\": 1}\n]":               "table.not_a_table",
		"\x89PNG\x01\x02\x03\x04\x05":        "table.not_a_table",
		archive(t, "word/document.xml", ""):  "table.not_a_table",
		"name,price\n\"A,1\nB,2\n":           "table.open_quote",
		strings.Repeat("name\n", MaxRows+2):  "table.too_many_rows",
		strings.Repeat("name,", 201) + "\na": "table.too_wide",
		strings.Repeat("n", MaxBytes+1):      "table.too_large",
	} {
		_, err := Read(t.Context(), []byte(content), Options{Known: known})
		localetest.WantError(t, err, fault.Invalid, code)
	}
	if rows := len(mustRead(t, "Title\nname\n"+strings.Repeat("a\n", MaxRows), Options{}).Rows); rows != MaxRows {
		t.Errorf("the longest table has %d rows", rows)
	}
}

func TestRowCannotGrowThroughLineBreaks(t *testing.T) {
	reader := newReader(strings.Repeat(strings.Repeat(",", 1000)+"\"\n\"", 100), ',')
	if cells, err := reader.Read(); !errors.Is(err, extract.ErrTooWide) {
		t.Errorf("got %d cells, %v", len(cells), err)
	}
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// archive zips parts, each given by its name and its content.
func archive(t testing.TB, parts ...string) string {
	t.Helper()
	var file bytes.Buffer
	writer := zip.NewWriter(&file)
	for part := range slices.Chunk(parts, 2) {
		w, err := writer.Create(part[0])
		must(t, err)
		_, err = w.Write([]byte(part[1]))
		must(t, err)
	}
	must(t, writer.Close())
	return file.String()
}

func saved(t *testing.T, book *excelize.File) string {
	t.Helper()
	file, err := book.WriteToBuffer()
	must(t, err)
	return file.String()
}

func TestWorkbookGivesValuesRatherThanTheirLook(t *testing.T) {
	tests := []struct {
		value        any
		format, want string
	}{
		{-80, "0.00;[Red]0.00", "-80"},
		{0.0449, `#,##0.00 "days"`, "0.0449"},
		{0.1 + 0.7, "General", "0.8"},
		{0.075, "0%", "7.5"},
		{501, "00000", "00501"},
		{1234567, `000\-0000`, "123-4567"},
		{612345678, `0#" "##" "##" "##" "##`, "06 12 34 56 78"},
		{4006381333931, "0.00E+00", "4006381333931"},
		{"1.234", "@", "1.234"},
		{time.Date(2027, 2, 1, 0, 0, 0, 0, time.UTC), "mm/dd/yy", "2027-02-01"},
		{time.Date(2027, 2, 1, 14, 30, 0, 0, time.UTC), "d mmm h:mm", "2027-02-01 14:30:00"},
		{true, "General", "TRUE"},
	}
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "B2", "name"))
	for i, test := range tests {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &test.format})
		place := fmt.Sprint("B", i+3)
		must(t, err, book.SetCellValue("Sheet1", place, test.value), book.SetCellStyle("Sheet1", place, place, style))
	}
	table := mustRead(t, saved(t, book), Options{})
	for i, cell := range table.Column(0) {
		if cell.Text != tests[i].want {
			t.Errorf("%v: got %s", tests[i], cell.Text)
		}
	}
	if reading := ReadingOf(table.Column(0), DecimalSigns, ParseNumber); reading.Unsure.Text != "1.234" {
		t.Errorf("only the text is ambiguous, not %v", reading.Unsure)
	}
}

func TestSheets(t *testing.T) {
	book := excelize.NewFile()
	fill := func(sheet string, rows ...[]any) {
		_, err := book.NewSheet(sheet)
		for i, row := range rows {
			must(t, err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
	}
	fill("Sheet1", []any{"Notes"}, []any{"Read me"})
	fill("Data", []any{"name", "company", "price"}, []any{"A", "Acme"}, []any{"B"})
	fill("Hidden", []any{"name", "company", "price"}, []any{"C"})
	must(t, book.SetSheetVisible("Hidden", false), book.MergeCell("Data", "B2", "B3"),
		book.SetCellFormula("Data", "C3", "1+1"))
	table := mustRead(t, saved(t, book), Options{})
	if flat(table) != "1:name|company|price 2:A|Acme| 3:B|Acme|=1+1" || table.SheetUnsure || len(table.Sheets) != 2 {
		t.Errorf("got %s of %v, unsure: %t", flat(table), table.Sheets, table.SheetUnsure)
	}
	fill("More", []any{"name", "price"}, []any{"D", 1})
	if !mustRead(t, saved(t, book), Options{}).SheetUnsure {
		t.Error("one of two like sheets was taken without a question")
	}
	if got := flat(mustRead(t, saved(t, book), Options{Sheet: "More"})); got != "1:name|price 2:D|1" {
		t.Error(got)
	}
}

func workbookOf(t testing.TB, sheet string) string {
	return archive(t, "xl/workbook.xml", `<workbook><sheets><sheet name="A" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="1" Target="s.xml"/></Relationships>`,
		"xl/s.xml", sheet)
}

func TestSmallWorkbookCannotUnfoldWithoutEnd(t *testing.T) {
	book := workbookOf(t, strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 100))
	_, err := Read(t.Context(), []byte(book), Options{})
	localetest.WantError(t, err, fault.Invalid, "content.unfolds_too_large")
}

func checkShape(t *testing.T, content string) {
	table, err := Read(t.Context(), []byte(content), Options{Known: known})
	if err != nil {
		return
	}
	for _, row := range append(table.Rows, table.Header) {
		if len(row.Cells) != len(table.Letters) || !slices.ContainsFunc(row.Cells, isFilled) {
			t.Errorf("row %d is %v under %v", row.Number, row.Cells, table.Letters)
		}
	}
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"Title\nname;price\n\"a\n\";1,5\n", "sep=,\n\xe9,=\"1\"\n,'+1,x", "\xff\xfea\x00"} {
		f.Add(seed)
	}
	f.Fuzz(checkShape)
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="inlineStr"><is><t>name</t></is></c></row><row><c s="1"><f>1</f><v>1e3</v></c></row>` +
		`<mergeCell ref="B2:B3"/>`)
	f.Fuzz(func(t *testing.T, sheet string) { checkShape(t, workbookOf(t, sheet)) })
}
