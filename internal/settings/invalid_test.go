package settings

import (
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

func TestInvalidFilesAreRefused(t *testing.T) {
	rule := func(text string) string { return "access_groups: [{name: A, models: {sale.order: {" + text + "}}}]" }
	const tool = "{name: a, description: d, action_id: 1"
	parameters := func(text string) string { return "custom_tools: [" + tool + ", parameters: [" + text + "]}]" }
	for _, c := range []struct {
		file string
		code locale.Code
		// names is what the message must point to.
		names string
	}{
		{`setings: {}`, "settings.unknown_key", `"settings"`},
		{"settings:\n  enable: true", "settings.unknown_key", "line 2"},
		{"settings: {}\n---\nsettings: {}", "settings.several_documents", ""},
		{`settings: {enabled: true, enabled: false}`, "settings.bad_yaml", "enabled"},
		{`settings: {enabled: [true]}`, "settings.bad_yaml", "line 1"},
		{`apps: 7`, "settings.bad_yaml", "line 1"},

		{`settings: {enabled: maybe}`, "settings.not_boolean", "enabled"},
		{`settings: {max_limit: 0}`, "settings.not_in_range", "10000"},
		{`settings: {max_limit: }`, "settings.not_in_range", "max_limit"},
		{`settings: {write_mode: never}`, "settings.not_a_choice", "confirm_all"},
		{`settings: {user_group: MCP User}`, "policy.bad_external_id", "user_group"},
		{`settings: {allowed_origins: "*"}`, "settings.bad_origin", "*"},
		{`settings: {allowed_origins: https://a.b/c}`, "settings.bad_origin", "https://a.b/c"},
		{`settings: {allowed_redirect_uris: 'https://*, example.com'}`, "redirect.bad_pattern", "example.com"},
		{`settings: {client_metadata_hosts: '*.claude.ai'}`, "settings.bad_metadata_host", "*.claude.ai"},
		{`settings: {client_metadata_hosts: claude.ai/oauth}`, "settings.bad_metadata_host", "claude.ai/oauth"},

		{`access_groups: [{name: A}, {name: A}]`, "settings.group_taken", "2 (A)"},
		{`access_groups: [{models: {}}]`, "policy.group_name", ""},
		{`access_groups: [{name: A, capabilities: [wirte]}]`, "policy.unknown_capability", `"write"`},
		{`access_groups: [{name: A, models: {Res.Partner: {hide: [vat]}}}]`, "policy.bad_model", "Res.Partner"},
		{rule(`hidden: [vat]`), "settings.unknown_key", `"hidden"`},
		{rule(`<<: {hid: [vat]}`), "settings.unknown_key", `"hid"`},
		{rule(`hide: ["vat, email"]`), "policy.bad_field", "vat, email"},
		{rule(`hide: [partner_id.vat]`), "policy.bad_field", "partner_id.vat"},
		{rule(`methods: [_private]`), "policy.bad_method", "_private"},

		{oneApp + "secret: short}]", "settings.short_secret", "20"},
		{oneApp + "secret_sha256: x}]", "settings.bad_secret_hash", "Flow"},
		{oneApp + "}, {name: B, client_id: flow, redirect_uris: [https://a.example]}]", "settings.app_taken", "2 (B)"},
		{"apps: [{redirect_uris: [https://a.example]}]", "settings.app_name", ""},
		{"apps: [{name: A}]", "settings.redirect_uri_count", "10"},
		{"apps: [{name: A, client_id: self_1, redirect_uris: [https://a.example]}]", "settings.bad_client_id", "self_"},
		{"apps: [{name: A, redirect_uris: [app://a/]}]", "redirect.no_match", "app://a/"},
		{"apps: [{name: A, redirect_uris: [http://a.example]}]", "redirect.plain_http", "http://a.example"},

		{"custom_tools: [{name: create_record}]", "settings.tool_name_taken", "create_record"},
		{"custom_tools: [" + tool + "}, " + tool + "}]", "settings.tool_name_taken", "2 (a)"},
		{"custom_tools: [{name: Give Discount}]", "settings.bad_tool_name", "Give Discount"},
		{"custom_tools: [{name: a, action_id: 1}]", "settings.tool_description", ""},
		{"custom_tools: [{name: a, description: d}]", "settings.tool_action", ""},
		{parameters("{name: company, type: string}"), "settings.tool_name_taken", "company"},
		{parameters("{name: p, type: date}, {name: p, type: date}"), "settings.tool_name_taken", "parameter 2"},
		{parameters("{name: p, type: list}"), "settings.bad_parameter_type", "list"},
		{parameters("{name: p, type: integer, choices: [x]}"), "settings.choices_need_string", ""},
	} {
		_, err := merged(t, c.file)
		if !fault.Is(err, fault.Invalid) || !fault.Has(err, c.code) || !strings.Contains(err.Error(), c.names) {
			t.Errorf("%s\ngot %v, want %s with %q", c.file, err, c.code, c.names)
		}
	}
	if _, err := merged(t, parameters("{name: p, type: String, choices: [x]}")); err != nil {
		t.Errorf("a type in another letter case: %v", err)
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	_, err := merged(t, "{access_groups: [{models: {}}], custom_tools: [{name: a}]}")
	for _, code := range []locale.Code{"policy.group_name", "settings.tool_description", "settings.tool_action"} {
		if !fault.Has(err, code) {
			t.Errorf("got %v, want %s too", err, code)
		}
	}
}

func TestADamagedStoreIsNoCallersFault(t *testing.T) {
	if _, err := decode("access_groups: [{name: A}, {name: A}]"); !fault.Is(err, fault.Internal) {
		t.Errorf("got %v, want an internal error", err)
	}
}
