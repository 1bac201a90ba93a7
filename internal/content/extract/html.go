package extract

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxHTMLBytes = 5 << 20
	maxTags      = 150_000
	// maxIndent and maxGridCells bound the places where Markdown is much longer than its HTML.
	maxIndent    = 8
	maxGridCells = 200_000
	maxSpan      = 50
)

// Markdown converts HTML, without what a browser would hide. address, which may be nil, is the page's own.
func Markdown(source string, address *url.URL) (string, error) {
	if len(source) > maxHTMLBytes || strings.Count(source, "<") > maxTags {
		return "", tooLarge()
	}
	page, err := html.Parse(strings.NewReader(disableRepairs(source)))
	if err != nil {
		return "", tooLarge() // from memory, it fails only on elements nested too deeply
	}
	prune(page, address, 0)
	if gridCells(page) > maxGridCells {
		return "", tooLarge()
	}
	// Escaping takes quadratic time on a long line, and a model reads the text better without it.
	markdown, err := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
				table.WithHeaderPromotion(true),
				table.WithNewlineBehavior(table.NewlineBehaviorPreserve), table.WithSkipEmptyRows(true)),
		)).ConvertNode(page)
	if len(markdown) > maxTextBytes {
		return "", tooLarge()
	}
	return string(markdown), err
}

const renamedPrefix = "x-disguised-"

var (
	formattingTag = regexp.MustCompile(`(</?)((?i:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])`)
	rootTag       = regexp.MustCompile(`(<(?i:html|body))([\s/])`)
)

// disableRepairs turns off the two repairs by which an HTML parser multiplies its input. It would copy a formatting
// element that is left open into every later paragraph, and merge the attributes of every html and body tag.
func disableRepairs(source string) string {
	source = formattingTag.ReplaceAllString(source, "${1}"+renamedPrefix+"${2}")
	return rootTag.ReplaceAllString(source, "${1}><meta${2}")
}

// restoreName gives a renamed element its name back. One inside another of its kind stays plain, as does a heading
// inside a heading: each would have the converter rewrite all that is inside it once more.
func restoreName(node *html.Node) {
	if name, renamed := strings.CutPrefix(node.Data, renamedPrefix); renamed {
		node.Data, node.DataAtom = name, atom.Lookup([]byte(name))
	} else if !isHeading(node) {
		return
	}
	// An anchor that leads nowhere is often left open, and must not cost the links after it.
	plain := node.DataAtom == atom.A &&
		!slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "href" })
	for outer := node.Parent; outer != nil && !plain; outer = outer.Parent {
		plain = outer.DataAtom == node.DataAtom || isHeading(outer) && isHeading(node)
	}
	if plain {
		node.Data, node.DataAtom = "span", atom.Span
	}
}

func isHeading(node *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, node.DataAtom)
}

var hidingStyle = regexp.MustCompile(
	`(?i)(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|opacity\s*:\s*0(\.0+)?\s*(;|!|$))`,
)

var textless = []atom.Atom{
	atom.Head, atom.Script, atom.Style, atom.Link, atom.Meta, atom.Iframe, atom.Noscript, atom.Input, atom.Textarea,
	atom.Template, atom.Svg,
}

func hidden(node *html.Node) bool {
	return node.Type == html.CommentNode || slices.Contains(textless, node.DataAtom) ||
		slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
			return a.Key == "hidden" || a.Key == "style" && hidingStyle.MatchString(a.Val)
		})
}

// prune removes what is hidden, makes links whole, and flattens what is indented too far.
func prune(parent *html.Node, address *url.URL, indent int) {
	for _, node := range slices.Collect(parent.ChildNodes()) {
		if hidden(node) {
			parent.RemoveChild(node)
			continue
		}
		if node.Type == html.ElementNode {
			restoreName(node)
		}
		for i, a := range node.Attr {
			if a.Key == "href" || a.Key == "src" {
				node.Attr[i].Val = absoluteLink(a.Val, address)
			}
		}
		inner := indent
		if slices.Contains([]atom.Atom{atom.Blockquote, atom.Ul, atom.Ol, atom.Table}, node.DataAtom) {
			if inner++; inner > maxIndent {
				node.Data, node.DataAtom = "div", atom.Div
			}
		}
		prune(node, address, inner)
	}
	joinTexts(parent)
}

// joinTexts joins the texts that pruning has made neighbours. The converter would, in quadratic time.
func joinTexts(parent *html.Node) {
	for node := range parent.ChildNodes() {
		if node.Type != html.TextNode {
			continue
		}
		texts := []string{node.Data}
		for next := node.NextSibling; next != nil && next.Type == html.TextNode; next = node.NextSibling {
			texts = append(texts, next.Data)
			parent.RemoveChild(next)
		}
		node.Data = strings.Join(texts, "")
	}
}

// absoluteLink drops a link that holds its own data, which would fill the text with base64.
func absoluteLink(link string, address *url.URL) string {
	parsed, err := url.Parse(strings.TrimSpace(link))
	if err != nil || parsed.Scheme == "data" || parsed.Scheme == "javascript" {
		return ""
	}
	if address != nil {
		parsed = address.ResolveReference(parsed)
	}
	if whole := parsed.String(); len(whole) <= len(link)+200 {
		return whole
	}
	return link
}

// gridCells is at least the number of cells in all tables, once spans and short rows are filled out.
// It clamps the spans.
func gridCells(page *html.Node) (cells int) {
	for node := range page.Descendants() {
		if node.DataAtom != atom.Table {
			continue
		}
		rows, widest, spanned := 0, 0, 0
		for row := range node.Descendants() {
			if row.DataAtom != atom.Tr {
				continue
			}
			width := 0
			for cell := range row.ChildNodes() {
				if cell.Type == html.ElementNode {
					across := clampSpan(cell, "colspan")
					width, spanned = width+across, spanned+across*(clampSpan(cell, "rowspan")-1)
				}
			}
			rows, widest = rows+1, max(widest, width)
		}
		cells += rows*widest + spanned*maxSpan
	}
	return cells
}

func clampSpan(cell *html.Node, key string) int {
	for i, a := range cell.Attr {
		if a.Key == key {
			span, _ := strconv.Atoi(a.Val) // a browser reads nonsense as 1 too
			span = min(max(span, 1), maxSpan)
			cell.Attr[i].Val = strconv.Itoa(span)
			return span
		}
	}
	return 1
}
