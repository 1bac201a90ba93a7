package views

import (
	"regexp"
	"strings"
	"testing"
)

// forbidden finds the ways to turn text into markup, to reach the network, and to act for the person.
var forbidden = regexp.MustCompile(`(?i)innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|srcdoc|` +
	`\beval\(|new Function|\bfetch\(|XMLHttpRequest|WebSocket|sendBeacon|\bimport\(|@import|\burl\(|\b(src|href)\b|` +
	`tools/call|ui/message|ui/update-model-context|<!--`)

func TestViewsAreSmallAndInert(t *testing.T) {
	for _, view := range []*View{Chart, Card} {
		if len(view.HTML) > 75_000 {
			t.Errorf("%s has %d bytes", view.URI, len(view.HTML))
		}
		if found := forbidden.FindAllString(view.HTML, -1); found != nil {
			t.Errorf("%s has %q", view.URI, found)
		}
		if ends := strings.Count(view.HTML, "</script") + strings.Count(view.HTML, "</style"); ends != 2 {
			t.Errorf("%s has a script or a style sheet that would end early", view.URI)
		}
	}
}
