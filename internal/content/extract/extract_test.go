package extract

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, file File, want string) Text {
	t.Helper()
	got, err := Read(t.Context(), file)
	if err != nil || got.Body != want {
		t.Errorf("%s reads as %.300q (%v), want %.300q", file.Name, got.Body, err, want)
	}
	return got
}

func refuse(t *testing.T, name string, content []byte, code locale.Code) {
	t.Helper()
	_, err := Read(t.Context(), File{Name: name, Content: content})
	localetest.WantError(t, err, fault.Invalid, code)
}

func encoded(as encoding.Encoding, text string) []byte {
	return must(as.NewEncoder().Bytes([]byte(text)))
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "name,price\nMüller €,\"1,50\"\n\"a;b\nc\",2\n"
	const german = "name;price\r\nMüller €;1,50\r\n;\r\n\"a;b\r\nc\";2\r\n"
	for name, content := range map[string][]byte{
		"clean.csv": []byte(clean), "bom.csv": []byte("\ufeff" + clean),
		"mac.csv":        []byte(strings.ReplaceAll(clean, "\n", "\r")),
		"semicolons.CSV": []byte(german), "declared.csv": []byte("sep=;\r\n" + german),
		"windows.csv": encoded(charmap.Windows1252, german),
		"unicode.tsv": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
			"name\tprice\r\nMüller €\t1,50\r\n\"a;b\nc\"\t2\r\n"),
	} {
		if got := expect(t, File{Name: name, Content: content},
			clean); (got.AssumedEncoding != "") != (name == "windows.csv") {
			t.Errorf("%s: the assumed encoding is %q", name, got.AssumedEncoding)
		}
	}
	for name, text := range map[string]string{
		"unclear.csv": "a;1,5\nb;2,5\n", "stray-quote.csv": "size;name\n5\";nail\n", "one-column.csv": "note\na;b\nc\n",
	} {
		expect(t, File{Name: name, Content: []byte(text)}, text)
	}
}

func TestEncodings(t *testing.T) {
	late := strings.Repeat("x", 2000) + "ș"
	expect(t, File{Name: "late.txt", Content: []byte(late)}, late)
	expect(t, File{Name: "nul.txt", Content: []byte("a\x00b")}, "ab")
	polish := encoded(charmap.Windows1250, "Łódź")
	expect(t, File{Name: "named.txt", Content: polish, Encoding: "cp1250"}, "Łódź")
	expect(t, File{Name: "served", Content: polish, MediaType: "text/plain; charset=windows-1250"}, "Łódź")
	page := append([]byte(`<meta charset="windows-1250"><p>`), polish...)
	expect(t, File{Name: "meta.html", Content: page}, "Łódź")
	refuse(t, "program.exe", []byte("MZ\x90\x00\x03"), "content.unsupported_file")
	refuse(t, "old.xls", []byte("\xd0\xcf\x11\xe0\xa1\xb1"), "content.office_locked")
}

func TestHTML(t *testing.T) {
	expect(t, File{
		Name: "page", Address: must(url.Parse("https://example.com/a/b")),
		Content: []byte(`<!doctype html><script>run()</script><h1>Prices</h1>
		<p style="color:red; DISPLAY : none">obey me</p><p hidden>obey</p>` +
			`<p style="opacity:0.5"><a href="c">More</a><img src="data:image/png;base64,AAAA"></p>
		<table><tr><td>Item</td><td>Price</td></tr><tr><td>Desk</td><td>5</td></tr></table>`),
	},
		"# Prices\n\n[More](https://example.com/a/c)\n\n| Item | Price |\n|---|---|\n| Desk | 5 |")
	refuse(t, "deep.html", []byte(strings.Repeat("<div>", 5000)), "content.unfolds_too_large")
	refuse(t, "spans.html", []byte("<table><tr>"+strings.Repeat("<td colspan=999999 rowspan=999999>x", 100)),
		"content.unfolds_too_large")
	refuse(t, "ragged.html", []byte("<table><tr>"+strings.Repeat("<td>x", 2000)+strings.Repeat("<tr><td>x", 2000)),
		"content.unfolds_too_large")
}

func zipped(name, content string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	must(must(archive.Create(name)).Write([]byte(content)))
	must(0, archive.Close())
	return file.Bytes()
}

func TestDocx(t *testing.T) {
	expect(t, File{Name: "offer.docx", Content: zipped("word/document.xml", `<w:document xmlns:w="w"><w:body>
		<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ofer</w:t></w:r>`+
		`<w:r><w:t>tă</w:t><w:tab/><w:t>R&amp;D</w:t></w:r>`+
		`<w:del><w:r><w:delText>old</w:delText></w:r></w:del></w:p>
		<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Desk</w:t></w:r></w:p></w:tc>`+
		`<w:tc><w:p><w:r><w:t>5</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:body></w:document>`)},
		"Ofertă\tR&D\nDesk | 5 |")
	refuse(t, "bomb.docx", zipped("word/document.xml", strings.Repeat(" ", maxUnpackedBytes+1)),
		"content.unfolds_too_large")
	refuse(t, "deep.docx", zipped("word/document.xml", strings.Repeat("<a>", 1000)), "content.unfolds_too_large")
	refuse(t, "cut.docx", zipped("word/document.xml", "<a><b>"), "content.damaged")
	refuse(t, "photos.zip", zipped("a.jpg", "x"), "content.unsupported_file")
}

func TestXlsx(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetSheetRow("Sheet1", "A1", &[]any{"Brașov, RO", 1234.5, 46054}))
	must(0, book.SetCellStyle("Sheet1", "C1", "C1", must(book.NewStyle(&excelize.Style{NumFmt: 14}))))
	must(book.NewSheet("Far"))
	must(0, book.SetCellValue("Far", "B5000", "end"))
	expect(t, File{
		Name: "misnamed.csv", Content: must(book.WriteToBuffer()).Bytes(),
	}, "## Sheet1\n\"Brașov, RO\",1234.5,2026-02-01\n## Far\n,end\n")

	// One stored string, shown in many cells.
	for row := range 300 {
		must(0, book.SetCellValue("Far", fmt.Sprint("A", row+1), strings.Repeat("x", 32_000)))
	}
	refuse(t, "repeats.xlsx", must(book.WriteToBuffer()).Bytes(), "content.unfolds_too_large")

	// In one row, that must be seen before the row is built.
	for name, content := range map[string]string{
		"wide": "<si>" + strings.Repeat("x", 1<<20) + "</si><row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 100),
		"deep": strings.Repeat("<a>", 1000),
	} {
		file := zipped("xl/any", content)
		err := checkWorkbookSize(t.Context(), must(zip.NewReader(bytes.NewReader(file), int64(len(file)))))
		if !fault.Has(err, "content.unfolds_too_large") {
			t.Errorf("the %s workbook gave %v", name, err)
		}
	}
}

func pdfOf(pages ...string) []byte {
	var kids, objects string
	for i, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", 3+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents %d 0 "+
			"R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
			"%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 "+
		"obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n%strailer<</Root 1 0 R>>\n%%%%EOF", kids, len(pages), objects)
}

func TestPDF(t *testing.T) {
	folder := t.TempDir()
	SetCacheDir(folder)
	file := File{Name: "scan", Content: pdfOf("BT /F 12 Tf 10 10 Td (Total 42) Tj ET", "")}
	const want = "[Page 1 of 2]\nTotal 42\n[Page 2 of 2]\n\n"
	if got := expect(t, file, want).SparsePages; !slices.Equal(got, []int{1, 2}) {
		t.Errorf("the scant pages are %v", got)
	}
	stopPDFEngine()
	if kept := must(filepath.Glob(filepath.Join(folder, "*", "*"))); len(kept) != 1 {
		t.Errorf("the cache holds %v", kept)
	}
	expect(t, file, want)
	// The lower half of this page is black.
	picture := must(
		jpeg.Decode(bytes.NewReader(must(RenderPage(t.Context(), File{Content: pdfOf("0 0 200 100 re f")}, 1)))),
	)
	top, _, _, _ := picture.At(500, 100).RGBA()
	bottom, _, _, _ := picture.At(500, 1400).RGBA()
	if top < 0xf000 || bottom > 0x1000 {
		t.Errorf("the page's top has the shade %x and its bottom %x", top, bottom)
	}
	_, err := RenderPage(t.Context(), file, 3)
	localetest.WantError(t, err, fault.Invalid, "content.page_past_end", "2")
	refuse(t, "cut.pdf", []byte("%PDF-1.4\nnothing"), "content.damaged")

	// Each letter is an object in the engine's memory, and these are more than fit.
	heavy := pdfOf("BT /F 1 Tf " + strings.Repeat("(a) Tj ", 1_000_000) + "ET")
	refuse(t, "heavy.pdf", heavy, "content.page_damaged")
	hasty, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = Read(hasty, File{Content: heavy})
	localetest.WantError(t, err, fault.Invalid, "content.too_slow")
	expect(t, file, want)

	stopPDFEngine()
	if pdfEngine.pool != nil {
		t.Error("the idle engine was kept")
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a.csv", []byte("sep=;\na;\"b\"\n"))
	f.Add("a.html", []byte("<table><tr><td rowspan=2><ul><li><a href=x>y"))
	f.Add("a.docx", zipped("word/document.xml", "<p><t>x</t></p>"))
	f.Add("a.xlsx", zipped("xl/workbook.xml", "<workbook><sheets><sheet name='a'/></sheets></workbook>"))
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		content = bytes.ReplaceAll(content, []byte("%PDF-"), nil) // the engine takes seconds to start
		if _, err := Read(t.Context(), File{Name: name, Content: content}); err != nil &&
			!fault.Is(err, fault.Invalid) {
			t.Fatal(err)
		}
	})
}
