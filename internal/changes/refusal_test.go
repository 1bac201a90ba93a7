package changes

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

func TestRefusals(t *testing.T) {
	const (
		onlyOrders = `{capabilities: [write, delete], models: {sale.order: {allow: [read, create, write]}}}`
		keepsLines = `{capabilities: [write, delete],
			models: {sale.order: {allow: [write]}, sale.order.line: {allow: [write]}}}`
	)
	for _, c := range []struct {
		request string
		code    locale.Code
		// says is part of the message, such as the place of the fault. group is allowAll if it is empty.
		says, group string
	}{
		// Policy.
		{`update res.partner [2] {"city":"Rome"}`, "changes.operation_not_allowed", "res.partner", onlyOrders},
		{
			`update res.partner [2] {"city":"Rome"}`,
			"changes.capability_missing", "write", `models: {res.partner: {allow: [read]}}`,
		},
		{`update res.users [1] {"name":"X"}`, "changes.protected_model", "res.users", ""},
		{`delete sale.order [1]`, "changes.operation_not_allowed", "delete", onlyOrders},
		{
			`update sale.order [1] {"order_line":[{"name":"X"}]}`,
			"changes.operation_not_allowed", "order_line: ", onlyOrders,
		},
		{
			`update sale.order [1] {"order_line":[[1,1,{"name":"X"}]]}`,
			"changes.operation_not_allowed", "sale.order.line", onlyOrders,
		},
		{`update sale.order [1] {"order_line":[[2,1]]}`, "changes.operation_not_allowed", "delete", keepsLines},
		{`update sale.order [1] {"order_line":[[3,1]]}`, "changes.place_removed_lines", "delete", keepsLines},
		{`update sale.order [1] {"order_line":[[6,0,[1,2]]]}`, "changes.place_removed_lines", "delete", keepsLines},
		{`update sale.order [1] {"order_line":[[4,4]]}`, "changes.operation_not_allowed", "write", onlyOrders},
		{`update ir.attachment [2] {"name":"X"}`, "changes.place_owner", "product.product", ""},
		{
			`update ir.attachment [1] {"res_model":"product.product","res_id":1}`,
			"changes.place_owner", "product.product", "",
		},
		{`update ir.attachment [1] {"res_id":2}`, "changes.owner_needed", "res_model", ""},
		{
			`create ir.attachment [] {"name":"X","res_model":"mail.message","res_id":1}`,
			"changes.owner_not_business", "", "",
		},
		{`update sale.order [1] {"activity_ids":[{"summary":"X"}]}`, "changes.owner_needed", "activity_ids: ", ""},
		{`update res.partner [1] {"email":"thief@example.com"}`, "changes.user_email", "contact 1", ""},
		{
			`update res.partner [2] {"child_ids":[[4,1]],"email":"x@acme.example"},{}`,
			"changes.values_ids_mismatch", "", "",
		},

		// Fields and values.
		{`update res.partner [2] {}`, "changes.no_values", "", ""},
		{`update res.partner [2] {"city":"A","City":"B"}`, "changes.field_twice", "city", ""},
		{`update res.partner [2] {"create_uid":"Nobody"}`, "changes.field_automatic", "create_uid: ", ""},
		{`update sale.order [1] {"state":"nonsense"}`, "changes.field_set_by_action", "reprice", ""},
		{`update sale.order [1] {"amount_total":1}`, "changes.field_computed", "amount_total: ", ""},
		{`update sale.order [1] {"partner_id":null}`, "changes.required_empty", "partner_id: ", ""},
		{`update sale.order [1] {"validity_date":"2026"}`, "changes.bad_datetime", "2026", ""},
		{`update res.partner [2] {"city":["Rome"]}`, "changes.scalar_expected", "city: ", ""},
		{`update res.partner [2] {"city":"a\u0000"}`, "changes.nul_character", "", ""},
		{`update res.partner [2] {"color":3000000000}`, "changes.integer_too_large", "", ""},
		{`update res.partner [2] {"image_1920":"not base64"}`, "changes.base64_expected", "", ""},
		{`create sale.order [] {"client_order_ref":"X"}`, "changes.required_missing", "partner_id", ""},
		{`create sale.order [] {"partner_id":2,"order_line":[{"order_id":1}]}`, "changes.field_inverse", "", ""},

		// Records, and where in the request they are named.
		{`update res.partner [99] {"city":"Rome"}`, "records.no_such_record", "99", ""},
		{`update res.partner [] {"city":"Rome"}`, "changes.ids_needed", "", ""},
		{`update sale.order [1] {"partner_id":"Twin"}`, "records.link_ambiguous", "partner_id: ", ""},
		{
			`update sale.order [1,3] {"partner_id":2},{"partner_id":99}`,
			"records.no_such_record", "id 3: partner_id: ", "",
		},
		{
			`create sale.order [] {"partner_id":2},{"partner_id":2,"order_line":[{"product_id":1},{"product_id":9}]}`,
			"records.no_such_record", "record 2: order_line: item 2: product_id: ", "",
		},

		// Lists.
		{`update sale.order [1] {"order_line":[[1,4,{"name":"X"}]]}`, "changes.not_in_list", "Record 4", ""},
		{`update sale.order [1] {"order_line":[[2,4]]}`, "changes.not_in_list", "Record 4", ""},
		{`update sale.order [1,3] {"order_line":[[2,1]]}`, "changes.lines_of_several_records", "", ""},
		{`update sale.order [1] {"order_line":[[1,1,{"name":"X"}],[2,1]]}`, "changes.record_changed_twice", "", ""},
		{`update sale.order [1] {"order_line":[4,2]}`, "changes.command_or_ids", "[4,2]", ""},
		{`update sale.order [1] {"order_line":[{"name":"X"},[5]]}`, "changes.replace_not_first", "", ""},
		{
			`create res.partner [] {"name":"A","child_ids":[{"name":"B","child_ids":[{"name":"C","child_ids":[` +
				`{"name":"D","child_ids":[{"name":"E"}]}]}]}]}`, "changes.lines_too_deep", "", "",
		},
		{
			`update sale.order [1] {"order_line":[{"name":"X"}` + strings.Repeat(`,{"name":"X"}`, 999) + `]}`,
			"changes.too_many_touched", "", "",
		},

		// The present state, which only the form knows.
		{`update sale.order [1,2] {"client_order_ref":"X"}`, "changes.field_locked", "record 2", ""},
		{`update sale.order [2] {"order_line":[{"name":"X"}]}`, "changes.field_locked", "order_line", ""},
		{`create sale.order.line [] {"order_id":2,"name":"X"}`, "changes.lines_locked", "order_id: ", ""},
		{`delete sale.order.line [3]`, "changes.line_locked", "Line 3", ""},
		{`update sale.order [1] {"order_line":[[4,3]]}`, "changes.line_locked", "Line 3", ""},
		{`update res.partner [2,3] {"city":"Rome"},{"city":"Bern"}`, "changes.shared_value_conflict", "city", ""},

		// Actions and messages.
		{`action sale.order [2] {"method":"action_confirm"}`, "changes.button_not_offered", "reprice", ""},
		{
			`action sale.order [1] {"method":"action_confirm","arguments":[1]}`,
			"changes.button_takes_no_arguments", "", "",
		},
		{`action sale.order [] {"method":"action_confirm"}`, "changes.ids_needed", "record_ids: ", ""},
		{`action sale.order [1] {"method":"action_confrim"}`, "changes.method_not_allowed", "action_confirm", ""},
		{`action sale.order [1] {"method":"_write"}`, "changes.method_forbidden", "", ""},
		{`action sale.order [] {"method":"reprice","arguments":[[2]]}`, "changes.first_argument_ambiguous", "", ""},
		{`action sale.order [1] {"method":"reprice","keywords":{"Context":{}}}`, "changes.context_argument", "", ""},
		{`action sale.order [1] {"method":"reprice"}`, "changes.capability_missing", "actions", onlyOrders},
		{`custom sale.order [1] {"method":"gone"}`, "changes.custom_tool_gone", "gone", ""},
		{`message sale.order [1] {"post":{"body":" "}}`, "changes.empty_message", "", ""},
		{`message sale.order [1,3] {"post":{"body":"Hi"}}`, "changes.one_record_needed", "", ""},
		{`message sale.order [3] {"post":{"body":"Hi","public":true}}`, "changes.no_recipient", "[2]", ""},
		{
			`message sale.order [1] {"post":{"body":"Hi","public":true,"partner_ids":[4]}}`,
			"changes.recipient_unreachable", "has no email address", "",
		},
		{`attach sale.order [1] {"file":{"name":" "}}`, "changes.file_name_missing", "", ""},
	} {
		o := newOdoo(t)
		_, err := prepare(t, o.Caller(cmp.Or(c.group, allowAll)), parseRequest(t, c.request))
		if !fault.Has(err, c.code) || !strings.Contains(err.Error(), c.says) || writes(o) != "" {
			t.Errorf("%.200s:\ngot %v, want %s with %q, and no write", c.request, err, c.code, c.says)
		}
	}
}

func TestOdoosRightsAreAskedForEveryRecordThatIsTouched(t *testing.T) {
	for request, denied := range map[string]string{
		`create res.partner [] {"name":"X"}`:                        "create res.partner []",
		`update res.partner [2] {"city":"Rome"}`:                    "write res.partner [2]",
		`delete res.partner [4]`:                                    "unlink res.partner [4]",
		`message sale.order [1] {"post":{"body":"Hi"}}`:             "write sale.order [1]",
		`attach sale.order [1] {"file":{"name":"a"}}`:               "write sale.order [1]",
		`update sale.order [1] {"order_line":[{"name":"X"}]}`:       "create sale.order.line []",
		`update sale.order [1] {"order_line":[[1,2,{"name":"X"}]]}`: "write sale.order.line [2]",
		`update sale.order [1] {"order_line":[[2,2]]}`:              "unlink sale.order.line [2]",
		`update sale.order [1] {"order_line":[[3,2]]}`:              "write sale.order.line [2]",
		`update sale.order [1] {"order_line":[[4,4]]}`:              "write sale.order.line [4]",
	} {
		o := newOdoo(t)
		o.Denies = func(model, operation string, ids []int64) bool {
			return fmt.Sprint(operation, " ", model, " ", ids) == denied
		}
		if _, err := prepare(t, o.Caller(allowAll), parseRequest(t, request)); !fault.Has(err, "changes.odoo_rights") {
			t.Errorf("%s: got %v though Odoo denies %s", request, err, denied)
		}
	}
}

func TestReadOnlyConnectionProposesNothing(t *testing.T) {
	caller := newOdoo(t).Caller(allowAll)
	caller.Connection.ReadOnly = true
	_, err := prepare(t, caller, parseRequest(t, `update res.partner [2] {"city":"Rome"}`))
	if !fault.Has(err, "changes.read_only_connection") {
		t.Errorf("got %v", err)
	}
}
