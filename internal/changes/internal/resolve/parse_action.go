package resolve

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
)

func (d *Draft) parseAction(ctx context.Context) (err error) {
	request, grant := &d.Request, d.env.Caller.Grant
	if !grant.Has(policy.CanAct) {
		refusal := fault.New(fault.Denied, "changes.capability_missing", fault.Safe(policy.CanAct))
		return grant.Advise(refusal, policy.Need{Model: request.Model, Method: request.Method})
	}
	for name := range request.Keywords {
		if name == "ids" || name == "ctx" || strings.Contains(strings.ToLower(name), "context") {
			return fault.New(fault.Denied, "changes.context_argument", name)
		}
	}
	if err := action.CheckNotDialog(request.Model); err != nil {
		return err
	}
	if dialog := directDialog(grant, *request); dialog != nil {
		err = d.parseDirectWizard(dialog)
	} else {
		err = d.parseMethod(ctx)
	}
	if err != nil {
		return err
	}
	if d.Model, err = d.env.UncheckedModel(ctx, request.Model); err != nil {
		return err
	}
	if len(request.IDs) == 0 && d.Method.OnForm {
		return fault.Within("record_ids", errIDs())
	}
	switch {
	case d.Method.Business != nil:
		return d.parseBusinessAction(ctx)
	case d.Wizard != nil:
		return d.parseWizardValues(ctx, d.Wizard.Known.Model)
	case request.Wizard != "":
		return d.parseOpenedWizard(ctx)
	}
	return nil
}

func findDialog(dialogs []catalog.Dialog, model string) *catalog.Dialog {
	if at := slices.IndexFunc(dialogs, func(dialog catalog.Dialog) bool { return dialog.Model == model }); at >= 0 {
		return &dialogs[at]
	}
	return nil
}

// directDialog finds the catalog's dialog that a request means, if any. To press only the button that opens it
// would waste an approval.
func directDialog(grant *policy.Grant, request change.Request) *catalog.Dialog {
	for _, dialog := range action.Dialogs(grant, request.Model) {
		if request.Method == dialog.Method && (request.Wizard == "" || request.Wizard == dialog.Model) ||
			request.Method != "" && request.Method == dialog.Opener && request.Wizard == "" {
			return &dialog
		}
	}
	return nil
}

func (d *Draft) parseMethod(ctx context.Context) (err error) {
	request := d.Request
	if d.Method, err = action.Find(ctx, d.env, request.Model, request.Method); err != nil {
		return err
	}
	if !d.Method.Named && (len(request.Arguments) > 0 || len(request.Keywords) > 0 && request.Wizard == "") {
		return fault.New(fault.Denied, "changes.button_takes_no_arguments", d.Method.Method)
	}
	if len(request.IDs) == 0 && len(request.Arguments) > 0 && mayBeIDs(request.Arguments[0]) {
		return fault.New(fault.Invalid, "changes.first_argument_ambiguous")
	}
	return nil
}

// mayBeIDs reports whether Odoo could find records by a value. Called without ids, a method of records takes
// its first argument for them, and so would act on records that were neither checked nor shown.
func mayBeIDs(value any) bool {
	switch value := exactjson.Plain(value).(type) {
	case string:
		_, err := strconv.ParseUint(strings.TrimSpace(value), 10, 64)
		return err == nil
	case []any:
		return slices.ContainsFunc(value, mayBeIDs)
	case change.Values:
		return slices.ContainsFunc(slices.Collect(maps.Keys(value)), func(key string) bool { return mayBeIDs(key) })
	default:
		return value != nil && value != false
	}
}

// parseDirectWizard treats a dialog as a method of its records. A rule on the dialog allows it, whichever buttons show.
func (d *Draft) parseDirectWizard(dialog *catalog.Dialog) error {
	if len(d.Request.Arguments) > 0 {
		return fault.New(fault.Invalid, "changes.dialog_values_by_name", dialog.Method)
	}
	d.Request.Method, d.Request.Wizard, d.Request.WizardMethod = dialog.Method, "", ""
	d.Method = action.Method{Button: form.Button{Method: dialog.Method, Label: dialog.Label}, Named: true, OnForm: true}
	d.Wizard = &Wizard{Button: d.Method, Known: dialog, Direct: true}
	return nil
}

// parseOpenedWizard reads the dialog that Odoo is expected to answer the method with.
func (d *Draft) parseOpenedWizard(ctx context.Context) error {
	request := d.Request
	if len(request.IDs) == 0 || request.WizardMethod == "" {
		return fault.New(fault.Invalid, "changes.wizard_method_needed", request.Wizard)
	}
	button, err := action.Find(ctx, d.env, request.Wizard, request.WizardMethod)
	if err != nil {
		return fault.Within("wizard_method", err)
	}
	// A button can open any model in a dialog, a contact too. So filling one in is a create like any other.
	if _, err := d.env.Allowed(ctx, request.Wizard, policy.Create); err != nil {
		return fault.Within("wizard", err)
	}
	d.Wizard = &Wizard{Button: button, Known: findDialog(catalog.For(request.Model).Dialogs, request.Wizard)}
	return d.parseWizardValues(ctx, request.Wizard)
}

func (d *Draft) parseWizardValues(ctx context.Context, wizard string) error {
	if orm.HasOwner(wizard) {
		return fault.New(fault.Denied, "changes.dialog_writes_messages", wizard)
	}
	model, err := d.env.UncheckedModel(ctx, wizard)
	if err != nil {
		return err
	}
	e := &Edit{Path: Path{}.Field("keyword_arguments"), Model: model, IsWizard: true}
	err = d.parseEdit(ctx, e, d.Request.Keywords, 0)
	d.Edits, d.Request.Keywords = []*Edit{e}, e.Values
	return err
}
