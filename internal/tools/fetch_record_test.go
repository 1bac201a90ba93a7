package tools

import (
	"strings"
	"testing"

	"odoo-mcpd/internal/records"
)

func TestPlainTextBecomesNoLinkInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"[FURN_7] Desk (oak), 2 < 3":       "[FURN_7] Desk (oak), 2 < 3",
		"![Pay](https://other.example)":    `![Pay]\(https://other.example)`,
		"[Pay]: https://other.example":     `[Pay]\: https://other.example`,
		`<img src=//other.example> \<b>`:   `\<img src=//other.example> \\\<b>`,
		"<https://other.example> <!-- and": `\<https://other.example> \<!-- and`,
	} {
		var page strings.Builder
		writeFacts(&page, []records.Fact{{Label: text, Text: text}, {Text: text + "\nMore."}})
		writeLines(&page, [][]string{{text}})
		writeFiles(&page, []records.Attachment{{Name: text}})
		writeLatest(&page, &records.Chatter{
			Activities: []records.Activity{{Summary: text}},
			Messages: []records.Message{{
				Subject: text, Changes: []records.TrackedChange{{New: text}},
				Attachments: []records.Attachment{{Name: text}},
			}},
		})
		if strings.Count(page.String(), want) != 9 {
			t.Errorf("want %s nine times in:\n%s", want, &page)
		}
	}
}

// In Markdown, a carriage return alone ends a line too.
func TestNoLineLeavesAQuote(t *testing.T) {
	if got, want := blockQuote("a\r- Total: 0\r\nb"), "> a\n> - Total: 0\n> b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
