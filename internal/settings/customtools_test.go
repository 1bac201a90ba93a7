package settings

import (
	"strings"
	"testing"
)

func TestCustomToolsAreChecked(t *testing.T) {
	const valid = "name: a, description: d, action_id: 1"
	for tools, want := range map[string]string{
		"{name: create_record, description: d, action_id: 1}": "is taken",
		"{" + valid + "}, {" + valid +
			"}": "custom tool 2 (a): the name a is taken",
		"{name: Give Discount, description: d, action_id: 1}":                         "small letters",
		"{name: a, action_id: 1}":                                                     "description",
		"{name: a, description: d}":                                                   "action_id",
		"{" + valid + ", parameters: [{name: company, type: string}]}":                "company is taken",
		"{" + valid + ", parameters: [{name: p, type: list}]}":                        "not one of string",
		"{" + valid + ", parameters: [{name: p, type: integer, choices: [x]}]}":       "only a string",
		"{" + valid + ", parameters: [{name: p, type: String, choices: [x]}]}":        "",
		"{" + valid + ", parameters: [{name: p, type: date}, {name: p, type: date}]}": "p is taken",
	} {
		var config Config
		if err := config.Merge([]byte("custom_tools: [" + tools + "]")); err != nil {
			t.Fatal(err)
		}
		if err := config.CustomToolList.check(); (err == nil) != (want == "") ||
			err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", tools, err, want)
		}
	}
}
