package settings

import (
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

func TestIneffectiveRulesAreRefusedButKeepLoading(t *testing.T) {
	for group, code := range map[string]locale.Code{
		"models: {mail.compose.message: {allow: [create], methods: [action_send_mail]}}": "policy.mail_dialog",

		"models: {mail.compose.message: {methods: ['*']}}":         "policy.mail_dialog",
		"models: {sale.order: {methods: [action_quotation_send]}}": "policy.opens_mail_dialog",
		"models: {sale.order: {methods: [message_post]}}":          "policy.generic_method",
		"models: {sale.order: {methods: [create_invoices]}}":       "policy.dialog_method",
		"models: {res.partner: {methods: [send_document]}}":        "policy.misplaced_action",
		"models: {res.users: {methods: [action_reset_password]}}":  "policy.stays_read_only",
		"models: {res.users: {allow: [Read, Write]}}":              "policy.stays_read_only",
		"models: {ir.config_parameter: {allow: [read]}}":           "policy.stays_closed",
		"portal: true, models: {sale.order: {reports: [sale.a]}}":  "policy.portal_only_reads",
		"portal: true, capabilities: [write]":                      "policy.portal_capabilities",

		"models: {res.users: {allow: [Read]}, ir.config_parameter: {hide: [value]}}": "",
		"models: {x_fleet.car: {methods: [replenish, duplicate, '*']}}":              "",
	} {
		file := "access_groups: [{name: Team, " + group + "}]"
		fresh := &Config{Settings: Defaults()}
		if err := fresh.Apply([]byte(file)); code != "" {
			localetest.WantError(t, err, fault.Invalid, code, "Team")
		} else if err != nil {
			t.Errorf("%s: %v", group, err)
		}
		stored, err := decode(file)
		if err == nil {
			err = stored.Apply([]byte("settings: {enabled: true}"))
		}
		if err != nil {
			t.Errorf("once stored, %s gives: %v", group, err)
		}
	}
}
