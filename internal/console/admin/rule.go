package admin

import (
	"cmp"
	"net/url"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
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

func (v *visit) postedRule(rule policy.Rule) policy.Rule {
	rule.Hide, rule.Methods, rule.Reports = v.picked("hide"), v.picked("methods"), v.picked("reports")
	return rule
}

func showRule(v *visit) error { return v.ruleForm(nil) }

func (v *visit) ruleForm(failure error) error {
	form, err := v.groupForm(failure)
	if err != nil {
		return err
	}
	model := v.text("model")
	rule, err := findRule(&form.Group, model)
	if err != nil {
		return err
	}
	if form.typed {
		rule = v.postedRule(rule)
	}
	type part struct {
		name   string
		chosen []string
		offer  func(model string) ([]odoosetup.Named, error)
	}
	parts := []part{
		{"hide", rule.Hide, v.hideable}, {"methods", rule.Methods, v.buttons}, {"reports", rule.Reports, v.reports},
	}
	pickers, err := sideBySide(parts, func(p part) (picker, error) {
		offered, err := p.offer(model)
		note, err := optional(err)
		return picker{p.name, note, choicesOf(offered, p.chosen)}, err
	})
	if err != nil {
		return err
	}
	lookalikes, err := v.lookalikes(form.Group, model)
	if err != nil {
		return err
	}
	labels, err := v.odoo.Labels(v.ctx(), []string{model})
	if err != nil {
		return err
	}
	return rulePage.Render(v.w, form.status, v.frame, cmp.Or(labels[model], model), struct {
		groupForm
		Model                  string
		Hide, Methods, Reports picker
		Figures                []hiddenFigure
		Lookalikes             []lookalike
	}{form, model, pickers[0], pickers[1], pickers[2], hiddenFigures(model, pickers[0]), lookalikes})
}

// hideable leaves out the fields that show wherever the record does.
func (v *visit) hideable(model string) ([]odoosetup.Named, error) {
	fields, err := v.odoo.Fields(v.ctx(), model)
	return slices.DeleteFunc(fields, func(f odoosetup.Named) bool {
		return f.Name == "id" || f.Name == "display_name"
	}), err
}

func (v *visit) buttons(model string) ([]odoosetup.Named, error) {
	offered := []odoosetup.Named{{Name: policy.FormButtons, Label: "All buttons, future ones too"}}
	buttons, err := changes.FormButtons(v.ctx(), v.caller.Odoo, model, odoo.Context{Lang: v.caller.User.Lang})
	for _, button := range buttons {
		offered = append(offered, odoosetup.Named{Name: button.Method, Label: button.Label})
	}
	return offered, err
}

func (v *visit) reports(model string) ([]odoosetup.Named, error) {
	return v.odoo.Reports(v.ctx(), model)
}

// checkTypedFields stops at a misspelt field, which would stay visible. Odoo keeps some fields
// even from administrators, so the form comes back with the name ticked, and is then accepted.
func (v *visit) checkTypedFields(model string) error {
	typed := without(v.picked("hide"), v.ticked("hide"))
	if len(typed) == 0 {
		return nil
	}
	fields, err := v.hideable(model)
	if _, err = optional(err); err != nil || fields == nil {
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

func saveRule(v *visit) error {
	model := v.text("model")
	if err := v.checkTypedFields(model); err != nil {
		return v.ruleForm(err)
	}
	var added []string
	err := v.editGroup(func(_ *settings.Config, group *policy.Group) error {
		rule, err := findRule(group, model)
		if err == nil {
			group.Models[model] = v.postedRule(rule)
			added = without(group.Models[model].Hide, rule.Hide)
		}
		return err
	})
	if err != nil {
		return v.ruleForm(err)
	}
	next := groupPath("access", v.text("group"))
	if slices.ContainsFunc(added, func(field string) bool { return reachesFurther(model, field) }) {
		next = rulePath(v.text("group"), model) // which now says what else is hidden, and what may have to be
	}
	return v.done(next, "Saved the fields, buttons and reports of %s.", model)
}

func removeModel(v *visit) error {
	model, back := v.text("model"), groupPath("access", v.text("group"))
	if !v.confirmed() {
		return v.confirm(confirmation{
			Question: "Remove this model from the group?", Items: []string{model}, Button: "Remove", Back: back,
			Consequence: "Members keep whatever other groups allow on it, and then see the fields that only this " +
				"group hides.",
		})
	}
	err := v.editGroup(func(_ *settings.Config, group *policy.Group) error {
		delete(group.Models, model)
		return nil
	})
	if err != nil {
		return v.matrixForm(err)
	}
	return v.done(back, "Removed %s from the group.", model)
}
