package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

//go:embed templates
var templates embed.FS

var functions = template.FuncMap{
	"asset":  assetPath,
	"join":   func(words []string) string { return strings.Join(words, ", ") },
	"number": Number,
	"count":  Count,
}

// Number groups the digits of an integer.
func Number(n any) string { return message.NewPrinter(language.English).Sprint(n) }

// Count puts an integer before a noun whose plural ends in s.
func Count(n any, noun string) string {
	if digits := Number(n); digits != "1" {
		return digits + " " + noun + "s"
	}
	return "1 " + noun
}

// Template is one page.
type Template struct {
	layout string
	// Parsing waits for the first visitor, so that commands that serve no page start quickly.
	parsed func() (*template.Template, error)
}

// Page is a page inside the console's navigation. parts name further files, of templates that it calls.
func Page(files fs.FS, name string, parts ...string) *Template {
	return newTemplate("console", files, name, parts)
}

// BarePage is a page that stands alone in one card, as sign-in and consent do.
func BarePage(files fs.FS, name string, parts ...string) *Template {
	return newTemplate("bare", files, name, parts)
}

func newTemplate(layout string, files fs.FS, name string, parts []string) *Template {
	return &Template{layout: layout, parsed: sync.OnceValues(func() (*template.Template, error) {
		set, err := template.New("").Funcs(functions).ParseFS(templates, "templates/layout.html", "templates/kit.html")
		if err == nil && len(parts) > 0 {
			_, err = set.ParseFS(files, parts...)
		}
		if err != nil {
			return nil, err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		return set.New("content").Parse(string(content))
	})}
}

// Render answers with the page. If it returns an error, nothing has been written.
func (t *Template) Render(w http.ResponseWriter, status int, frame Frame, title string, data any) error {
	var page bytes.Buffer
	set, err := t.parsed()
	if err == nil {
		err = set.ExecuteTemplate(&page, t.layout, View{Frame: frame, Title: title, Data: data})
	}
	if err != nil {
		return fmt.Errorf("rendering a page: %w", err)
	}
	Protect(w.Header())
	if frame.FormRedirectsToApp {
		w.Header().Set("Content-Security-Policy", contentPolicy)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if frame.Flash != "" {
		setFlash(w, "")
	}
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the visitor has left
	return nil
}
