package aiapps

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/settings"
)

func TestAdmitTurnsOnOnlyWhatIsNeeded(t *testing.T) {
	for _, c := range []struct {
		keys    string
		offline bool
		want    string
	}{
		{"", false, "registration false, documents false: []"},
		{"claude", false, "registration false, documents true: [claude claude-code]"},
		{"chatgpt vscode", false, "registration false, documents true: [chatgpt vscode]"},
		{"cursor", false, "registration true, documents false: [claude claude-code chatgpt cursor vscode other]"},
		{"cursor chatgpt", false, "registration true, documents true: [chatgpt cursor other]"},
		{"claude", true, "registration true, documents false: [claude claude-code chatgpt cursor vscode other]"},
	} {
		s := settings.Defaults().OAuth
		Enable(&s, slices.DeleteFunc(slices.Clone(All), func(a App) bool {
			return !slices.Contains(strings.Fields(c.keys), a.Key)
		}), c.offline)
		var able []string
		for _, app := range All {
			if app.CanConnect(&s) {
				able = append(able, app.Key)
			}
		}
		got := fmt.Sprintf("registration %t, documents %t: %v", s.DynamicRegistration, s.ClientMetadataDocuments, able)
		if got != c.want {
			t.Errorf("%q: got %s, want %s", c.keys, got, c.want)
		}
	}
}

func TestSnippetsHoldTheAddress(t *testing.T) {
	for _, app := range All {
		snippet := app.Snippet("https://mcp.example.com/mcp")
		if !strings.Contains(snippet, "https://mcp.example.com/mcp") ||
			snippet[0] == '{' && !json.Valid([]byte(snippet)) {
			t.Errorf("%s: %s", app.Name, snippet)
		}
	}
}
