// Package sheet keeps text from running as a formula when a spreadsheet opens a CSV file.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

// A formula may start a cell, also after blanks, control characters or quotes, and in full-width form.
// A spreadsheet that splits on semicolons or tabs starts a cell after each of those and after a line break.
var formulaStart = regexp.MustCompile(`((?:^|[;\t\r\n])[\p{Z}\p{C}"]*)([-+=@－＋＝＠])`)

// Text returns a text cell with an apostrophe wherever a formula could start.
// Numbers that the program itself formats need not pass through it, and a negative one should not.
func Text(cell string) string { return formulaStart.ReplaceAllString(cell, "$1'$2") }

// NewCSV starts a CSV file with the byte order mark without which Excel misreads UTF-8.
func NewCSV(w io.Writer) (*csv.Writer, error) {
	_, err := io.WriteString(w, "\ufeff")
	return csv.NewWriter(w), err
}

var guardedStart = regexp.MustCompile(`((?:^|[;\t\r\n])[\p{Z}\p{C}"]*)'([-+=@－＋＝＠])`)

// Unguard reverses Text, for a file that comes back.
func Unguard(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return guardedStart.ReplaceAllString(cell, "$1$2")
}
