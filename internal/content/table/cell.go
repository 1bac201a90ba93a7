package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/sheet"
)

// errorValues are what a spreadsheet writes into a CSV file for a formula that failed.
var errorValues = strings.Fields("#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #NV #WERT! #BEZUG! #VALEUR!")

// tidy cleans the texts of a row, and reports whether anything is left.
func tidy(cells []Cell) bool {
	for i := range cells {
		if cell := &cells[i]; cell.Kind == extract.TextCell && cell.Text != "" {
			if cell.Text = sheet.Unguard(Clean(cell.Text)); slices.Contains(errorValues, cell.Text) {
				cell.Kind = extract.ErrorCell
			}
			// A program writes ="007" so that a spreadsheet keeps the zeros.
			if quoted, ok := strings.CutPrefix(cell.Text, `="`); ok && strings.Index(quoted, `"`) == len(quoted)-1 {
				cell.Text = strings.TrimSuffix(quoted, `"`)
			}
		}
	}
	return slices.ContainsFunc(cells, isFilled)
}

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

// Clean drops what nobody sees in a text, but what would keep it from equalling another: spaces around it, special
// spaces, control characters, and accents that are stored apart from their letters.
func Clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return norm.NFC.String(strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\u00a0' || r == '\u202f' || r == '\u2007' || r == '\u2009':
			return ' '
		case unicode.IsControl(r) || r == '\ufeff' || r == '\u200b' || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)))
}
