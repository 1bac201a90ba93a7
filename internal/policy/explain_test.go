package policy

import (
	"reflect"
	"testing"

	"odoo-mcpd/internal/kit/locale"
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
			{Read, true, locale.New("policy.why_allowed", "Sales")},
			{Create, false, locale.New("policy.why_no_rule")},
			{Write, true, locale.New("policy.why_allowed_with_capability", "Sales", "write", "Writers")},
			{Delete, false, locale.New("policy.why_no_capability", "Sales", "delete")},
		},
		Hidden:      []RuleEntry{{"note", []string{"Writers"}}},
		Reports:     []RuleEntry{{"sale.report", []string{"Sales"}}},
		Ineffective: []RuleEntry{{"action_confirm", []string{"Sales"}}},
	}
	if got := Explain(groups, Subject{Login: "ana"}, "sale.order"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
