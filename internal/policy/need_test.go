package policy

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

// presetGroups are all of the presets, for the login "a".
func presetGroups(level Level) (groups []Group) {
	for _, preset := range catalog.Presets(func(string) bool { return true }) {
		group := PresetGroup(preset)
		if level == EverydayWork {
			group.AddWork(preset.Work)
		}
		group.Members.Logins = []string{"a"}
		groups = append(groups, group)
	}
	return groups
}

func TestAdviceNamesTheGroupAndTheBoxes(t *testing.T) {
	groups := presetGroups(LookUp)[:2]
	groups[0].Models["res.partner"] = Rule{Allow: []Operation{Read}, Hide: []string{"VAT"}}
	grant := GrantFor(groups, Subject{Login: "a"})
	for _, c := range []struct {
		need  Need
		group string
		step  locale.Code
		named string
	}{
		{Need{Model: "sale.order", Operation: Write}, "Sales", "policy.step_operation", "Write"},
		{Need{Model: "sale.order", Operation: Delete}, "Sales", "policy.step_capability", "Delete"},
		{Need{Model: "sale.order.template", Operation: Read}, "Sales", "policy.step_add_model", "sale.order.template"},
		{Need{Model: "sale.order", Method: "send_document"}, "Sales", "policy.step_action", "Send by email"},
		{Need{Model: "sale.order", Method: "duplicate"}, "Sales", "policy.step_action", "Duplicate"},
		{Need{Model: "sale.order", Method: "action_confirm"}, "Sales", "policy.step_button", "action_confirm"},
		{Need{Model: "sale.order", Method: "create_invoices"}, "Sales", "policy.step_dialog", "Create Invoice"},
		{Need{Model: "sale.order", Report: "sale.report_x"}, "Sales", "policy.step_report", "sale.report_x"},
		{Need{Model: "sale.order", Report: AnyReport}, "Sales", "policy.step_any_report", "sale.order"},
		{Need{Model: "res.partner", Field: "vat"}, "Contacts", "policy.step_unhide", "vat"},
		{Need{Operation: Create}, "Contacts", "policy.step_some_model", "Create"},
		{Need{Report: AnyReport}, "Contacts", "policy.step_some_report", ""},
		{Need{Capability: CanBrowse}, "Contacts", "policy.step_capability", "Web"},
		{Need{Model: "crm.lead", Operation: Read}, "Sales", "policy.advice_preset", "CRM at the level “Look"},
		{Need{Model: "sale.order", Operation: Create}, "Sales", "policy.advice_preset", "Sales at the level “Do"},
	} {
		advised := fault.From(fault.Within("values", grant.Advise(fault.New(fault.Denied, "fault.internal"), c.need)))
		for _, text := range []string{advised.Error(), advised.Redacted()} {
			localetest.Want(t, text, "policy.advice", c.group)
			localetest.Want(t, text, c.step, c.named)
		}
		if need, ok := ParseNeed(advised.Remedy); !ok || need.Group != c.group {
			t.Errorf("%+v is logged as %q", c.need, advised.Remedy)
		}
	}
}

func TestNoAdviceWhereNoTickHelps(t *testing.T) {
	groups, refusal := presetGroups(EverydayWork), fault.New(fault.Denied, "fault.internal")
	for _, need := range []Need{
		{Model: "ir.config_parameter", Operation: Read},
		{Model: "res.users", Operation: Write},
		{Model: catalog.MailDialog, Method: "action_send_mail"},
		{Model: "sale.order", Method: "action_quotation_send"},
		{Model: "sale.order", Method: "web_save"},
		{Model: "sale.order", Operation: Write}, // it is allowed
		{Model: "Jane Doe, 555 0100", Operation: Read},
		{Model: "sale.order", Method: "JaneDoe5550100"},
		{Model: "sale.order", Report: "Jane Doe"},
	} {
		if got := fault.From(GrantFor(groups, Subject{Login: "a"}).Advise(refusal, need)); got != refusal {
			t.Errorf("%+v: %v", need, got)
		}
	}
	need := Need{Model: "sale.order", Operation: Read}
	if got := fault.From(GrantFor(groups, Subject{Portal: true}).Advise(refusal, need)); got != refusal {
		t.Errorf("a portal user is told: %v", got)
	}
	localetest.WantError(t, GrantFor(groups, Subject{}).Advise(refusal, need), fault.Denied, "policy.advice_no_group")
}

func FuzzParseNeed(f *testing.F) {
	f.Add(Need{Group: "R&D\n=", Model: "sale.order", Operation: Write}.String())
	f.Add("group=a&group=b")
	f.Fuzz(func(t *testing.T, text string) {
		if need, ok := ParseNeed(text); ok && (need == Need{} || strings.ContainsAny(text, " \n")) {
			t.Errorf("%q reads as %+v", text, need)
		}
	})
}

func TestPresetsAreValidAndEffective(t *testing.T) {
	for _, group := range presetGroups(EverydayWork) {
		if err := group.Normalize(); err != nil || group.Ineffective() != nil || !group.Grant().Has(CanAct) {
			t.Errorf("%s: %v, %v, capabilities %v", group.Name, err, group.Ineffective(), group.Capabilities)
		}
	}
}

func TestAddWorkTakesNothingAway(t *testing.T) {
	group := Group{Capabilities: []Capability{CanBrowse}, Models: map[string]Rule{
		"a.b": {Allow: []Operation{Delete}, Hide: []string{"cost"}, Methods: []string{"own"}},
	}}
	for range 2 {
		group.AddWork(catalog.Work{"a.b": {Allow: []string{"write"}, Methods: []string{"done"}}})
	}
	if got := fmt.Sprint(group.Capabilities, group.Models); got !=
		"[write actions web] map[a.b:{[write delete] [cost] [done own] []}]" {
		t.Error(got)
	}
}
