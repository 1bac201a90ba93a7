package policy

import (
	"regexp"
	"slices"
	"strings"
)

// This file holds the limits that no setting changes.

// A family is a model together with every model whose name continues it after a dot.
type families []string

func (f families) include(model string) bool {
	return slices.ContainsFunc(f, func(family string) bool {
		rest, ok := strings.CutPrefix(model, family)
		return ok && (rest == "" || rest[0] == '.')
	})
}

var secretModels = families{
	// Credentials and the wizards that handle them.
	"ir.config_parameter", "res.config", "res.users.apikeys", "res.users.identitycheck", "res.device", "res.session",
	"change.password", "auth", "auth_totp", "portal.wizard", "portal.share", "res.company.ldap", "certificate",
	"ir.mail_server", "fetchmail", "payment.provider", "payment.acquirer", "payment.token", "payment.link",
	"iap.account", "account_edi_proxy_client", "google.calendar.credentials", "microsoft.calendar.credentials",
	"mail.push", "mail.partner.device",
	// Outgoing messages carry password-reset links.
	"mail.mail", "sms.sms",
	// These hold copies of other models' values, out of reach of those models' rules.
	"mail.tracking", "ir.property", "ir.translation", "ir.default", "ir.logging", "ir.profile", "bus.bus",
	"base_import",
}

// SecretModel reports whether a model is neither readable nor writable.
func SecretModel(model string) bool { return secretModels.include(model) }

var protectedModels = families{
	"res.users", "res.groups", "res.role", "base", "studio", "theme", "web_editor", "html_editor",
	"website.page", "website.menu", "website.rewrite", "website.controller", "website.snippet", "website.assets",
	"ir",
	// A template is code that Odoo runs, and an alias creates records from mail.
	"mail.template", "sms.template", "mail.alias",
}

// ProtectedModel reports whether a model is never writable, since it defines who may do what or what Odoo runs.
func ProtectedModel(model string) bool {
	return model == "website" || model != "ir.attachment" && protectedModels.include(model)
}

var secretName = regexp.MustCompile(`(?i)passw(or)?d|passphrase|secret|token|credential|apikey` +
	`|(^|_)(pass|pwd|pin|otp|uuid)$` +
	`|_key($|_)|(signup|invitation|share|webhook|reset|kiosk)_(url|link)`)

// SecretName reports whether a text field of that name holds a secret.
// Going by name also covers modules that this program has never heard of.
func SecretName(field string) bool { return secretName.MatchString(field) }

// ownerFields maps the models whose records belong to another record to the field naming that record's model.
var ownerFields = map[string]string{
	"ir.attachment":          "res_model",
	"mail.message":           "model",
	"mail.scheduled.message": "model",
	"mail.compose.message":   "model",
	"mail.activity":          "res_model",
	"mail.followers":         "res_model",
	"rating.rating":          "res_model",
	"product.document":       "res_model",
}

// OwnerField names the field that says which model a record belongs to,
// for attachments, messages and their like. These follow that model's rule.
func OwnerField(model string) (field string, owned bool) {
	field, owned = ownerFields[model]
	return field, owned
}
