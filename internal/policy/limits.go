package policy

import (
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
)

// This file holds the limits that no setting changes.

// SecretModel reports whether a model is neither readable nor writable.
func SecretModel(model string) bool { return inFamily(model, catalog.SecretFamilies()) }

// ProtectedModel reports whether a model is never writable, since it defines who may do what or what Odoo runs.
// Attachments are the one exception in their family: they are people's files.
func ProtectedModel(model string) bool {
	return catalog.For(model).Protected || model != "ir.attachment" && inFamily(model, catalog.ProtectedFamilies())
}

// inFamily reports whether a model's name is that of a family, or continues one after a dot.
func inFamily(model string, families []string) bool {
	return slices.ContainsFunc(families, func(family string) bool {
		rest, ok := strings.CutPrefix(model, family)
		return ok && (rest == "" || rest[0] == '.')
	})
}

var secretName = regexp.MustCompile(`(?i)passw(or)?d|passphrase|secret|token|credential|apikey` +
	`|(^|_)(pass|pwd|pin|otp|uuid)$` +
	`|_key($|_)|(signup|invitation|share|webhook|reset|kiosk)_(url|link)`)

// SecretName reports whether a text field of that name holds a secret.
// Going by name also covers modules that this program has never heard of.
func SecretName(field string) bool { return secretName.MatchString(field) }

// OwnerField names the field that says which model a record belongs to,
// for attachments, messages and their like. These follow that model's rule.
func OwnerField(model string) (field string, owned bool) {
	field = catalog.For(model).OwnerField
	return field, field != ""
}
