package admin

import (
	"cmp"
	"net/url"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var rulePage = page("rule")

func rulePath(group, model string) string {
	return groupPath("model", group) + "&model=" + url.QueryEscape(model)
}

func findRule(group *policy.Group, model string) (policy.Rule, error) {
	rule, ok := group.Models[model]
	if !ok {
		return rule, fault.New(fault.NotFound, "admin.no_such_rule", group.Name, model)
	}
	return rule, nil
}

func (r *request) postedRule(rule policy.Rule) policy.Rule {
	rule.Hide, rule.Methods, rule.Reports = r.picked("hide"), r.picked("methods"), r.picked("reports")
	return rule
}

func showRule(r *request) error { return r.ruleForm(nil) }

func (r *request) ruleForm(failure error) error {
	form, err := r.groupForm(failure)
	if err != nil {
		return err
	}
	model := r.value("model")
	rule, err := findRule(&form.Group, model)
	if err != nil {
		return err
	}
	if form.typed {
		rule = r.postedRule(rule)
	}
	type part struct {
		name   string
		chosen []string
		offer  func(model string) ([]odoosetup.Named, error)
	}
	actions, buttons := splitMethods(model, rule.Methods)
	parts := []part{
		{"hide", rule.Hide, r.hideable},
		{"methods", buttons, r.buttons},
		{"reports", rule.Reports, r.reports},
		{"methods", actions, r.actions},
	}
	pickers, err := parallel.Map(r.ctx(), maxParallel, parts, func(p part) (picker, error) {
		offered, err := p.offer(model)
		note, err := refusalAsNote(err)
		return picker{p.name, note, choicesOf(offered, p.chosen)}, err
	})
	if err != nil {
		return err
	}
	lookalikes, err := r.lookalikes(form.Group, model)
	if err != nil {
		return err
	}
	labels, err := r.odoo.Labels(r.ctx(), []string{model})
	if err != nil {
		return err
	}
	return rulePage.Render(r.w, form.status, r.frame, cmp.Or(labels[model], model), struct {
		groupForm
		Model                           string
		Hide, Methods, Reports, Actions picker
		// Changeable is false if no rule can allow a method.
		Changeable bool
		Figures    []hiddenFigure
		Lookalikes []lookalike
	}{
		form, model, pickers[0], pickers[1], pickers[2], pickers[3], policy.MayName(model, policy.FormButtons),
		hiddenFigures(model, pickers[0]), lookalikes,
	})
}

// hideable leaves out the fields that show wherever the record does.
func (r *request) hideable(model string) ([]odoosetup.Named, error) {
	fields, err := r.odoo.Fields(r.ctx(), model)
	return slices.DeleteFunc(fields, func(f odoosetup.Named) bool {
		return f.Name == "id" || f.Name == "display_name"
	}), err
}

func (r *request) buttons(model string) ([]odoosetup.Named, error) {
	offered := []odoosetup.Named{{Name: policy.FormButtons, Label: "All buttons, future ones too"}}
	buttons, err := changes.FormButtons(r.ctx(), r.caller.Odoo, model, odoo.Context{Lang: r.caller.User.Lang})
	for _, button := range buttons {
		offered = append(offered, odoosetup.Named{Name: button.Method, Label: button.Label})
	}
	return nameable(model, offered), err
}

func (r *request) actions(model string) ([]odoosetup.Named, error) {
	actions, err := r.odoo.Actions(r.ctx(), model)
	return nameable(model, actions), err
}

// nameable keeps the methods that a rule can allow.
func nameable(model string, methods []odoosetup.Named) []odoosetup.Named {
	return slices.DeleteFunc(methods, func(m odoosetup.Named) bool { return !policy.MayName(model, m.Name) })
}

// checkTypedMethods stops at a method that this Odoo lacks. Policy explains those that no Odoo would help.
func (r *request) checkTypedMethods(model string) error {
	for _, method := range without(r.picked("methods"), r.values("methods")) {
		if method == policy.FormButtons || !policy.MayName(model, method) {
			continue
		}
		if found, err := r.odoo.Provides(r.ctx(), model, method); err != nil {
			return err
		} else if !found {
			return fault.New(fault.Invalid, "admin.no_such_method", model, method)
		}
	}
	return nil
}

func (r *request) reports(model string) ([]odoosetup.Named, error) {
	return r.odoo.Reports(r.ctx(), model)
}

// checkTypedFields stops at a misspelt field, which would stay visible. Odoo keeps some fields
// even from administrators, so the form comes back with the name ticked, and is then accepted.
func (r *request) checkTypedFields(model string) error {
	typed := without(r.picked("hide"), r.values("hide"))
	if len(typed) == 0 {
		return nil
	}
	fields, err := r.hideable(model)
	if _, err = refusalAsNote(err); err != nil || fields == nil {
		return err
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	if unknown := without(typed, names); len(unknown) > 0 {
		return fault.New(fault.Invalid, "admin.field_not_hideable", unknown[0], suggest.Hint(unknown[0], names))
	}
	return nil
}

func saveRule(r *request) error {
	model := r.value("model")
	if err := cmp.Or(r.checkTypedFields(model), r.checkTypedMethods(model)); err != nil {
		return r.ruleForm(err)
	}
	var added []string
	err := r.editGroup(func(_ *settings.Config, group *policy.Group) error {
		rule, err := findRule(group, model)
		if err == nil {
			group.Models[model] = r.postedRule(rule)
			added = without(group.Models[model].Hide, rule.Hide)
		}
		return err
	})
	if err != nil {
		return r.ruleForm(err)
	}
	next := groupPath("access", r.value("group"))
	if slices.ContainsFunc(added, func(field string) bool { return affectsOtherFields(model, field) }) {
		next = rulePath(r.value("group"), model) // which now says what else is hidden, and what may have to be
	}
	return r.redirect(next, "Saved the fields, buttons and reports of %s.", model)
}

func removeModel(r *request) error {
	model, back := r.value("model"), groupPath("access", r.value("group"))
	if !r.confirmed() {
		return r.confirm(confirmation{
			Question: "Remove this model from the group?", Items: []string{model}, Button: "Remove", Back: back,
			Consequence: "Members keep whatever other groups allow on it, and then see the fields that only this " +
				"group hides.",
		})
	}
	err := r.editGroup(func(_ *settings.Config, group *policy.Group) error {
		delete(group.Models, model)
		return nil
	})
	if err != nil {
		return r.matrixForm(err)
	}
	return r.redirect(back, "Removed %s from the group.", model)
}
