// Package action knows what a caller may run: which methods, wizards and custom tools, and on which records.
package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// Method is a method that policy lets the caller call.
type Method struct {
	form.Button
	// Named is true if a rule names it. Only then does it take arguments and return a value.
	Named bool
	// OnForm is true if it is a button, and so needs records.
	OnForm bool
	// Business is set if the catalog provides it, and not Odoo.
	Business *catalog.BusinessAction
}

// Title is the button's label, or else the method's name.
func (m Method) Title() string { return cmp.Or(m.Label, m.Method) }

// Buttons lists the buttons of a form that a rule can allow.
func Buttons(view *form.Form) []form.Button {
	return slices.DeleteFunc(slices.Clone(view.Buttons), func(button form.Button) bool {
		return !policy.CallableMethod(button.Method)
	})
}

// Methods lists what policy lets the caller call on a model. Odoo may lack a method that a rule names.
func Methods(ctx context.Context, env *orm.Env, model string) (methods []Method, err error) {
	allowed := orm.Unique(env.Caller.Grant.Methods(model))
	if len(allowed) == 0 {
		return nil, nil
	}
	view, err := env.Form(ctx, model)
	if fault.IsRefusal(err) { // the model is closed to the user, or not installed, and so has no buttons
		view = &form.Form{}
	} else if err != nil {
		return nil, err
	}
	for _, button := range Buttons(view) {
		if named := slices.Contains(allowed, button.Method); named || slices.Contains(allowed, policy.FormButtons) {
			methods = append(methods, Method{Button: button, Named: named, OnForm: true})
		}
	}
	for _, name := range allowed {
		if policy.CallableMethod(name) && !slices.Contains(names(methods), name) {
			method := Method{Button: form.Button{Method: name}, Named: true, Business: catalog.For(model).Action(name)}
			if method.Business != nil {
				method.Label = method.Business.Label
			}
			methods = append(methods, method)
		}
	}
	return methods, nil
}

func names(methods []Method) []string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = m.Method
	}
	return names
}

// exists reports whether Odoo has a method. A rule can name anything, but Odoo checks the buttons of its forms.
func exists(ctx context.Context, env *orm.Env, model string, method Method) (bool, error) {
	if method.OnForm {
		return true, nil
	} else if method.Business != nil {
		return isUsable(ctx, env, model, method.Business)
	}
	return env.Conn.HasMethod(ctx, model, method.Method)
}

// existing returns those of the methods that Odoo has.
func existing(ctx context.Context, env *orm.Env, model string, methods []Method) (kept []Method, _ error) {
	found, err := parallel.Map(ctx, orm.MaxParallel, methods, func(method Method) (bool, error) {
		return exists(ctx, env, model, method)
	})
	if err != nil {
		return nil, err
	}
	for i, method := range methods {
		if found[i] {
			kept = append(kept, method)
		}
	}
	return kept, nil
}

// Find returns an allowed method by its exact name: a near miss could be another action.
func Find(ctx context.Context, env *orm.Env, model, name string) (Method, error) {
	methods, err := Methods(ctx, env, model)
	if err != nil {
		return Method{}, err
	}
	known := names(methods)
	switch at := slices.Index(known, name); {
	case at >= 0 && methods[at].Business != nil: // later checks say more exactly what it lacks
		return methods[at], nil
	case at >= 0:
		if found, err := exists(ctx, env, model, methods[at]); found || err != nil {
			return methods[at], err
		}
		others, _ := existing(ctx, env, model, slices.Delete(methods, at, at+1)) // only a hint is lost
		return Method{}, fault.New(fault.Invalid, "changes.no_such_method", fault.Name(name), fault.Name(model),
			suggest.Hint(name, names(others)))
	case !policy.CallableMethod(name) && strings.HasPrefix(name, "activity_"):
		return Method{}, fault.New(fault.Denied, "changes.activity_method", name)
	case !policy.CallableMethod(name):
		return Method{}, fault.New(fault.Denied, "changes.method_forbidden", fault.Name(name))
	case model == catalog.MailDialog:
		return Method{}, env.Denial(model, policy.Create)
	case policy.OpensMailDialog(model, name):
		return Method{}, fault.New(fault.Denied, "presets.use_send_document", fault.Safe(name))
	}
	for _, dialog := range Dialogs(env.Caller.Grant, model) {
		known = append(known, dialog.Method)
	}
	refusal := fault.New(fault.Denied, "changes.method_not_allowed", fault.Name(name), fault.Name(model),
		suggest.Hint(name, known))
	return Method{}, env.Caller.Grant.Advise(refusal, policy.Need{Model: model, Method: name})
}

// Dialogs lists the catalog's wizards on a model that the caller may run.
func Dialogs(grant *policy.Grant, source string) []catalog.Dialog {
	return slices.DeleteFunc(slices.Clone(catalog.For(source).Dialogs), func(dialog catalog.Dialog) bool {
		methods := grant.Methods(dialog.Model)
		return !grant.Allows(source, policy.Read) ||
			!slices.Contains(methods, dialog.Method) && !slices.Contains(methods, policy.FormButtons)
	})
}

// CheckNotDialog refuses the model of one of the catalog's dialogs, whose method is called on other records.
func CheckNotDialog(model string) error {
	for _, dialog := range catalog.Dialogs() {
		if dialog.Model == model {
			return fault.New(fault.Invalid, "changes.dialog_called_directly", model, dialog.Source)
		}
	}
	return nil
}

// CustomToolDenial says why a caller may not use a custom tool. It is nil if they may.
func CustomToolDenial(caller *identity.Caller, tool *settings.CustomTool) error {
	isMember := func(group string) bool { return slices.Contains(caller.Grant.Groups(), group) }
	switch {
	case caller.User.Portal || !slices.ContainsFunc(tool.Groups, isMember):
		return fault.New(fault.Denied, "changes.custom_tool_not_offered")
	case !tool.ReadOnly && !caller.Grant.Has(policy.CanAct):
		refusal := fault.New(fault.Denied, "changes.custom_tool_changes_data")
		return caller.Grant.Advise(refusal, policy.Need{Capability: policy.CanAct})
	}
	return nil
}

// MayAnswer reports whether policy lets the caller fill in the dialog of a question, and press one of its buttons.
func MayAnswer(grant *policy.Grant, question catalog.Question) bool {
	methods := grant.Methods(question.Dialog)
	return grant.Allows(question.Dialog, policy.Create) && slices.ContainsFunc(question.Answers, func(answer string) bool {
		return slices.Contains(methods, answer) || slices.Contains(methods, policy.FormButtons)
	})
}
