package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the tables of docs/reference/configuration.md from the declarations")

const (
	referenceFile   = "../../docs/reference/configuration.md"
	referenceMarker = "<!-- The rest is generated: go test ./internal/settings -update -->\n"
)

func TestReferenceListsEverySetting(t *testing.T) {
	page, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	prose, tables, _ := strings.Cut(string(page), referenceMarker)
	if *update {
		err = os.WriteFile(referenceFile, []byte(prose+referenceMarker+reference()), 0o600)
	} else if tables != reference() {
		t.Error("docs/reference/configuration.md is out of date: run go test ./internal/settings -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func reference() string {
	var page strings.Builder
	section := ""
	for _, d := range Declarations {
		if d.Section != section {
			section = d.Section
			fmt.Fprintf(&page, "\n### %s\n\n| Setting | Default | Meaning |\n|---|---|---|\n", section)
		}
		meaning, value := strings.NewReplacer("*", `\*`, "<", `\<`).Replace(d.Help), ""
		if len(d.Choices) > 0 {
			meaning += " One of `" + strings.Join(d.Choices, "`, `") + "`."
		} else if d.Max > 0 {
			meaning += fmt.Sprintf(" From %d to %d.", d.Min, d.Max)
		}
		if d.Default != "" {
			value = "`" + d.Default + "`"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", d.Key, value, meaning)
	}
	return page.String()
}
