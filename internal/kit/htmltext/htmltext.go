// Package htmltext converts between the HTML of a mail and the text that a person reads in it.
package htmltext

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	emptyLines = regexp.MustCompile(`\n\s*\n`)
	// HTML collapses these, and no other kind of space.
	spaces = regexp.MustCompile(`[ \t\r\n\f]+`)
)

// Paragraphs returns the HTML that reads as a text, whatever that holds.
func Paragraphs(text string) string {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	text = emptyLines.ReplaceAllString(html.EscapeString(text), "</p><p>")
	return "<p>" + strings.ReplaceAll(text, "\n", "<br>") + "</p>"
}

// Read returns the text in some HTML, with its lines. It has what styles would hide, and where each link leads.
func Read(source string) string {
	document, err := html.Parse(strings.NewReader(source))
	if err != nil { // it is nested too deeply
		return source
	}
	var w writer
	w.node(document)
	lines := strings.Split(w.out.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(spaces.ReplaceAllString(line, " "))
	}
	return strings.TrimSpace(emptyLines.ReplaceAllString(strings.Join(lines, "\n"), "\n\n"))
}

type writer struct {
	out strings.Builder
	// midLine is true once the last line has some text.
	midLine bool
}

func (w *writer) node(n *html.Node) {
	if n.Type == html.TextNode {
		w.text(n.Data)
		return
	}
	switch n.DataAtom {
	case atom.Style, atom.Script, atom.Head:
	case atom.Br:
		w.newLine()
	case atom.P, atom.Table, atom.Ul, atom.Ol, atom.Blockquote, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4:
		w.emptyLine()
		w.children(n)
		w.emptyLine()
	case atom.Div, atom.Tr, atom.Li:
		w.endLine()
		w.children(n)
		w.endLine()
	case atom.Td, atom.Th:
		if w.midLine && n.FirstChild != nil {
			w.text(" | ")
		}
		w.children(n)
	case atom.A:
		w.link(n)
	default:
		w.children(n)
	}
}

func (w *writer) children(n *html.Node) {
	for child := range n.ChildNodes() {
		w.node(child)
	}
}

func (w *writer) link(n *html.Node) {
	start := w.out.Len()
	w.children(n)
	label := strings.TrimSpace(w.out.String()[start:])
	for _, attribute := range n.Attr {
		if attribute.Key == "href" && strings.TrimPrefix(attribute.Val, "mailto:") != label {
			w.text(" (" + attribute.Val + ")")
		}
	}
}

func (w *writer) text(text string) {
	w.out.WriteString(spaces.ReplaceAllString(text, " "))
	w.midLine = w.midLine || strings.TrimSpace(text) != ""
}

func (w *writer) newLine() {
	w.out.WriteString("\n")
	w.midLine = false
}

func (w *writer) endLine() {
	if w.midLine {
		w.newLine()
	}
}

func (w *writer) emptyLine() {
	w.endLine()
	w.newLine()
}
