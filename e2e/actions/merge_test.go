package actions

import (
	"fmt"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

func mergeInto(keep, ids any) gt.Args {
	return action("res.partner", "merge_contacts", ids, gt.Args{"keep": keep})
}

func TestMergeContacts(t *testing.T) {
	t.Parallel()
	c := newPerson(t, `res.partner: {allow: [read, create, write], hide: [ref], methods: [merge_contacts]}`,
		"base.group_partner_manager", "sales_team.group_sale_salesman")
	odoo := c.Gateway.Odoo
	contact := func(t *testing.T, values gt.Args) int64 {
		t.Helper()
		return c.Admin.Create(t, "res.partner", gt.With(values, "name", gt.Unique("Acme")))
	}
	contactOf := func(t *testing.T, model string, id int64) int64 {
		t.Helper()
		return int64(c.Values(t, model, id, "partner_id")["partner_id"].([]any)[0].(float64))
	}

	t.Run("shows what moves, is gained and is lost", func(t *testing.T) {
		t.Parallel()
		tag, account := gt.Unique("Tag"), gt.Unique("ACC")
		terms := odoo.Ref(t, "account.account_payment_term_30days")
		keep := contact(t, gt.Args{"city": "Lyon", "is_company": true})
		first := contact(t, gt.Args{
			"city": "Ghent", "phone": "+32 111", "ref": "SECRET-1", "property_payment_term_id": terms,
			"is_company":  true,
			"category_id": []any{[]any{0, 0, gt.Args{"name": tag}}},
			"bank_ids":    []any{[]any{0, 0, gt.Args{"acc_number": account}}},
		})
		second := contact(t, gt.Args{"phone": "+32 222", "ref": "SECRET-2", "active": false})
		person := contact(t, gt.Args{"parent_id": first})
		order := c.User.Create(t, "sale.order", gt.Args{"partner_id": first})
		file := c.User.Create(t, "ir.attachment", gt.Args{"name": "a.txt", "res_model": "res.partner", "res_id": first})

		change := c.Propose(t, "call_model_method", mergeInto(keep, []int64{first, second}))
		page := c.Page(t, change).Text()
		gt.Contains(t, page, "Gains: Phone +32 111", "Lost: Phone +32 222", "Lost: City Ghent",
			"Gains: Reference A value that is hidden", "Lost: Reference A value that is hidden",
			"Sales orders 1", "Files 1", tag, account, "People and addresses")
		applied := c.Press(t, change, "Approve", "applied")
		gt.Same(t, applied.IDs, []int64{keep})
		gt.Lacks(t,
			gt.JSON(t, []any{change, applied})+c.Call(t, "get_messages", gt.Args{"model": "res.partner", "id": keep}),
			"SECRET", "_ref", account, tag)

		gt.Same(t, c.Exists(t, "res.partner", first) || c.Exists(t, "res.partner", second), false)
		kept := gt.JSON(t, c.Values(t, "res.partner", keep, "city", "phone", "ref"))
		gt.Contains(t, kept, "Lyon", "+32 111", "SECRET-1")
		gt.Same(t, c.LinkedIDs(t, "res.partner", keep, "child_ids"), []int64{person})
		gt.Same(t, len(c.LinkedIDs(t, "res.partner", keep, "category_id")), 1)
		gt.Same(t, contactOf(t, "sale.order", order), keep)
		c.ExpectField(t, "ir.attachment", file, "res_id", float64(keep))
		if c.Values(t, "res.partner", keep, "property_payment_term_id")["property_payment_term_id"] == false {
			gt.Contains(t, page, "Lost: Customer Payment Terms")
		} else {
			gt.Contains(t, page, "Gains: Customer Payment Terms")
		}
	})

	t.Run("is stale once more would be lost or moved than was shown", func(t *testing.T) {
		t.Parallel()
		keep, duplicate := contact(t, gt.Args{"city": "Lyon"}), contact(t, gt.Args{"city": "Lyon"})
		for _, meanwhile := range []func(){
			func() { c.Admin.Write(t, "res.partner", keep, gt.Args{"city": "Porto"}) },
			func() {
				c.User.Create(t, "sale.order", gt.Args{"partner_id": keep, "partner_invoice_id": duplicate})
			},
		} {
			change := c.Propose(t, "call_model_method", mergeInto(keep, duplicate))
			meanwhile()
			c.Press(t, change, "Approve", "stale")
		}
	})

	t.Run("refusals", func(t *testing.T) {
		t.Parallel()
		plain, company := contact(t, gt.Args{}), contact(t, gt.Args{"is_company": true})
		child := contact(t, gt.Args{"parent_id": company})
		elsewhere := c.Admin.Search(t, "res.company", []any{[]any{"name", "=", "My Company (Chicago)"}})[0]
		user := odoo.NewUser(t, "base.group_user").ID
		c.Admin.Write(t, "res.users", user, gt.Args{
			"active": false, "company_id": elsewhere, "company_ids": []any{[]any{6, 0, []int64{elsewhere}}},
		})
		users := contactOf(t, "res.users", user)
		c.Admin.Write(t, "res.partner", users, gt.Args{"company_id": false})
		for _, refused := range []struct {
			code      locale.Code
			keep, ids any
		}{
			{"merge.has_user", plain, users},
			{"merge.has_user", users, plain},
			{"merge.own_company", plain, contactOf(t, "res.company", elsewhere)},
			{"merge.parent_and_child", company, contact(t, gt.Args{"parent_id": child})},
			{"merge.emails_differ", plain, contact(t, gt.Args{"email": "a@example.com"})},
			{"merge.one_contact", plain, plain},
			{"merge.too_many", plain, c.NewContacts(t, 3)},
		} {
			c.Fails(t, "call_model_method", mergeInto(refused.keep, refused.ids), refused.code)
		}
		c.Colleague(t, "base.group_user").Fails(t, "call_model_method", mergeInto(plain, company),
			"changes.odoo_rights")
	})

	t.Run("with journal items, as this Odoo allows", func(t *testing.T) {
		t.Parallel()
		keep, invoiced := contact(t, gt.Args{}), contact(t, gt.Args{})
		unlock := odootest.LockInvoices(t)
		invoice := c.Admin.Create(t, "account.move", gt.Args{
			"move_type": "out_invoice", "partner_id": invoiced,
			"invoice_line_ids": []any{[]any{0, 0, invoiceLine("Work", 1, 5)}},
		})
		unlock()
		if odoo.Major < 17 {
			c.Fails(t, "call_model_method", mergeInto(keep, invoiced), "merge.journal_items")
			keep, invoiced = invoiced, keep
		}
		c.Apply(t, "call_model_method", mergeInto(keep, []int64{invoiced, keep}))
		gt.Same(t, contactOf(t, "account.move", invoice), keep)
	})

	t.Run("tells only the person that hidden emails differ", func(t *testing.T) {
		t.Parallel()
		blind := newPerson(t, `res.partner: {allow: [read], hide: [email], methods: [merge_contacts]}`,
			"base.group_partner_manager")
		with := func(email string) int64 { return contact(t, gt.Args{"email": email}) }
		keep, other := with("one@example.com"), with("two@example.com")
		differing := blind.Propose(t, "call_model_method", mergeInto(keep, other))
		alike := blind.Propose(t, "call_model_method", mergeInto(keep, with("one@example.com")))
		gt.Same(t, differing.Warnings, alike.Warnings)
		gt.Contains(t, blind.Page(t, differing).Text(), locale.New("merge.emails_differ").String())
		blind.Press(t, differing, "Approve", "stale").ExpectError(t, "merge.failed")
		blind.Press(t, alike, "Approve", "applied")
		gt.Lacks(t, blind.Call(t, "get_messages", gt.Args{"model": "res.partner", "id": keep}), "one@example.com")
	})

	t.Run("in a plan", func(t *testing.T) {
		t.Parallel()
		email := fmt.Sprint("merge", c.User.ID, "@example.com")
		old, third := contact(t, gt.Args{"phone": "+32 333"}), contact(t, gt.Args{"phone": "+32 444", "email": email})
		change := c.Propose(t, "propose_plan", plan(
			step("new", "create_record", gt.Create("res.partner", gt.Args{"name": gt.Unique("Acme"), "email": email})),
			step("email", "update_record", gt.Update("res.partner", old, gt.Args{"email": email})),
			step("merge", "call_model_method", mergeInto("$new", old)),
			step("more", "call_model_method", mergeInto("$merge", third)),
			step("city", "update_record",
				gt.Args{"model": "res.partner", "ids": "$more", "values": gt.Args{"city": "Porto"}}),
		))
		done := c.ApprovePlan(t, change, "applied", "applied applied applied applied applied")
		gt.Contains(t, gt.JSON(t, c.Values(t, "res.partner", done.Steps[0].IDs[0], "city", "phone")), "Porto",
			"+32 333")
		gt.Same(t, c.Exists(t, "res.partner", old), false)
	})
}
