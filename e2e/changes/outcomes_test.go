package changes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// newBookkeeper may only invoice and pay. The manager makes what they need.
func newBookkeeper(t *testing.T) (bookkeeper, manager *persona.Clerk) {
	t.Helper()
	manager = persona.NewManager(t)
	return manager.Colleague(t, "account.group_account_invoice"), manager
}

// draftBill makes a vendor bill with one line and no tax.
func draftBill(t *testing.T, c *persona.Clerk, vendor int64, price float64, more gt.Args) int64 {
	t.Helper()
	return c.User.Create(t, "account.move", merged(gt.Args{
		"move_type": "in_invoice", "partner_id": vendor, "invoice_date": "2026-03-01",
		"invoice_line_ids": []any{[]any{0, 0, gt.Args{"name": "Work", "price_unit": price, "tax_ids": only()}}},
	}, more))
}

func postedBill(t *testing.T, c *persona.Clerk, vendor int64, price float64, more gt.Args) int64 {
	t.Helper()
	id := draftBill(t, c, vendor, price, more)
	c.RunInOdoo(t, "account.move", id, "action_post")
	return id
}

func TestPayingBillsShowsTheMoneyThatLeaves(t *testing.T) {
	t.Parallel()
	c, manager := newBookkeeper(t)
	odoo, vendor := c.Gateway.Odoo, manager.NewContact(t)
	odootest.LockInvoices(t)
	seen := 0
	// pay checks that the money out which the page shows is that of the payments that are made.
	pay := func(values gt.Args, bills []int64, shown ...string) {
		t.Helper()
		change := c.Propose(t, "call_model_method", gt.Args{
			"model": "account.move", "record_ids": bills, "method": "action_create_payments",
			"keyword_arguments": values,
		})
		text := c.Page(t, change).Text()
		gt.Contains(t, text, shown...)
		c.Press(t, change, "Approve", "applied")
		payments := slices.Sorted(slices.Values(c.Admin.Search(t, "account.payment",
			[]any{[]any{"partner_id", "=", vendor}})))
		sums := map[string]float64{}
		for _, id := range payments[seen:] {
			payment := c.Values(t, "account.payment", id, "amount", "currency_id", "display_name")
			sums[payment["currency_id"].([]any)[1].(string)] += payment["amount"].(float64)
			gt.Contains(t, c.Page(t, change).Text(), payment["display_name"].(string))
		}
		gt.Same(t, len(sums), strings.Count(text, "Money out"))
		for currency, sum := range sums {
			gt.Contains(t, text, "Money out "+locale.Amount(sum, currency).String())
		}
		seen = len(payments)
	}
	bill := func(price float64, more gt.Args) int64 { return postedBill(t, c, vendor, price, more) }
	euros := gt.Args{"currency_id": odoo.Ref(t, "base.EUR")}
	instalments := gt.Args{"invoice_payment_term_id": odoo.Ref(t, "account.account_payment_term_advance_60days")}

	foreign := []int64{bill(200, euros)}
	pay(gt.Args{"amount": 50}, foreign, "Pay vendor bill BILL", "Due now 200.00 EUR", "Remains due 150.00 EUR")
	pay(gt.Args{"currency_id": "USD"}, foreign, "Remains due 0.00 USD")
	pay(nil, []int64{bill(10, nil), bill(20, nil), bill(40, euros)}, "Money out 30.00 USD", "Money out 40.00 EUR")
	pay(gt.Args{"group_payment": true, "amount": 25}, []int64{bill(11, nil), bill(21, nil)}, "Remains due 7.00 USD")

	instalments["invoice_date"] = "2099-01-01"
	pay(nil, []int64{bill(1000, instalments)}, "Remains due "+upTo(odoo, 17, "0.00", "700.00"))
	pay(nil, []int64{bill(100, instalments), bill(300, instalments)})
}

func TestReversalShowsAndNamesItsCreditNote(t *testing.T) {
	t.Parallel()
	c, manager := newBookkeeper(t)
	vendor, product := manager.NewContact(t), manager.NewTaxedService(t, gt.Unique("Desk"), 100)
	odootest.LockInvoices(t)
	bill := c.Apply(t, "create_record", gt.Create("account.move", gt.Args{
		"move_type": "in_invoice", "partner_id": vendor, "invoice_date": "2026-03-01",
		"invoice_line_ids": []gt.Args{{"product_id": product, "quantity": 2}},
	}), "Total 92.00 USD").IDs[0]
	c.Apply(t, "call_model_method", gt.Action("account.move", bill, "action_post"), "Total 92.00 USD")
	change := c.Apply(t, "call_model_method", gt.Action("account.move", bill, "reverse_moves"),
		"Reverse vendor bill BILL", "endor credit note from Contact", "Total 92.00 USD")
	note := c.Admin.Search(t, "account.move", []any{[]any{"reversed_entry_id", "=", bill}})[0]
	c.ExpectField(t, "account.move", note, "amount_total", 92.0)
	gt.Contains(t, c.Page(t, change).Body, fmt.Sprintf(`%d" target`, note))
}

func TestContactWithAKnownTaxIDIsNamed(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	name, number := gt.Unique("Taxed"), strings.Fields(gt.Unique("BE"))[1]
	company := c.Admin.Create(t, "res.partner", gt.Args{"name": name, "is_company": true, "vat": "BE" + number})
	c.Admin.Create(t, "res.partner", gt.Args{"name": "Employee", "parent_id": company})
	change := shows(t, c, "create_record", gt.Create("res.partner", gt.Args{"name": "Other", "vat": "be " + number}),
		"Looks the same as "+name)
	gt.Same(t, len(change.Warnings), 1)
	localetest.Want(t, change.Warnings[0], "warning.duplicate", name, "Tax ID")
}

// computedRows returns the labels and the values of what a page says that Odoo fills in.
func computedRows(t *testing.T, c *persona.Clerk, change gt.Change) map[string]string {
	t.Helper()
	rows := map[string]string{}
	_, part, _ := strings.Cut(c.Page(t, change).Body, "Odoo also")
	part, _, _ = strings.Cut(part, "</details>")
	tags := regexp.MustCompile(`<[^>]*>`)
	row := regexp.MustCompile(
		`(?s)<th scope="row">(.*?)</th>.*?<td[^>]*>((?:[^<]|</?(?:a|span|em)[^>]*>)*)</td>\s*</tr>`)
	for _, cells := range row.FindAllStringSubmatch(part, -1) {
		rows[cells[1]] = strings.TrimSpace(tags.ReplaceAllString(cells[2], ""))
	}
	return rows
}

func TestGenericPreviewSaysWhatOdooStores(t *testing.T) {
	t.Parallel()
	manager := persona.NewManager(t)
	manager.AllowManaging(t, `project.task: {allow: [read, create, write]},
		res.partner.bank: {allow: [read, create, write]},
		calendar.event: {allow: [read, create, write]}`)
	c := manager.Colleague(t, "sales_team.group_sale_salesman", "project.group_project_user",
		"base.group_partner_manager")
	customer := c.Admin.Create(t, "res.partner", gt.Args{
		"name":       gt.Unique("Far"),
		"country_id": c.Gateway.Odoo.Ref(t, "base.be"),
	})
	project := c.Admin.Create(t, "project.project", gt.Args{"name": gt.Unique("Project"), "partner_id": customer})
	type definition struct {
		String, Type string
		Selection    [][]any
	}
	// apply compares each row that the page has for Odoo's own values with the record, and needs some by their labels.
	apply := func(tool string, args gt.Args, labels ...string) int64 {
		t.Helper()
		change, model := c.Propose(t, tool, args), args["model"].(string)
		rows := computedRows(t, c, change)
		id := c.Press(t, change, "Approve", "applied").IDs[0]
		var fields map[string]definition
		c.User.Call(t, &fields, model, "fields_get", nil,
			gt.Args{"attributes": []string{"string", "type", "selection"}})
		for label, shown := range rows {
			var stored []string
			for name, field := range fields {
				if field.String == label {
					stored = append(stored, inWords(c.User.Read(t, model, id, name)[name], field.Selection))
				}
			}
			if !slices.Contains(stored, shown) {
				t.Errorf("%s of %s is shown as %q, and stored as %q", label, model, shown, stored)
			}
		}
		for _, label := range labels {
			if rows[label] == "" {
				t.Errorf("%s of %s is not among %v", label, model, rows)
			}
		}
		return id
	}
	apply("create_record", gt.Create("crm.lead", gt.Args{"name": "Desks", "partner_id": customer}), "Country", "Stage")
	lead := apply("create_record", gt.Create("crm.lead", gt.Args{"name": "Desks", "expected_revenue": 1000}),
		"Salesperson")
	apply("update_record", gt.Update("crm.lead", lead, gt.Args{"partner_id": customer}), "Country")
	apply("create_record", gt.Create("project.task", gt.Args{"name": "Fit", "project_id": project}))
	apply("create_record", gt.Create("res.partner", gt.Args{
		"name": gt.Unique("Person"), "parent_id": customer, "category_id": []int64{1},
		"child_ids": []gt.Args{{"name": "Aide"}},
	}), "Language")
	apply("create_record", gt.Create("res.partner.bank", gt.Args{"acc_number": gt.Unique("1"), "partner_id": customer}))
	apply("create_record", gt.Create("calendar.event", gt.Args{
		"name": "Talk", "start": "2026-01-05 10:00:00", "stop": "2026-01-05 12:30:00",
	}))

	batch := c.Propose(t, "create_record", gt.Create("crm.lead", []gt.Args{{"name": "One"}, {"name": "Two"}}))
	localetest.Want(t, c.Page(t, batch).Text(), "warning.not_computed")
}

// inWords is a link, a choice or a number as a page shows it.
func inWords(value any, options [][]any) string {
	if link, isLink := value.([]any); isLink && len(link) == 2 {
		return fmt.Sprint(link[1])
	}
	for _, option := range options {
		if option[0] == value {
			return fmt.Sprint(option[1])
		}
	}
	return fmt.Sprint(value)
}

func TestPageNamesExactlyThoseWhomOdooNotifies(t *testing.T) {
	t.Parallel()
	manager := persona.NewManager(t)
	manager.AllowManaging(t,
		"project.task: {allow: [read, create, write]}, calendar.event: {allow: [read, create, write]}")
	odoo := manager.Gateway.Odoo
	groups := []string{
		"sales_team.group_sale_salesman_all_leads", "account.group_account_invoice", "project.group_project_user",
	}
	c, colleague := manager.Colleague(t, groups...), odoo.NewUser(t, groups...)
	contactOf := func(user *odootest.User) int64 {
		return int64(c.Values(t, "res.users", user.ID, "partner_id")["partner_id"].([]any)[0].(float64))
	}
	own, theirs := contactOf(c.User), contactOf(colleague)
	plain, served := manager.NewContact(t), manager.NewContact(t)
	c.Admin.Write(t, "res.partner", served, gt.Args{"user_id": colleague.ID})
	project := c.Admin.Create(t, "project.project", gt.Args{"name": gt.Unique("Project")})
	notifications := func() int {
		return len(c.Admin.Search(t, "mail.notification", []any{[]any{"res_partner_id", "in", []int64{own, theirs}}}))
	}
	apply := func(tool string, args gt.Args) int64 {
		t.Helper()
		before, change := notifications(), c.Propose(t, tool, args)
		text := c.Page(t, change).Text()
		id := c.Press(t, change, "Approve", "applied").IDs[0]
		named := strings.Contains(text, locale.New("summary.notifies").String()+" Test "+colleague.Login)
		notified := notifications() > before
		if named != notified || strings.Contains(text, "otifies Test "+c.User.Login) {
			t.Errorf("%s: the colleague is named: %t, and notified: %t", gt.JSON(t, args), named, notified)
		}
		return id
	}
	create := func(model string, values gt.Args) int64 {
		t.Helper()
		return apply("create_record", gt.Create(model, values))
	}
	update := func(model string, id int64, values gt.Args) {
		t.Helper()
		apply("update_record", gt.Update(model, id, values))
	}

	assignee := gt.Args{"user_id": colleague.ID}
	for model, values := range map[string]gt.Args{"sale.order": {}, "crm.lead": {"name": "Desks"}} {
		create(model, merged(values, assignee, gt.Args{"partner_id": plain}))
		create(model, merged(values, gt.Args{"partner_id": served}))
		update(model, create(model, merged(values, gt.Args{"partner_id": plain})), gt.Args{"partner_id": served})
		id := create(model, merged(values, gt.Args{"partner_id": plain, "user_id": c.User.ID}))
		update(model, id, assignee)
		update(model, id, merged(assignee, gt.Args{"partner_id": served}))
	}
	lead := create("crm.lead", gt.Args{"name": "Desks"})
	activity := gt.Args{"res_model": "crm.lead", "res_id": lead, "activity_type_id": "Call"}
	create("mail.activity", activity)
	create("mail.activity", merged(activity, assignee))

	task := gt.Args{"name": "Fit", "project_id": project}
	assignees := upTo(odoo, 14, assignee, gt.Args{"user_ids": []int64{colleague.ID}})
	create("project.task", merged(task, assignees))
	update("project.task", create("project.task", task), assignees)

	at := func(year string) gt.Args {
		return gt.Args{"name": "Talk", "start": year + "-01-05 10:00:00", "stop": year + "-01-05 11:00:00"}
	}
	both := gt.Args{"partner_ids": []int64{own, theirs}}
	update("calendar.event", create("calendar.event", merged(at("2099"), both)), at("2098"))
	update("calendar.event", create("calendar.event", merged(at("2020"), both)), at("2021"))
	update("calendar.event", create("calendar.event", at("2099")), both)
	create("calendar.event", merged(at("2099"), assignee))

	odootest.LockInvoices(t)
	invoice := gt.Args{"move_type": "out_invoice", "partner_id": plain}
	salesperson := gt.Args{"invoice_user_id": colleague.ID}
	create("account.move", merged(invoice, salesperson))
	create("account.move", merged(invoice, gt.Args{"partner_id": served}))
	update("account.move", create("account.move", invoice), salesperson)
}
