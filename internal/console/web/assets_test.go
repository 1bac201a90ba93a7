package web

import (
	"regexp"
	"slices"
	"testing"
)

// An administrator gets both stylesheets on every page, so a class that each defines would mix their rules.
func TestAdministrationDoesNotRestyleProposals(t *testing.T) {
	classes := func(names ...string) (found []string) {
		for _, name := range names {
			sheet, err := assets.ReadFile("assets/" + name)
			if err != nil {
				t.Fatal(err)
			}
			found = append(found, regexp.MustCompile(`\.[a-z][a-z-]*`).FindAllString(string(sheet), -1)...)
		}
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	common, proposals := classes("base.css", "layout.css", "parts.css"), classes("changes.css")
	for _, class := range classes("admin.css") {
		if slices.Contains(proposals, class) && !slices.Contains(common, class) {
			t.Errorf("admin.css and changes.css both define %s", class)
		}
	}
}
