// Package odoofake_test keeps the field definitions of the in-memory Odoo true to the real one.
package odoofake_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/testkit/odootest"
)

var update = flag.Bool("update", false, "record the in-memory Odoo's field definitions from Odoo 19")

const recording = "../../internal/testkit/odoofake/fields19.json"

// recordedFields has each model's fields besides id and display_name. To give the fake another, add it and run -update.
var recordedFields = map[string]string{
	"account.move": `name ref state move_type date invoice_date invoice_date_due partner_id journal_id currency_id
		company_id company_currency_id amount_untaxed amount_tax amount_total amount_total_signed amount_residual
		payment_state invoice_line_ids line_ids narration auto_post access_token message_ids`,
	"account.move.line": `name move_id partner_id product_id account_id quantity price_unit price_subtotal debit credit
		balance currency_id company_currency_id company_id display_type`,
	"ir.attachment":  `name res_model res_id res_field type mimetype datas file_size checksum public access_token url`,
	"mail.activity":  `summary res_model res_id user_id date_deadline activity_type_id res_model_id`,
	"mail.followers": `res_model res_id partner_id subtype_ids`,
	"mail.message": `model res_id subject body date message_type subtype_id author_id partner_ids attachment_ids
		mail_activity_type_id create_date create_uid`,
	"mail.message.subtype": `name`,
	"product.product": `name active default_code barcode type list_price lst_price standard_price qty_available categ_id
		uom_id product_tmpl_id currency_id company_id`,
	"product.template": `name active default_code type list_price standard_price categ_id uom_id product_variant_ids
		description_sale currency_id company_id`,
	"res.company":  `name currency_id partner_id`,
	"res.country":  `name code`,
	"res.currency": `name symbol`,
	"res.partner": `name complete_name active ref email email_normalized phone street city zip country_id state_id vat
		website comment color type is_company company_type parent_id child_ids commercial_partner_id category_id user_id
		user_ids company_id credit_limit contact_address image_1920 message_ids message_follower_ids activity_ids
		create_date create_uid write_date write_uid`,
	"res.partner.category": `name active color parent_id partner_ids`,
	"res.users": `name active login password partner_id email phone share company_id group_ids api_key_ids
		notification_type`,
	"sale.order": `name state locked partner_id user_id date_order validity_date commitment_date client_order_ref note
		order_line amount_untaxed amount_tax amount_total currency_id company_id invoice_status invoice_ids
		invoice_count tag_ids access_token message_ids message_follower_ids activity_ids create_date create_uid
		write_date write_uid`,
	"sale.order.line": `name sequence state display_type order_id order_partner_id product_id product_uom_qty price_unit
		discount tax_ids price_subtotal price_total currency_id company_id create_date create_uid write_date write_uid`,
}

var attributes = strings.Fields(`type string required readonly store searchable sortable groupable relation
	relation_field currency_field selection related depends size translate company_dependent`)

// record writes a model's fields as JSON, one on a line, without the attributes that are empty.
func record(t *testing.T, user *odootest.User, model string) string {
	names := strings.Fields("id display_name " + recordedFields[model])
	var fields map[string]map[string]any
	user.Call(t, &fields, model, "fields_get", nil, map[string]any{"allfields": names, "attributes": attributes})
	var lines []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		field := fields[name]
		if field == nil {
			t.Fatalf("%s has no field %s", model, name)
		}
		maps.DeleteFunc(field, func(_ string, value any) bool {
			list, isList := value.([]any)
			return value == nil || value == false || isList && len(list) == 0
		})
		if depends, ok := field["depends"].([]any); ok { // Odoo's order may differ from one start to the next
			slices.SortFunc(depends, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
		}
		definition, err := json.Marshal(field, json.Deterministic(true))
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprintf("    %q: %s", name, definition))
	}
	return fmt.Sprintf("  %q: {\n%s\n  }", model, strings.Join(lines, ",\n"))
}

func TestRecordedFieldsMatchOdoo(t *testing.T) {
	odoo := odootest.Open(t)
	if odoo.Major != 19 {
		t.Skip("the recording is of Odoo 19")
	}
	var models []string
	for _, model := range slices.Sorted(maps.Keys(recordedFields)) {
		models = append(models, record(t, odoo.Admin(), model))
	}
	want := "{\n" + strings.Join(models, ",\n") + "\n}\n"
	if *update {
		if err := os.WriteFile(recording, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(recording); err != nil || string(got) != want {
		t.Errorf("%s differs from Odoo's fields (%v): run this test with -update, and look at the diff", recording, err)
	}
}
