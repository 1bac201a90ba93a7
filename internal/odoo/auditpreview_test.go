package odoo

import (
	"reflect"
	"strings"
	"testing"
)

var previewSchema = &Schema{Names: []string{"cost", "net", "note"}, Fields: map[string]*Field{
	"cost": {
		Label: "Cost (net)", Type: Monetary,
	}, "net": {Label: "net", Type: Char}, "note": {Label: "Note", Type: LongText},
}}

func TestParsePreview(t *testing.T) {
	for preview, want := range map[string][]TrackedChange{
		"A ⇨ B (Note)\n": nil,
		"Updated\n1.0 ⇨ 2.5 (Cost (net))\nFalse ⇨ a (net) (Note)": {
			{"Cost (net)", Monetary, 1.0, 2.5, true}, {"Note", LongText, false, "a (net)", true},
		},
		"Updated\na ⇨ b (Unknown)\n ⇨ c (Note)": {{}, {"Note", LongText, "", "c", true}},
		"Updated\na ⇨ b (net)\nc (Note)":        {{}},
		"Updated\na ⇨ b ⇨ c (Note)":             {{}},
	} {
		if got := parsePreview(previewSchema, preview); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, want %v", preview, got, want)
		}
	}
}

func FuzzParsePreview(f *testing.F) {
	f.Add("Updated\n1.0 ⇨ 2.5 (Cost (net))\nFalse ⇨ a (Note)")
	f.Fuzz(func(t *testing.T, preview string) {
		for _, change := range parsePreview(previewSchema, preview) {
			if change.Label == "" && change != (TrackedChange{}) ||
				change.Label != "" && !strings.Contains(preview, " ("+change.Label+")") {
				t.Errorf("%q gave %v", preview, change)
			}
		}
	})
}
