package console

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

func TestRefusalsLeadToTheirTick(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open+`
access_groups:
  - {name: Everyone, members: {odoo_groups: [base.group_user]}, models: {res.partner: {allow: [read]}}}
  - name: R&D
    members: {odoo_groups: [sales_team.group_sale_salesman]}
    capabilities: [write, actions]
    models: {sale.order: {allow: [read, create], methods: ["*"], hide: [note]}}`)
	admin, seller := g.SignIn(t, g.Odoo.Admin()), g.Odoo.NewUser(t, "sales_team.group_sale_salesman")
	order := seller.Create(t, "sale.order", gt.Args{"partner_id": g.Odoo.Ref(t, "base.res_partner_2")})
	app, rule := g.Connect(t, seller), "/groups/model?group=R%26D&model=sale.order"

	schedule := gt.With(gt.Action("sale.order", order, "schedule_activity"), "keyword_arguments",
		gt.Args{"summary": "Call Jane", "due": "tomorrow"})
	for range 2 { // "*" does not cover a business action
		localetest.Want(t, app.Fails(t, "call_model_method", schedule, "policy.advice", "R&D"),
			"policy.step_action", "sale.order", "Schedule an activity")
	}
	logged := g.Log(t)[0]
	localetest.Want(t, logged.Detail, "policy.step_action", "sale.order", "Schedule an activity")
	gt.Contains(t, admin.Get(t, fmt.Sprint(gt.AdminPath, "/log/", logged.ID)).Body, "group=R%26D&amp;model=sale.order")
	app.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"origin": "Jane"}),
		"policy.step_operation", "Write", "sale.order")
	localetest.Want(t, g.ConnectReadOnly(t, g.Odoo.NewUser(t)).Fails(t, "update_record",
		gt.Update("res.partner", 1, gt.Args{"name": "Jane"}), "policy.step_operation", "Write", "res.partner"),
		"policy.step_capability", "Write")
	app.Fails(t, "create_record", gt.Create("res.partner", gt.Args{"name": "Jane"}), "policy.advice", "Everyone")
	app.Fails(t, "search_records", gt.Args{"model": "sale.guess"}, "policy.step_add_model")
	app.Fails(t, "search_records", gt.Args{"model": "Jane Doe"}, "records.model_closed")
	gt.Lacks(t, fmt.Sprint(g.Log(t)), "Jane")

	overview := admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "Schedule an activity", "2 calls", "“Create”")
	gt.Contains(t, overview.Body, "group=R%26D&amp;model=sale.order", "/groups/access?group=Everyone")
	gt.Lacks(t, overview.Text(), "add sale.guess")

	page := admin.Get(t, gt.AdminPath+rule).Expect(t, http.StatusOK, "Business actions", "Schedule an activity")
	gt.Lacks(t, page.Body, "action_quotation_send")
	page.Submit(t, "Save", url.Values{"methods": {"schedule_activity"}}).Expect(t, http.StatusOK, "1 business action")
	gt.Contains(t, app.Call(t, "call_model_method", schedule), "pending")
	gt.Lacks(t, admin.Get(t, gt.AdminPath).Text(), "Schedule an activity")
	admin.Get(t, gt.AdminPath+"/groups/check?model=sale.order&login="+url.QueryEscape(seller.Login)).
		Expect(t, http.StatusOK, "Send by email", "Schedule an activity", "schedule_activity, allowed by R&D")

	t.Run("a form refuses what no call could use", func(t *testing.T) {
		typed := func(method string) gt.Page {
			return admin.Get(t, gt.AdminPath+rule).Submit(t, "Save", url.Values{"methods_typed": {method}})
		}
		typed("message_post").ExpectError(t, http.StatusBadRequest, "policy.generic_method", "message_post")
		typed("merge_contacts").ExpectError(t, http.StatusBadRequest, "policy.misplaced_action", "res.partner")
		typed("action_confrim").ExpectError(t, http.StatusBadRequest, "admin.no_such_method", "action_confrim")
	})

	t.Run("what an earlier release stored is not offered, and stops no form", func(t *testing.T) {
		g.Apply(t, `
access_groups:
  - name: Old
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, actions]
    models:
      sale.order: {allow: [read], methods: [action_quotation_send, action_confirm, action_draft]}
      mail.compose.message: {allow: [create], methods: [action_send_mail]}
      sale.advance.payment.inv: {methods: [create_invoices]}`)
		offers := app.Call(t, "list_actions", gt.Args{"model": "sale.order", "record_id": order})
		gt.Contains(t, offers, "action_confirm")
		gt.Lacks(t, offers, "action_quotation_send", "action_draft")
		gt.Same(t, app.Call(t, "list_actions", gt.Args{"model": "mail.compose.message"}), `{"actions":[]}`)
		app.Fails(t, "list_actions", gt.Args{"model": "sale.advance.payment.inv"}, "changes.dialog_called_directly")
		app.Fails(t, "call_model_method", gt.Action("mail.compose.message", 1, "action_send_mail"),
			"changes.dialog_writes_messages")
		localetest.Want(t, admin.Get(t, gt.AdminPath).Text(), "policy.mail_dialog")
		admin.AddPresets(t, policy.LookUp, "crm")
	})
}

func TestEverydayPresetsNameOnlyWhatOdooHas(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open+`
access_groups:
  - {name: Sales, members: {logins: [ana]}, models: {res.partner: {allow: [read, write], hide: [vat]}}}`)
	witness := g.Odoo.Admin()
	admin := g.SignIn(t, witness)
	admin.Get(t, gt.AdminPath+"/setup/data").Expect(t, http.StatusOK, "wait for a capability: Sales")
	admin.AddPresets(t, policy.EverydayWork)

	groups := g.Config(t).AccessGroups
	gt.Same(t, groups[0].Members.Logins, []string{"ana"})
	gt.Same(t, groups[0].Models["res.partner"].Hide, []string{"vat"})
	gt.Same(t, groups[0].Capabilities, []string{"write", "delete", "actions"})
	var models, reports []string
	for _, group := range groups {
		for model, rule := range group.Models {
			models, reports = append(models, model), append(reports, rule.Reports...)
		}
	}
	for _, c := range []struct {
		model, field string
		names        []string
	}{{"ir.model", "model", models}, {"ir.actions.report", "report_name", reports}} {
		var found []map[string]any
		where := []any{[]any{c.field, "in", c.names}}
		witness.Call(t, &found, c.model, "search_read", []any{where, []string{c.field}}, nil)
		for _, name := range c.names {
			if !slices.ContainsFunc(found, func(row map[string]any) bool { return row[c.field] == name }) {
				t.Errorf("this Odoo has no %s", name)
			}
		}
	}
	gt.Contains(t, fmt.Sprint(reports), "sale.report_saleorder", "account.report_invoice")
}
