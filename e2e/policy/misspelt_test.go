package policy

import (
	"fmt"
	"net/http"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestPolicyOpensNothingWhileAHiddenNameIsMisspelt(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.Open)
	const rules = `access_groups:
  - {name: Open, members: {odoo_groups: [base.group_user]},
     models: {res.partner: {allow: [read]}, crm.lead: {allow: [read]}}}
  - {name: Shy, members: {odoo_groups: [base.group_user]}, models: {%s}}`
	leads := gt.Args{"model": "crm.lead", "fields": "name"}
	for _, typo := range []struct {
		rule, meant string
		code        locale.Code
	}{
		{"res.partner: {hide: [emial]}", "email", "records.misspelt_hidden_field"},
		{"res.partner: {hide: [vat_number]}", "vat", "records.misspelt_hidden_field"},
		{"res.partner: {hide: [job_position]}", "function", "records.misspelt_hidden_field"},
		{"res.partners: {hide: [email]}", "res.partner", "records.misspelt_hiding_model"},
	} {
		r.Gateway.Apply(t, fmt.Sprintf(rules, typo.rule))
		gt.Contains(t, r.Fails(t, "search_records", leads, typo.code), " "+typo.meant+",")
	}
	admin := r.Gateway.SignIn(t, r.Admin)
	admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "This Odoo has no model res.partners")

	// Another letter case, fields that Odoo keeps from this user, and names from other versions and apps pass.
	r.Gateway.Apply(t, fmt.Sprintf(rules, `res.partner: {hide: [VAT, total_invoiced, signup_type, mobile, x_loyalty]},
      product.template: {hide: [lst_price]}, hr.employee: {hide: [name]}`))
	r.Call(t, "search_records", leads)
	overview := admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "x_loyalty")
	gt.Lacks(t, overview.Text(), "VAT", "lst_price")
}
