package extract

import (
	"slices"
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	repeat := func(line string, bytes int) []byte { return []byte(strings.Repeat(line, bytes/len(line))) }
	for _, file := range []File{
		{Name: "10MB.txt", Content: repeat("Café in Zürich\r\n", 10<<20)},
		{Name: "10MB.csv", Content: repeat("\"Oak, solid\";Ghent;12,50\n", 10<<20)},
		{Name: "1MB.html", Content: repeat("<p>An <b>oak</b> desk, <a href='/d'>at 120 EUR</a>.</p>", 1<<20)},
		{
			Name: "100pages.pdf", Content: pdfOf(slices.Repeat([]string{
				strings.Repeat("BT /F 12 Tf 10 10 Td (Total 42) Tj ET ", 40),
			}, 100)...),
		},
		{Name: "1page.pdf", Content: pdfOf("BT /F 12 Tf 10 10 Td (Total 42) Tj ET")},
	} {
		b.Run(file.Name, func(b *testing.B) {
			must(Read(b.Context(), file))
			for b.Loop() {
				must(Read(b.Context(), file))
			}
		})
	}
}
