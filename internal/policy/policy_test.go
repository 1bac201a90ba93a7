package policy

import (
	"slices"
	"strings"
	"testing"
)

var everything = Rule{Allow: Operations, Methods: []string{FormButtons}}

func TestGroupsAddUpAndHidingWins(t *testing.T) {
	groups := []Group{
		{Name: "Sales", Members: Members{OdooGroups: []string{"sales.user"}}, Models: map[string]Rule{
			"res.partner": {Allow: []Operation{Read}, Hide: []string{"VAT"}},
		}},
		{
			Name: "Editors", Members: Members{Logins: []string{" Ann@Example.com"}},
			Capabilities: []Capability{CanWrite}, Models: map[string]Rule{"res.partner": everything},
		},
		{Name: "Others", Members: Members{OdooGroups: []string{"hr.user"}}, Models: map[string]Rule{
			"hr.employee": everything, "res.partner": {Hide: []string{"email"}},
		}},
	}
	grant := GrantFor(groups, Subject{Login: "ann@example.com", OdooGroups: map[string]bool{"sales.user": true}})
	for claim, holds := range map[string]bool{
		"both groups count":                    slices.Equal(grant.Groups(), []string{"Sales", "Editors"}),
		"only their models are readable":       slices.Equal(grant.Readable(), []string{"res.partner"}),
		"write comes from the second group":    grant.Allows("res.partner", Write),
		"delete needs its capability":          !grant.Allows("res.partner", Delete),
		"methods need their capability":        grant.Methods("res.partner") == nil,
		"one group's hiding holds":             grant.Hides("res.partner", "vat"),
		"a stranger group's hiding does not":   !grant.Hides("res.partner", "email"),
		"a user in no group may read no model": len(GrantFor(groups, Subject{Login: "bob"}).Readable()) == 0,
	} {
		if !holds {
			t.Errorf("false: %s", claim)
		}
	}
}

func TestPortalAndInternalGroupsNeverMix(t *testing.T) {
	members := Members{Logins: []string{"pat"}}
	groups := []Group{
		{
			Name: "Staff", Members: members, Capabilities: Capabilities,
			Models: map[string]Rule{"res.partner": everything},
		},
		{
			Name: "Portal", Portal: true, Members: members, Capabilities: Capabilities,
			Models: map[string]Rule{"sale.order": everything},
		},
	}
	portal, internal := GrantFor(groups, Subject{Login: "pat", Portal: true}), GrantFor(groups, Subject{Login: "pat"})
	if !slices.Equal(portal.Readable(), []string{"sale.order"}) ||
		!slices.Equal(internal.Readable(), []string{"res.partner"}) {
		t.Errorf("portal reads %v, internal reads %v", portal.Readable(), internal.Readable())
	}
	if portal.Allows("sale.order", Write) || portal.Has(CanBrowse) || portal.Methods("sale.order") != nil {
		t.Error("a portal user got more than reading")
	}
}

func TestFixedLimits(t *testing.T) {
	for model, want := range map[string]struct{ read, write bool }{
		"res.partner": {true, true}, "ir.attachment": {true, true}, "website.visitor": {true, true},
		"payment.transaction": {true, true},
		"res.users":           {true, false}, "res.groups": {true, false}, "ir.rule": {true, false},
		"ir.cron":           {true, false},
		"ir.actions.server": {true, false}, "ir.ui.view": {true, false}, "ir.model.fields": {true, false},
		"base.automation": {true, false}, "ir.module.module": {true, false}, "website.page": {true, false},
		"ir.config_parameter": {}, "res.users.apikeys": {}, "res.users.apikeys.description": {}, "ir.mail_server": {},
		"payment.provider": {}, "mail.tracking.value": {}, "res.config.settings": {},
	} {
		group := Group{
			Members: Members{Logins: []string{"a"}}, Capabilities: Capabilities,
			Models: map[string]Rule{model: everything},
		}
		grant := GrantFor([]Group{group}, Subject{Login: "a"})
		changes := grant.Allows(model, Write) || grant.Allows(model, Create) || grant.Allows(model, Delete) ||
			grant.Methods(model) != nil
		if grant.Allows(model, Read) != want.read || changes != want.write {
			t.Errorf("%s: read %t, change %t, want %+v", model, grant.Allows(model, Read), changes, want)
		}
	}
}

func TestSecretName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "password new_password smtp_pass access_token signup_url totp_secret pin x_stripe_api_key " +
			"attendance_kiosk_key attendance_kiosk_url google_calendar_rtoken",
		false: "name email passport_id shipping_weight website access_url key_account mapping",
	} {
		for name := range strings.FieldsSeq(names) {
			if SecretName(name) != want {
				t.Errorf("SecretName(%s) = %t", name, !want)
			}
		}
	}
}
