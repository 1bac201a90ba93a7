package extract

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// Anyone can mail a page to a record. Each of these would take memory or time that grows with the square of its size.
func TestPagesCostWhatTheyWeigh(t *testing.T) {
	const sentence = "A few words, and more. "
	lines := strings.Repeat("word<br>", 3000)
	for name, page := range map[string]string{
		"styles left open": "<p>" + numbered("<b id=%d>", 200) + strings.Repeat("<p>x", 2000),
		"a link left open": `<p><A href="https://example.com/` + strings.Repeat("a", 20_000) + `">` +
			strings.Repeat("<p>x", 2000),
		"nested links":        strings.Repeat(`<a href="/x">y`, 400) + lines,
		"nested emphasis":     strings.Repeat(`<b>y<i>y<s>y`, 160) + lines,
		"nested headings":     strings.Repeat(`<h1>y<span><h2>y<span>`, 120) + lines,
		"nested items":        "<ul>" + strings.Repeat(`<li>y<section>`, 240) + lines,
		"repeated body tags":  numbered("<body a%d>", 5000),
		"comments in a text":  strings.Repeat(sentence+"<!---->", 5000),
		"scripts in a text":   strings.Repeat(sentence+"<script></script>", 5000),
		"empty code in text":  strings.Repeat(sentence+"<code></code>", 5000),
		"bold inside of bold": "<b>" + strings.Repeat(sentence+"<strong>x</strong>", 5000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		text, err := Markdown(page, nil)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > 40<<20 || len(text) > 4*len(page) {
			t.Errorf("%s: %d bytes became %d, using %d MiB: %v", name, len(page), len(text), used>>20, err)
		}
	}
}

func TestMarkdownKeepsFormattingAndText(t *testing.T) {
	text, err := Markdown(
		`<HTML lang=en><head><title>Tab</title></head><BODY class=x>`+
			`<h2><a name=top><B>Bold</B> <a href="/a_b">a_b</a></h2><p>[1] 2*3 <i>it<!-- no -->alic`, nil,
	)
	if want := "## **Bold** [a_b](/a_b)\n\n[1] 2*3 *italic*"; text != want || err != nil {
		t.Errorf("got %q, %v; want %q", text, err, want)
	}
}
