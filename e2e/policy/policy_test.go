// Package policy tests access groups and hidden fields on every route to data, against a real Odoo.
package policy

import (
	"fmt"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

const hidingPolicy = gt.Open + `
access_groups:
  - name: Sales
    members: {odoo_groups: [base.group_user]}
    models:
      res.partner: {allow: [read], hide: [vat]}
      sale.order: {allow: [read]}
      crm.lead: {allow: [read]}
      res.partner.category: {allow: [read]}
      product.template: {allow: [read]}
      ir.attachment: {allow: [read]}
      mail.message: {allow: [read]}
      res.users: {allow: [read]}
      ir.config_parameter: {allow: [read]}
      mail.tracking.value: {allow: [read]}
  - name: Discreet
    members: {odoo_groups: [sales_team.group_sale_salesman]}
    models:
      res.partner: {hide: [category_id, email, phone, image_1920]}
      product.product: {hide: [list_price]}
      crm.team: {hide: [sequence]}
      sale.order: {hide: [partner_invoice_id, date_order, amount_tax]}
      account.move: {allow: [read], hide: [amount_total]}
      crm.lead: {hide: [stage_id]}
`

// refuseEveryUse tries a field in each place where a caller can name one.
func refuseEveryUse(t *testing.T, r *persona.Salesperson, model, path string, code locale.Code, named ...string) {
	t.Helper()
	condition := []any{path, "!=", false}
	for tool, uses := range map[string][]gt.Args{
		"search_records": {
			{"fields": path}, {"order": path + " desc"}, {"domain": []any{"|", []any{"id", "=", 1}, "!", condition}},
		},
		"get_record": {{"record_id": 1, "fields": []string{"id", path}}},
		"aggregate_records": {
			{"groupby": path}, {
				"aggregates": path + ":count_distinct",
			}, {"groupby": "create_uid", "order": path}, {"domain": []any{condition}},
		},
	} {
		for _, args := range uses {
			args["model"] = model
			r.Fails(t, tool, args, code, named...)
		}
	}
}

func TestPolicyCoversEveryWayToAField(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, hidingPolicy)
	for _, c := range []struct {
		model, path string
		code        locale.Code
	}{
		{"res.partner", "vat", "records.hidden_field"},
		{"res.partner", "VAT", "records.hidden_field"},
		{"res.partner", "email_normalized", "records.hidden_field"},
		{"res.partner", "email_formatted", "records.hidden_field"},
		{"res.partner", "image_128", "records.hidden_field"},
		{"res.partner", "child_ids.parent_id.email", "records.hidden_field"},
		{"sale.order", "partner_id.vat", "records.hidden_field"},
		{"sale.order", "partner_invoice_id.name", "records.hidden_field"},
		{"res.users", "vat", "records.hidden_field"},
		{"res.partner.category", "partner_ids", "records.hidden_field"},
		{"crm.lead", "phone_mobile_search", "records.hidden_field"},
		{"product.template", "list_price", "records.hidden_field"},
		{"crm.lead", "email_from", "records.hidden_field"},
		{"crm.lead", "email_normalized", "records.hidden_field"},
		{"account.move", "amount_total_signed", "records.hidden_field"},
		{"sale.order", "amount_undiscounted", "records.hidden_field"},
		{"mail.message", "email_from", "records.hidden_field"},
		{"sale.order", "access_token", "records.secret_field"},
		{"res.partner", "sale_order_ids.access_token", "records.secret_field"},
		{"res.users", "password", "records.secret_field"},
		{"res.users", "api_key_ids.name", "records.secret_field"},
		{"sale.order.line", "id", "records.model_closed"},
		{"ir.config_parameter", "value", "records.secret_model"},
		{"mail.tracking.value", "id", "records.secret_model"},
	} {
		t.Run(c.model+" "+c.path, func(t *testing.T) { refuseEveryUse(t, r, c.model, c.path, c.code) })
	}
	refuseEveryUse(t, r, "sale.order", "order_line.price_unit", "records.linked_model_closed", "sale.order.line")
	refuseEveryUse(t, r, "sale.order", "company_id.partner_id.name", "records.linked_model_closed", "res.company")

	if r.Gateway.Odoo.Major >= 19 {
		refuseEveryUse(t, r, "mail.message", "account_audit_log_preview", "records.secret_field")
		refuseEveryUse(t, r, "sale.order", "tax_totals", "records.hidden_field")
		refuseEveryUse(t, r, "crm.lead", "duration_tracking", "records.hidden_field")
	}

	orders := func(domain string) gt.Args { return gt.Args{"model": "sale.order", "domain": domain} }
	r.Fails(t, "search_records", orders(`[["partner_id","any",[["child_ids","not any",[["vat","=","x"]]]]]]`),
		"records.hidden_field", "vat")
	r.Fails(t, "search_records", orders(`[["order_line","any",[["price_unit",">",0]]]]`),
		"records.linked_model_closed", "sale.order.line")
	r.Fails(t, "search_records", orders(`[["partner_id","any!",[["name","=","x"]]]]`),
		"domain.unknown_operator", "any!")
	gt.Lacks(t, r.Call(t, "get_fields", gt.Args{"model": "res.partner"}), `"vat"`, `"email":`, `"email_normalized"`,
		`"signup_token"`, `"signup_url"`)
	r.Fails(t, "get_fields", gt.Args{"model": "res.partner", "field_names": "vat"}, "records.hidden_field", "vat")
	r.Fails(t, "get_fields", gt.Args{"model": "sale.order.line"}, "records.model_closed", "sale.order.line")
	gt.Lacks(t, r.Call(t, "list_models", nil), "ir.config_parameter")
}

func TestPolicyLeavesNoTraceOfHiddenValues(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, hidingPolicy)
	vat, email := "VAT"+r.Tag[1:], "mail"+r.Tag[1:]+"@example.com"
	customer := r.NewContact(t, "Customer", gt.Args{"vat": vat, "email": email, "image_1920": gt.PixelPNG})
	desk := r.NewProduct(t)
	older := r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-02-01 10:00:00"}, desk, 5)
	newer := r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-01-01 10:00:00"}, desk, 5)
	orders := []int64{older, newer}

	t.Run("name searches", func(t *testing.T) {
		for _, value := range []string{vat, email} {
			// Odoo itself would tell
			gt.Same(t, r.User.Search(t, "sale.order", []any{[]any{"partner_id", "ilike", value}}), orders)
			gt.Same(t, r.Table(t, "search_records", gt.Args{"model": "res.partner", "query": value}).IDs(), []int64{})
			for _, condition := range [][]any{
				{"partner_id", "ilike", value},
				{"partner_id", "child_of", value},
				{"partner_id.display_name", "ilike", value},
				{"partner_id.commercial_partner_id", "ilike", value},
				{"partner_id", "any", []any{[]any{"display_name", "=", value}}},
			} {
				gt.Same(t, r.Find(t, "sale.order", orders, condition), []int64{})
			}
			gt.Same(t, r.Find(t, "sale.order", orders, []any{"partner_id", "not ilike", value}), orders)
			gt.Lacks(t, r.Fails(t, "search_records", gt.Args{
				"model": "sale.order", "domain": []any{[]any{"partner_id", "=", value}},
			}, "records.name_not_found", value), "Customer")
			r.Fails(t, "search_records", gt.Args{
				"model": "sale.order", "domain": []any{[]any{"partner_id", ">=", value}},
			}, "records.operator_on_name")
		}
	})

	t.Run("values and default order", func(t *testing.T) {
		for _, fields := range []string{"", "__all__"} {
			gt.Lacks(t, r.Call(t, "get_record", gt.Args{
				"model": "res.partner", "record_id": customer, "fields": fields,
			}), vat, email, "image_1920")
		}
		var link string
		r.Admin.Call(t, &link, "sale.order", "get_portal_url", []any{[]int64{older}}, nil)
		token := r.Admin.Read(t, "sale.order", older, "access_token")["access_token"].(string)
		r.Admin.Write(t, "sale.order", older, gt.Args{"origin": link})
		gt.Lacks(t, r.Call(t, "get_record", gt.Args{"model": "sale.order", "record_id": older, "fields": "__all__"}),
			token, "2026-02-01T12")
		r.Admin.Write(t, "res.partner", customer, gt.Args{"comment": "See " + link})
		for pattern, want := range map[string][]int64{
			"See /my": {customer}, token[:6]: {}, "access_token=" + token[:1]: {}, "ken_" + token[:1]: {},
		} {
			gt.Same(t, r.Find(t, "res.partner", []int64{customer}, []any{"comment", "ilike", pattern}), want)
		}
		r.Admin.Write(t, "res.partner", customer, gt.Args{"comment": "Please see /rate/" + token + " today"})
		gt.Contains(t, r.Call(t, "get_record", gt.Args{
			"model": "res.partner", "record_id": customer, "fields": "comment",
		}), "/rate/hidden today")
		for pattern, want := range map[string][]int64{
			"Please see": {customer}, "see /rate/" + token[:1]: {}, token[30:] + " today": {},
		} {
			gt.Same(t, r.Find(t, "res.partner", []int64{customer}, []any{"comment", "ilike", pattern}), want)
		}
		gt.Same(t, r.Table(t, "search_records", gt.Args{"model": "sale.order", "domain": gt.IDIn(orders...)}).IDs(),
			[]int64{newer, older})
	})

	t.Run("ordinary work needs no rule on linked models", func(t *testing.T) {
		r.Admin.Write(t, "res.partner", customer, gt.Args{"vat": false, "country_id": r.Gateway.Odoo.Ref(t, "base.be")})
		for _, condition := range [][]any{
			{"partner_id", "ilike", r.Tag},
			{"user_id", "=", r.Admin.Read(t, "res.users", r.User.ID, "name")["name"]},
			{"partner_id.country_id.code", "=", "BE"},
			{"partner_id.country_id", "=", "Belgium"},
			{"company_id.name", "ilike", "company"},
		} {
			gt.Same(t, r.Find(t, "sale.order", orders, condition), orders)
		}
		r.Call(t, "aggregate_records", gt.Args{"model": "sale.order", "groupby": "team_id"})
		r.Fails(t, "aggregate_records", gt.Args{"model": "sale.order", "groupby": "team_id", "order": "team_id"},
			"records.order_by_hidden", "team_id", "crm.team")
		groups := r.Table(t, "aggregate_records", gt.Args{
			"model": "sale.order", "groupby": "partner_id", "domain": gt.IDIn(orders...),
		})
		gt.SameJSON(t, groups.Rows, `[[[%d,"%s Customer"],2]]`, customer, r.Tag)
	})

	t.Run("what Odoo writes into a chatter", func(t *testing.T) {
		lead := func(values gt.Args) int64 {
			values["name"], values["user_id"], values["type"] = r.Tag, r.User.ID, "opportunity"
			return r.Admin.Create(t, "crm.lead", values)
		}
		leads := []int64{lead(gt.Args{"email_from": email}), lead(gt.Args{"email_from": email})}
		_ = r.Admin.Try(t, nil, "crm.lead", "merge_opportunity", []any{leads}, nil)
		merged := r.Admin.Search(t, "crm.lead", gt.IDIn(leads...))
		gt.Same(t, len(merged), 1)
		r.Admin.Call(t, nil, "crm.lead", "action_set_won", []any{merged}, nil)
		r.Admin.Call(t, nil, "crm.lead", "message_post", []any{merged}, gt.Args{
			"body": "Typed by hand", "message_type": "comment",
		})
		own := []any{[]any{"model", "=", "crm.lead"}, []any{"res_id", "=", merged[0]}}
		var inOdoo []gt.Args
		r.User.Call(t, &inOdoo, "mail.message", "search_read", []any{own, []string{"body", "subtype_id"}}, nil)
		gt.Contains(t, gt.JSON(t, inOdoo), email, "Opportunity Won")

		for _, text := range []string{
			r.Call(t, "get_messages", gt.Args{"model": "crm.lead", "record_id": merged[0]}),
			r.Call(t, "search_records", gt.Args{"model": "mail.message", "domain": own, "fields": "body,subtype_id"}),
			r.Call(t, "get_record", gt.Args{
				"model": "crm.lead", "record_id": merged[0], "fields": "message_ids.body,message_ids.subtype_id",
			}),
		} {
			gt.Contains(t, text, "Typed by hand", "Odoo wrote itself")
			gt.Lacks(t, text, email, "Won")
		}
		gt.Same(t, r.Find(t, "crm.lead", merged, []any{"message_ids.subtype_id", "ilike", "Won"}), []int64{})
	})

	t.Run("attachments and messages follow their record", func(t *testing.T) {
		attach := func(model string, id int64) int64 {
			return r.Admin.Create(t, "ir.attachment", gt.Args{
				"name": r.Tag, "res_model": model, "res_id": id, "datas": gt.PixelPNG,
			})
		}
		open, closed := attach("res.partner", customer), attach("product.product", desk)
		picture := r.Admin.Search(t, "ir.attachment", []any{
			[]any{
				"res_model", "=", "res.partner",
			}, []any{"res_id", "=", customer}, []any{"res_field", "=", "image_1920"},
		})
		// Odoo 14 itself keeps the picture back
		gt.Same(t, r.Find(t, "ir.attachment", append(picture, open, closed)), []int64{open})
		r.Fails(t, "get_record", gt.Args{"model": "ir.attachment", "record_id": closed},
			"records.no_such_record", fmt.Sprint(closed))

		message := r.Admin.Create(t, "mail.message", gt.Args{
			"model": "res.partner", "res_id": customer, "attachment_ids": []any{[]any{6, 0, []int64{open, closed}}},
		})
		elsewhere := r.Admin.Create(t, "mail.message", gt.Args{"model": "product.product", "res_id": desk})
		gt.Same(t, r.Find(t, "mail.message", []int64{message, elsewhere}), []int64{message})
		gt.Same(t, r.Find(t, "mail.message", []int64{message}, []any{"attachment_ids.res_model", "=", "res.partner"}),
			[]int64{message})
		gt.Same(t, r.Find(t, "mail.message", []int64{message}, []any{
			"attachment_ids.res_model", "=", "product.product",
		}), []int64{})
		gt.Lacks(t, r.Call(t, "get_record", gt.Args{
			"model": "mail.message", "record_id": message, "fields": "attachment_ids.res_model",
		}), `"product.product"`)
		if r.Gateway.Odoo.Major < 19 {
			r.Fails(t, "aggregate_records", gt.Args{"model": "ir.attachment", "groupby": "res_model"},
				"odoo.refused", "not available for attachments")
			return
		}
		counts := r.Table(t, "aggregate_records", gt.Args{
			"model": "ir.attachment", "groupby": "res_model", "domain": []any{[]any{"name", "=", r.Tag}},
		})
		gt.SameJSON(t, counts.Rows, `[["res.partner",1]]`)
	})
}

func TestPolicyPagesAndGroupsOnlyTheMessagesThatOdooShows(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, hidingPolicy)
	var mine []int64
	for i := range 8 {
		lead := r.Admin.Create(t, "crm.lead", gt.Args{
			"name": r.Tag, "user_id": []int64{r.Admin.ID, r.Admin.ID, r.User.ID}[i%3],
		})
		if message := r.Admin.Create(t, "mail.message", gt.Args{
			"model": "crm.lead", "res_id": lead, "subject": r.Tag,
		}); i%3 == 2 {
			mine = append(mine, message)
		}
	}
	args := gt.Args{"model": "mail.message", "domain": []any{[]any{"subject", "=", r.Tag}}}
	gt.SameJSON(t, r.Table(t, "aggregate_records", args).Rows, "[[2]]")
	args["limit"], args["order"] = 1, "id"
	for offset, id := range mine {
		args["offset"] = offset
		page := r.Table(t, "search_records", args)
		gt.Same(t, []any{page.IDs(), page.HasMore}, []any{[]int64{id}, offset == 0})
	}
}

func TestPolicyAllowsNothingByDefaultAndObeysAtOnce(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.Open)
	search := gt.Args{"model": "res.partner", "fields": "name"}
	r.Fails(t, "search_records", search, "records.model_closed", "res.partner")
	gt.Contains(t, r.Call(t, "list_models", nil), `"rows":[]`, "access group")

	const only = `access_groups: [{name: One, members: {logins: [%q]}, models: {res.partner: {allow: [read]}}}]`
	r.Gateway.Apply(t, fmt.Sprintf(only, r.User.Login))
	r.Call(t, "search_records", search)
	r.Gateway.Apply(t, fmt.Sprintf(only, "nobody"))
	r.Fails(t, "search_records", search, "records.model_closed", "res.partner")
}

func TestPolicyHidesAttachmentsWithTheirList(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t,
		gt.Open+`access_groups: [{name: A, members: {odoo_groups: [base.group_user]}, models: {
  project.task: {allow: [read], hide: [attachment_ids]}, ir.attachment: {allow: [read]}}}]`)
	task := r.Admin.Create(t, "project.task", gt.Args{
		"name": r.Tag, "project_id": r.Admin.Create(t, "project.project", gt.Args{
			"name": r.Tag, "privacy_visibility": "employees",
		}),
	})
	file := r.NewAttachment(t, "project.task", task, "contract.txt", "x")
	gt.Same(t, r.User.Search(t, "ir.attachment", gt.IDIn(file)), []int64{file})
	gt.Lacks(t, r.Call(t, "get_record", gt.Args{"model": "project.task", "record_id": task}), "contract.txt")
	gt.Same(t, r.Find(t, "ir.attachment", []int64{file}), []int64{})
	r.Fails(t, "read_attachment", gt.Args{"attachment_id": file}, "records.attachments_hidden", "project.task")
}
