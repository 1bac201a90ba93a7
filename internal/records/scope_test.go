package records_test

import (
	"fmt"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odoofake"
)

// newOffice is the shop with five attachments and three messages.
func newOffice(t *testing.T) *odoofake.Odoo {
	fake := newShop(t)
	for _, file := range []odoo.Values{
		{"res_model": "res.partner", "res_id": acme, "name": "note.txt"},
		{"res_model": "sale.order", "res_id": 1, "name": "plan.png", "mimetype": "image/png"},
		{"res_model": "sale.order", "res_id": 1, "name": "Order - S1.pdf", "mimetype": "application/pdf"},
		{"res_model": "res.partner", "res_id": acme, "name": "photo", "res_field": "image_1920"},
		{"name": "loose.txt"},
	} {
		fake.Add("ir.attachment", file)
	}
	for _, message := range []odoo.Values{
		{"model": "res.partner", "res_id": acme, "message_type": "comment", "body": "Call them"},
		{"model": "res.partner", "res_id": acme, "message_type": "notification", "body": "VAT: FR123"},
		{"model": "sale.order", "res_id": 1, "message_type": "comment", "body": "Agreed"},
	} {
		fake.Add("mail.message", message)
	}
	fake.Define("mail.template", odoofake.Stored("model", odoo.Char), odoofake.Stored("subject", odoo.Char),
		odoofake.Stored("body_html", odoo.HTML))
	return fake
}

func TestOwnedRecordsFollowTheRuleOfTheirOwner(t *testing.T) {
	for _, c := range []struct {
		name, model, rules string
		want               []int64
		note               locale.Code
	}{
		{"files of readable models", "ir.attachment", shopModels, []int64{1, 2, 3}, "notes.owners_closed"},
		{"files of one model", "ir.attachment", "res.partner", []int64{1}, "notes.owners_closed"},
		{"files of no model", "ir.attachment", "", nil, "notes.owners_closed"},
		{"a print", "ir.attachment", "sale.order:amount_total", []int64{2}, "notes.prints_left_out"},
		{"messages of readable models", "mail.message", shopModels, []int64{1, 2, 3}, "notes.owners_closed"},
		{"messages of one model", "mail.message", "sale.order", []int64{3}, "notes.owners_closed"},
		{"a hidden chatter", "mail.message", "res.partner:message_ids sale.order", []int64{3}, "notes.owners_closed"},
		{"Odoo's own messages", "mail.message", "res.partner:vat", []int64{1}, "notes.system_messages"},
	} {
		t.Run(c.name, func(t *testing.T) {
			caller := newOffice(t).Caller(reading(c.model, c.rules))
			found := query{model: c.model, fields: "id", order: "id"}.run(t, caller)
			found.wantIDs(t, c.want...)
			localetest.Want(t, found.notes, c.note)
			query{model: c.model, aggregates: "__count"}.run(t, caller).wantRows(t, fmt.Sprintf("[[%d]]", len(c.want)))
		})
	}
}

func TestScopeAppliesBehindALink(t *testing.T) {
	fake := newOffice(t)
	fake.Set("res.partner", acme, odoo.Values{"message_ids": []int64{1, 2}})
	byMessage := query{model: "res.partner", domain: `[["message_ids.message_type", "=", "notification"]]`}
	byMessage.run(t, fake.Caller(reading("mail.message res.partner"))).wantIDs(t, acme)
	byMessage.run(t, fake.Caller(reading("mail.message res.partner:vat"))).wantIDs(t)
}

func TestAttachmentNeedsItsRecord(t *testing.T) {
	for _, c := range []struct {
		name, rules string
		id          int64
		want        locale.Code
	}{
		{"closed model", "res.partner", 2, "records.model_closed"},
		{"hidden binary field", "res.partner:image_1920", 4, "records.hidden_field"},
		{"hidden content", "res.partner ir.attachment:datas", 1, "records.attachment_content_hidden"},
		{"print with a hidden total", "sale.order:amount_total", 3, "records.print_shows_hidden"},
		{"no record", shopModels, 5, "records.attachment_unowned"},
		{"no attachment", shopModels, 99, "records.no_such_attachment"},
	} {
		t.Run(c.name, func(t *testing.T) {
			fake := newOffice(t)
			fake.Define("ir.attachment", odoofake.Stored("url", odoo.Char))
			reader, err := records.Open(t.Context(), fake.Caller(reading(c.rules)), records.CompanyLang{})
			if err != nil {
				t.Fatal(err)
			}
			_, err = reader.Attachment(t.Context(), c.id)
			wantCode(t, err, c.want)
		})
	}
}

func TestPatternsDoNotMatchTokens(t *testing.T) {
	fake := newShop(t)
	fake.Set("res.partner", acme, odoo.Values{"comment": "See /my/orders/7?access_token=cafe1234"})
	fake.Set("res.partner", bolt, odoo.Values{"comment": "Met in a cafe"})
	caller := fake.Caller(reading("res.partner"))
	matching := func(operator, pattern string) result {
		return query{
			model: "res.partner", fields: "comment", order: "id",
			domain: fmt.Sprintf(`[["id", "in", [2, 3]], ["comment", %q, %q]]`, operator, pattern),
		}.run(t, caller)
	}
	matching("ilike", "cafe").wantIDs(t, bolt)
	matching("not ilike", "cafe").wantIDs(t, acme)
	matching("ilike", "token=c").wantIDs(t)
	matching("ilike", "orders").wantRows(t, "[[2 See /my/orders/7?access_token=hidden]]")
	wantCode(t, matching(">", "See").err, "records.operator_on_links_text")
}
