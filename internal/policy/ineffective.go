package policy

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
)

// Ineffective describes each part of the group that allows what every call refuses, whatever other groups allow.
// A stored group may have such parts, since earlier releases accepted them.
func (g *Group) Ineffective() (notes []locale.Message) {
	if g.Portal && len(g.Capabilities) > 0 {
		notes = append(notes, locale.New("policy.portal_capabilities"))
	}
	for _, model := range slices.Sorted(maps.Keys(g.Models)) {
		rule := g.Models[model]
		changes := len(rule.Methods) > 0 ||
			slices.ContainsFunc(rule.Allow, func(op Operation) bool { return op != Read })
		switch {
		case SecretModel(model) && len(rule.Allow)+len(rule.Methods)+len(rule.Reports) > 0:
			notes = append(notes, locale.New("policy.stays_closed", model))
		case g.Portal && (changes || len(rule.Reports) > 0):
			notes = append(notes, locale.New("policy.portal_only_reads", model))
		case changes && model == catalog.MailDialog:
			notes = append(notes, locale.New("policy.mail_dialog", model))
		case changes && ProtectedModel(model):
			notes = append(notes, locale.New("policy.stays_read_only", model))
		default:
			for _, method := range rule.Methods {
				if why := whyNever(model, method); !why.IsZero() {
					notes = append(notes, why)
				}
			}
		}
	}
	return notes
}

// MayName reports whether it can have an effect that a rule on a model names a method.
func MayName(model, method string) bool {
	return !SecretModel(model) && !ProtectedModel(model) && whyNever(model, method).IsZero()
}

// whyNever says why a method can never be called on a model that may be changed. It is empty if it can.
func whyNever(model, method string) locale.Message {
	if method != FormButtons && !CallableMethod(method) {
		return locale.New("policy.generic_method", method, model)
	}
	if models := catalog.MisplacedAction(model, method); models != nil {
		return locale.New("policy.misplaced_action", method, model, strings.Join(models, ", "))
	}
	known := catalog.For(model)
	document, isLine := strings.CutSuffix(model, ".line")
	isPart := known.OwnerField != "" || isLine && catalog.For(document).LineModel == model
	if action := known.Action(method); action != nil && action.Creates() && isPart {
		return locale.New("actions.part_of_record", method, model)
	}
	if OpensMailDialog(model, method) {
		return locale.New("policy.opens_mail_dialog", method, model)
	}
	if at := slices.IndexFunc(known.Dialogs, func(d catalog.Dialog) bool { return d.Method == method }); at >= 0 {
		return locale.New("policy.dialog_method", method, model, known.Dialogs[at].Model)
	}
	return locale.Message{}
}

// OpensMailDialog reports whether a button does nothing but open the dialog that no rule can allow.
func OpensMailDialog(model, method string) bool {
	button := catalog.For(model).Buttons[method]
	return button != nil && button.Asks.Dialog == catalog.MailDialog
}
