package policy

import (
	"reflect"
	"testing"
)

func TestExplainNamesTheRuleThatDecides(t *testing.T) {
	ana := Members{Logins: []string{"ana"}}
	groups := []Group{
		{Name: "Sales", Members: ana, Models: map[string]Rule{
			"sale.order": {
				Allow: []Operation{Read, Write, Delete}, Methods: []string{"action_confirm"},
				Reports: []string{"sale.report"},
			},
		}},
		{
			Name: "Writers", Members: ana, Capabilities: []Capability{CanWrite}, Models: map[string]Rule{
				"sale.order": {Hide: []string{"note"}},
			},
		},
		{Name: "Others", Capabilities: Capabilities, Models: map[string]Rule{"sale.order": {Allow: Operations}}},
	}
	want := Explanation{
		Groups: []string{"Sales", "Writers"},
		Decisions: []Decision{
			{Read, true, "Allowed by Sales."},
			{Create, false, "None of the user's access groups allows it."},
			{Write, true, "Allowed by Sales, with the capability “write” from Writers."},
			{Delete, false, "Ticked in Sales, but none of the user's access groups has the capability “delete”."},
		},
		Hidden:      []RuleEntry{{"note", []string{"Writers"}}},
		Reports:     []RuleEntry{{"sale.report", []string{"Sales"}}},
		Ineffective: []RuleEntry{{"action_confirm", []string{"Sales"}}},
	}
	if got := Explain(groups, Subject{Login: "ana"}, "sale.order"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
