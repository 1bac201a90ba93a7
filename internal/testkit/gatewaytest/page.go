package gatewaytest

import (
	"cmp"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

// Page is where a browser's request ended.
type Page struct {
	Response
	URL     *url.URL
	browser *Browser
}

// Expect fails the test unless the page has the status and shows each of the texts.
func (p Page) Expect(t testing.TB, status int, texts ...string) Page {
	t.Helper()
	if p.Status != status {
		t.Fatalf("status %d at %s, want %d: %.2000s", p.Status, p.URL, status, p.Text())
	}
	Contains(t, p.Text(), texts...)
	return p
}

// ExpectError fails the test unless the page has the status, and shows the message of a code with the arguments.
func (p Page) ExpectError(t testing.TB, status int, code locale.Code, named ...string) Page {
	t.Helper()
	localetest.Want(t, p.Expect(t, status).Text(), code, named...)
	return p
}

// Text is the page without its markup.
func (p Page) Text() string { return textOf(p.document()) }

// Field is the value of the first input with that name, or "".
func (p Page) Field(name string) string {
	for input := range elements(p.document(), "input") {
		if attribute(input, "name") == name {
			return attribute(input, "value")
		}
	}
	return ""
}

// Submit presses the first button with that text. values replace the form's own fields of the same name.
func (p Page) Submit(t testing.TB, buttonText string, values url.Values) Page {
	t.Helper()
	document := p.document()
	for button := range elements(document, "button") {
		form := formOf(document, button)
		if form == nil || textOf(button) != buttonText {
			continue
		}
		fields := fieldsOf(form)
		if name := attribute(button, "name"); name != "" {
			fields.Add(name, attribute(button, "value"))
		}
		maps.Copy(fields, values)
		action := p.URL.ResolveReference(ParseURL(t,
			cmp.Or(attribute(button, "formaction"), attribute(form, "action"))))
		if strings.EqualFold(attribute(form, "method"), http.MethodPost) {
			return p.browser.Send(t, http.MethodPost, action.String(),
				"application/x-www-form-urlencoded", fields.Encode())
		}
		action.RawQuery = fields.Encode()
		return p.browser.Get(t, action.String())
	}
	t.Fatalf("%s (status %d) has no button %q: %.2000s", p.URL, p.Status, buttonText, p.Text())
	return p
}

func (p Page) document() *html.Node {
	document, _ := html.Parse(strings.NewReader(p.Body)) // a string cannot fail to be read
	return document
}

func formOf(document, button *html.Node) *html.Node {
	for form := range elements(document, "form") {
		if id := attribute(button, "form"); id != "" && id == attribute(form, "id") ||
			id == "" && slices.Contains(slices.Collect(button.Ancestors()), form) {
			return form
		}
	}
	return nil
}

// fieldsOf is what a browser would send of an untouched form.
func fieldsOf(form *html.Node) url.Values {
	fields := url.Values{}
	for field := range elements(form, "input", "textarea", "select") {
		name, kind := attribute(field, "name"), attribute(field, "type")
		switch {
		case name == "" || has(field, "disabled") || kind == "file":
		case field.Data == "textarea":
			fields.Add(name, cmp.Or(field.FirstChild, &html.Node{}).Data)
		case field.Data == "select":
			options := slices.Collect(elements(field, "option"))
			if i := max(0, slices.IndexFunc(options, func(o *html.Node) bool {
				return has(o, "selected")
			})); i < len(options) && has(options[i], "value") {
				fields.Add(name, attribute(options[i], "value"))
			} else if i < len(options) {
				fields.Add(name, textOf(options[i]))
			}
		case kind != "checkbox" && kind != "radio":
			fields.Add(name, attribute(field, "value"))
		case has(field, "checked"):
			fields.Add(name, cmp.Or(attribute(field, "value"), "on"))
		}
	}
	return fields
}

func elements(root *html.Node, tags ...string) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for node := range root.Descendants() {
			if node.Type == html.ElementNode && slices.Contains(tags, node.Data) && !yield(node) {
				return
			}
		}
	}
}

func has(node *html.Node, key string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key })
}

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func textOf(root *html.Node) string {
	var words []string
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			words = append(words, strings.Fields(node.Data)...)
		}
	}
	return strings.Join(words, " ")
}
