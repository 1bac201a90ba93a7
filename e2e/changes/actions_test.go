package changes

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/settings"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesCallOnlyWhatIsAllowed(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	c.Gateway.Apply(t, persona.AutomaticMode)
	order, _ := c.NewOrder(t)

	t.Run("the buttons of the form", func(t *testing.T) {
		listed := c.Call(t, "list_actions", gt.Args{"model": "sale.order"})
		gt.Contains(t, listed, `{"method":"action_confirm","label":"Confirm"}`, `"method":"create_invoices"`,
			`"advance_payment_method"`)
		c.Fails(t, "call_model_method", gt.Action("sale.order", order, "action_confrm"),
			"changes.method_not_allowed", "action_confrm", "action_confirm")
		c.Fails(t, "call_model_method", gt.Action("sale.order", order, "action_archive"),
			"changes.method_not_allowed", "action_archive")
		c.Fails(t, "call_model_method", gt.With(gt.Action("sale.order", order, "action_confirm"), "arguments",
			[]int{1}), "changes.button_takes_no_arguments", "action_confirm")
		c.Fails(t, "call_model_method", gt.Args{"model": "sale.order", "method": "action_confirm"},
			"changes.ids_needed", "record_ids")
		c.Fails(t, "call_model_method", gt.Action("sale.advance.payment.inv", order, "create_invoices"),
			"changes.dialog_called_directly", "sale.advance.payment.inv", "sale.order")
		c.Fails(t, "call_model_method", gt.With(gt.Action("sale.order", order, "create_invoices"),
			"keyword_arguments", gt.Args{"advance_payment_method": "all"}),
			"records.unknown_selection_value", "delivered")
		if c.Gateway.Odoo.Major >= 16 {
			c.Fails(t, "call_model_method", gt.With(gt.Action("sale.order", order, "create_invoices"),
				"keyword_arguments", gt.Args{"sale_order_ids": []int{1}}),
				"changes.dialog_chooses_records", "sale_order_ids")
		}
	})

	t.Run("an action with a portal token", func(t *testing.T) {
		preview := "action_preview_sale_order"
		if c.Gateway.Odoo.Major < 16 {
			preview = "preview_sale_order"
		}
		answer := c.Call(t, "call_model_method", gt.Action("sale.order", order, preview))
		gt.Lacks(t, answer, c.Admin.Read(t, "sale.order", order, "access_token")["access_token"].(string), "/my/orders")
	})

	t.Run("an action that answers with a wizard", func(t *testing.T) {
		asked := c.Expect(t, "needs_input",
			"call_model_method", gt.Action("sale.order", order, "action_quotation_send"))
		gt.Contains(t, asked.URL, c.Gateway.Odoo.URL, fmt.Sprint(order))
		gt.Contains(t, asked.Next, "Not done")
	})

	t.Run("wizards, behind their button or straight on the records", func(t *testing.T) {
		confirmed := c.Expect(t, "applied", "call_model_method", gt.Action("sale.order", order, "action_confirm"))
		gt.Same(t, []any{
			confirmed.Names[0], confirmed.States,
		}, []any{c.Admin.Read(t, "sale.order", order, "name")["name"], []string{"sale"}})
		c.Expect(t, "applied", "call_model_method", gt.Action("sale.order", order, "create_invoices"))
		invoice := c.LinkedIDs(t, "sale.order", order, "invoice_ids")[0]
		c.Expect(t, "applied", "call_model_method", gt.Action("account.move", invoice, "action_post"))
		pay := gt.Action("account.move", invoice, "action_register_payment")
		gt.Lacks(t, c.Call(t, "list_actions", gt.Args{"model": "account.move"}), "action_register_payment")
		c.Fails(t, "call_model_method", gt.Action("account.move", invoice, "action_create_payment"),
			"changes.method_not_allowed", "action_create_payments")
		c.Allow(t, "actions",
			"account.move: {allow: [read]}, account.payment.register: {methods: [action_create_payments]}")
		c.Expect(t, "applied",
			"call_model_method", gt.With(maps.Clone(pay), "keyword_arguments", gt.Args{"amount": 50}))
		c.ExpectField(t, "account.move", invoice, "amount_residual", 250)
		c.Allow(t, "actions", "account.move: {methods: [action_register_payment]}")
		gt.SameJSON(t, c.Expect(t, "needs_input", "call_model_method", pay).Result,
			`{"model":"account.payment.register"}`)
		c.Gateway.Apply(t, strings.Replace(persona.ClerkPolicy, gt.Open, "", 1))
		pay["wizard"], pay["wizard_method"], pay["keyword_arguments"] = "account.payment.register",
			"action_create_payments", gt.Args{"amount": 100}
		c.Fails(t, "call_model_method", pay, "changes.operation_not_allowed", "create", "account.payment.register")
		c.Allow(t, "write, actions", "account.move: {methods: [action_register_payment]}, account.payment.register: "+
			"{allow: [create], methods: ['*']}")
		c.Expect(t, "applied", "call_model_method", pay)
		c.ExpectField(t, "account.move", invoice, "amount_residual", 150)

		c.Allow(t, "actions", "account.move: {allow: [read]}, account.move.reversal: {methods: [reverse_moves]}, "+
			"crm.lead: {allow: [read]}, crm.lead.lost: {methods: ['*']}")
		c.Expect(t, "applied", "call_model_method", gt.With(gt.Action("account.move", invoice, "reverse_moves"),
			"keyword_arguments", gt.Args{"reason": "Mistake"}))
		gt.Same(t, len(c.Admin.Search(t, "account.move", []any{[]any{"reversed_entry_id", "=", invoice}})), 1)
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Lost"})
		c.Expect(
			t, "applied", "call_model_method", gt.With(gt.Action("crm.lead", lead, "action_lost_reason_apply"),
				"keyword_arguments", gt.Args{"lost_reason_id": "Too expensive"}),
		)
		c.ExpectField(t, "crm.lead", lead, "active", false)

		c.Allow(t, "actions", "account.move: {allow: [read], methods: [action_register_payment]}")
		c.Fails(t, "call_model_method", pay,
			"changes.method_not_allowed", "action_create_payments", "account.payment.register")
		c.Fails(t, "call_model_method", gt.Action("account.move", invoice, "action_create_payments"),
			"changes.method_not_allowed", "action_create_payments")
	})

	t.Run("named methods", func(t *testing.T) {
		generic := []string{
			"write", "copy", "load", "export_data", "read", "search_read", "web_read", "web_save", "onchange",
			"message_post", "mapped", "update", "get_portal_url",
		}
		c.Allow(t, "actions", "sale.order: {allow: [read], methods: [get_empty_list_help, "+strings.Join(generic, ", ")+
			"]}, res.currency: {methods: [round]}, "+
			"crm.lead: {methods: [action_set_automated_probability]}")
		for _, method := range append(generic, "_create_invoices") {
			c.Fails(t, "call_model_method", gt.Action("sale.order", order, method), "changes.method_forbidden", method)
		}
		gt.Same(t, c.Call(t, "list_actions", gt.Args{"model": "sale.order"}), `{"actions":[]}`)

		round := gt.Action("res.currency", c.Gateway.Odoo.Ref(t, "base.EUR"), "round")
		gt.Same(t, c.Expect(t, "applied", "call_model_method", gt.With(round, "arguments", "[1.254]")).Result, 1.25)
		c.Fails(t, "call_model_method", gt.With(round, "keyword_arguments", gt.Args{
			"context": gt.Args{"tracking_disable": true},
		}), "changes.context_argument", "context")
		c.Fails(t, "call_model_method", gt.With(round, "context", gt.Args{}), "tools.unknown_argument", "context")

		nothing := c.Expect(t, "applied", "call_model_method", gt.Action("crm.lead",
			c.User.Create(t, "crm.lead", gt.Args{"name": "x"}), "action_set_automated_probability"))
		gt.Same(t, nothing.Result, nil)
	})
}

func TestChangesThroughCustomTools(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	action := func(code string) int64 {
		return c.Admin.Create(t, "ir.actions.server", gt.Args{
			"name": gt.Unique("Action"), "model_id": c.Gateway.Odoo.Ref(t,
				"sale.model_sale_order"), "state": "code", "code": code,
		})
	}
	// The first is the example of docs/reference/custom-tools.md.
	discount := action(`percent = env.context["mcp_arguments"]["percent"]
if not 0 <= percent <= 20:
    raise UserError("A discount must be between 0 and 20 percent.")
records.mapped("order_line").write({"discount": percent})
action = {"totals": records.mapped("amount_untaxed")}`)
	echo := action(`action = {"user": env.uid, "given": env.context["mcp_arguments"],
    "leaked": env.context.get("day"), "api_token": "x"}`)
	configure := func(discount int64) {
		c.Gateway.Apply(t, fmt.Sprintf(`
custom_tools:
  - {name: give_discount, title: Give a discount, description: Discount every line., action_id: %d,
     model: sale.order, groups: [Sales], parameters: [{name: percent, type: number, required: true}]}
  - {name: echo, description: Repeat., action_id: %d, groups: [Sales], read_only: true,
     parameters: [{name: day, type: date}, {name: size, type: string, choices: [small, large]},
       {name: count, type: integer}, {name: sure, type: boolean}]}
  - {name: not_yours, description: Repeat., action_id: %[2]d, groups: [Managers], read_only: true}`, discount, echo))
	}
	configure(discount)
	order, _ := c.NewOrder(t)

	gt.Contains(t, gt.JSON(t, c.Tools(t)), "give_discount", "echo")
	gt.Lacks(t, gt.JSON(t, c.Tools(t)), "not_yours")
	c.Fails(t, "not_yours", nil, "changes.custom_tool_not_offered")
	readOnly := c.Browser.Connect(t, true)
	readOnly.Fails(t, "give_discount", gt.Args{"record_ids": order, "percent": 5}, "tools.read_only_connection")
	gt.SameJSON(t, gt.Decode[any](t,
		readOnly.Call(t, "echo", gt.Args{"day": "2026-7-4", "size": "Large", "count": "3", "sure": false})),
		`{"result":{"user":%d,"leaked":null,"given":{"day":"2026-07-04","size":"large","count":3,"sure":false}}}`,
		c.User.ID)
	c.Fails(t, "echo", gt.Args{"size": "huge"}, "records.unknown_selection_value", "huge", "small")
	c.Fails(t, "echo", gt.Args{"default_state": "sale"}, "tools.unknown_argument", "default_state")
	c.Fails(t, "give_discount", gt.Args{"record_ids": order}, "tools.argument_required", "percent")

	applied := c.Apply(t, "give_discount", gt.Args{"record_ids": order, "percent": "10"}, "Give a discount",
		"percent 10",
		"cannot be undone")
	gt.SameJSON(t, applied.Result, `{"totals":[270]}`)
	c.ExpectField(t, "sale.order", order, "amount_untaxed", 270)
	tooMuch := c.Propose(t, "give_discount", gt.Args{"record_ids": order, "percent": 90})
	c.Press(t, tooMuch, "Approve", "failed").ExpectError(t, "odoo.refused", "between 0 and 20")

	waiting := c.Propose(t, "give_discount", gt.Args{"record_ids": order, "percent": 15})
	configure(echo)
	c.Press(t, waiting, "Approve", "stale")
}

func TestChangesElicitApprovalOnlyWhereDeclared(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	name := gt.Unique("Elicited")
	modern := c.Browser.Connect(t, false)
	modern.Header.Set("Mcp-Protocol-Version", "2026-07-28")
	modern.Header.Set("Mcp-Method", "tools/call")
	modern.Header.Set("Mcp-Name", "create_record")
	type result struct {
		ResultType, RequestState string
		InputRequests            map[string]struct{ Params struct{ Mode, URL string } }
		Content                  []struct{ Text string }
	}
	call := func(elicitation gt.Args, state, action string) result {
		params := gt.Args{
			"name": "create_record", "arguments": gt.Create("res.partner", gt.Args{"name": name}),
			"_meta": gt.Args{
				"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
				"io.modelcontextprotocol/clientInfo":         gt.Args{"name": "test", "version": "1"},
				"io.modelcontextprotocol/clientCapabilities": gt.Args{"elicitation": elicitation},
			},
		}
		if state != "" {
			params["requestState"], params["inputResponses"] = state, gt.Args{"approval": gt.Args{"action": action}}
		}
		return gt.Decode[struct{ Result result }](t,
			modern.Request(t, "tools/call", params).Expect(t, http.StatusOK).Body).Result
	}
	withURL := gt.Args{"url": gt.Args{}}

	plain := gt.Decode[gt.Change](t, call(gt.Args{"form": gt.Args{}}, "", "").Content[0].Text)
	asked := call(withURL, "", "")
	gt.Same(t, []any{
		asked.ResultType, asked.InputRequests["approval"].Params,
	}, []any{"input_required", gt.Args{"Mode": "url", "URL": plain.ApproveURL}})
	gt.Contains(t, call(withURL, asked.RequestState, "decline").Content[0].Text, `"status":"pending"`)
	gt.Same(t, c.ContactsNamed(t, name), []int64{})

	c.Page(t, plain).Submit(t, "Approve", nil)
	gt.Contains(t, call(withURL, asked.RequestState, "accept").Content[0].Text, `"status":"applied"`)
	gt.Same(t, len(c.ContactsNamed(t, name)), 1)
}

func TestChangesCustomToolsCannotShadowBuiltInOnes(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.FullPolicy)
	g.Apply(t, "settings: {web_search: brave, brave_api_key: unused}")
	gt.Must(t, memory.New(g.Store).Save(t.Context(), memory.Shared, 0, "A note."))
	newer := []string{"propose_plan", "import_records", "get_overview", "search", "fetch"}
	gt.Same(t, slices.Sorted(slices.Values(append(newer, settings.BuiltInTools...))),
		slices.Sorted(slices.Values(g.Connect(t, g.Odoo.Admin()).Tools(t))))
}
