package download

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"odoo-mcpd/internal/records"
)

var (
	sampleColumns = []string{"a", "b", "c", "d", "e", "f", "g"}
	sampleRow     = []any{
		"=1+1", -2.5, nil, true,
		records.Day{Time: time.Date(2026, 7, 14, 0, 0, 0, 0, time.UTC)},
		time.Date(2026, 7, 14, 23, 30, 0, 0, time.FixedZone("", 3*60*60)), "<ș> _x0041_\n\"q\"",
	}
)

func oneRow(row ...any) rows { return func(each func([]any) error) error { return each(row) } }

func TestCSV(t *testing.T) {
	var file strings.Builder
	want := "\ufeffa,b,c,d,e,f,g\n'=1+1,-2.5,,true,2026-07-14,2026-07-14T23:30:00+03:00,\"<ș> _x0041_\n\"\"q\"\"\"\n"
	if err := writeCSV(&file, sampleColumns, oneRow(sampleRow...)); err != nil || file.String() != want {
		t.Errorf("got %q (%v), want %q", file.String(), err, want)
	}
}

func TestXLSX(t *testing.T) {
	var file bytes.Buffer
	if err := writeXLSX(&file, sampleColumns,
		oneRow(append(slices.Clone(sampleRow), strings.Repeat("x", 40_000))...)); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	got, err := book.GetRows("Records")
	want := [][]string{
		sampleColumns, {
			"=1+1", "-2.5", "", "TRUE", "2026-07-14", "2026-07-14 23:30:00", "<ș> _x0041_\n\"q\"",
			strings.Repeat("x", maxCellLength-1) + "…",
		},
	}
	if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %.40q (%v), want %.40q", got, err, want)
	}
	if formula, err := book.GetCellFormula("Records", "A2"); formula != "" || err != nil {
		t.Errorf("A2 is the formula %q (%v)", formula, err)
	}
}

func TestFileName(t *testing.T) {
	for title, want := range map[string]string{
		"INV/2026/0001": "INV-2026-0001", "../\"Ofertă\"\r\n": "Ofertă", "/": "download",
	} {
		if got := fileName(title); got != want {
			t.Errorf("fileName(%q) = %q, want %q", title, got, want)
		}
	}
}

// With labels, the headings are Odoo's text too.
func TestCSVHeadingsAreNoFormulas(t *testing.T) {
	var file strings.Builder
	want := "\ufeff'=1+1,'+/- Days\n1,2\n"
	if err := writeCSV(&file, []string{"=1+1", "+/- Days"}, oneRow(1.0, 2.0)); err != nil || file.String() != want {
		t.Errorf("got %q (%v), want %q", file.String(), err, want)
	}
}
