package admin

import (
	"cmp"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var (
	matrixPage    = page("matrix")
	addModelsPage = page("addmodels")
)

var capabilityHelp = map[policy.Capability]string{
	policy.CanWrite:  "Create and change records.",
	policy.CanDelete: "Delete records and lines.",
	policy.CanAct:    "Press buttons, such as Confirm, and run business actions.",
	policy.CanBrowse: "Search and read the web.",
}

type checkbox struct {
	choice
	Help string
}

// matrixRow is one model of a group.
type matrixRow struct {
	Model, Label string
	// Cells are the operations, then all of the form's buttons.
	Cells []cell
	// Extras sum up the hidden fields, methods and reports.
	Extras []string
}

type cell struct {
	choice
	// Fixed is true where no rule could have an effect.
	Fixed bool
}

func rowOf(group policy.Group, model, label string) matrixRow {
	rule := group.Models[model]
	row := matrixRow{Model: model, Label: cmp.Or(label, model)}
	readOnly := group.Portal || policy.ProtectedModel(model)
	for _, op := range policy.Operations {
		fixed := policy.SecretModel(model) || op != policy.Read && readOnly
		row.Cells = append(row.Cells, cell{choice{string(op), string(op), slices.Contains(rule.Allow, op)}, fixed})
	}
	allButtons := slices.Contains(rule.Methods, policy.FormButtons)
	row.Cells = append(row.Cells, cell{
		choice{policy.FormButtons, "all buttons", allButtons}, policy.SecretModel(model) || readOnly,
	})
	actions, buttons := splitMethods(model, namedMethods(rule))
	for _, extra := range []struct {
		names []string
		noun  string
	}{{rule.Hide, "hidden field"}, {actions, "business action"}, {buttons, "button"}, {rule.Reports, "report"}} {
		if len(extra.names) > 0 {
			row.Extras = append(row.Extras, web.Count(len(extra.names), extra.noun))
		}
	}
	return row
}

func namedMethods(rule policy.Rule) []string {
	return slices.DeleteFunc(slices.Clone(rule.Methods), func(method string) bool {
		return method == policy.FormButtons
	})
}

// splitMethods tells a model's business actions from Odoo's own methods.
func splitMethods(model string, methods []string) (actions, buttons []string) {
	for _, method := range methods {
		if policy.ActionLabel(model, method) != "" {
			actions = append(actions, method)
		} else {
			buttons = append(buttons, method)
		}
	}
	return actions, buttons
}

// missingCapabilities lists the capabilities that the group's ticks need and that it does not have.
func missingCapabilities(group policy.Group) []string {
	var names []string
	need := func(capability policy.Capability) {
		if capability != "" && !slices.Contains(group.Capabilities, capability) {
			names = append(names, capability.Label())
		}
	}
	for _, rule := range group.Models {
		for _, op := range rule.Allow {
			need(op.Capability())
		}
		if len(rule.Methods) > 0 {
			need(policy.CanAct)
		}
	}
	return sortedSet(names)
}

// missingLineModels lists the models of lines that the group needs, to create or change its documents whole.
func missingLineModels(group policy.Group) (models []string) {
	for document, rule := range group.Models {
		lines := catalog.For(document).LineModel
		for _, op := range []policy.Operation{policy.Create, policy.Write} {
			if lines != "" && slices.Contains(rule.Allow, op) && !slices.Contains(group.Models[lines].Allow, op) {
				models = append(models, lines)
			}
		}
	}
	return sortedSet(models)
}

func showMatrix(r *request) error { return r.matrixForm(nil) }

func (r *request) matrixForm(failure error) error {
	form, err := r.groupForm(failure)
	if err != nil {
		return err
	}
	group := form.Group
	models := slices.Sorted(maps.Keys(group.Models))
	labels, err := r.odoo.Labels(r.ctx(), models)
	if err != nil {
		return err
	}
	dialogs := dialogsOf(group)
	var rows []matrixRow
	for _, model := range models {
		if !dialogs.replacesRow(group, model) {
			rows = append(rows, rowOf(group, model, labels[model]))
		}
	}
	var boxes []checkbox
	for _, capability := range policy.Capabilities {
		boxes = append(boxes, checkbox{
			choice{string(capability), capability.Label(), slices.Contains(group.Capabilities, capability)},
			capabilityHelp[capability],
		})
	}
	return matrixPage.Render(r.w, form.status, r.frame, group.Name, struct {
		groupForm
		Capabilities                           []checkbox
		Rows                                   []matrixRow
		Dialogs                                []checkbox
		MissingCapabilities, MissingLineModels []string
	}{form, boxes, rows, dialogs.boxes(group, labels), missingCapabilities(group), missingLineModels(group)})
}

func saveMatrix(r *request) error {
	err := r.editGroup(func(_ *settings.Config, group *policy.Group) error {
		dialogs := dialogsOf(*group)
		group.Capabilities = intersect(policy.Capabilities, r.values("capabilities"))
		for model, rule := range group.Models {
			ticked := r.values("allow." + model)
			rule.Allow = intersect(policy.Operations, ticked)
			if rule.Methods = namedMethods(rule); slices.Contains(ticked, policy.FormButtons) {
				rule.Methods = slices.Insert(rule.Methods, 0, policy.FormButtons)
			}
			group.Models[model] = rule
		}
		dialogs.allow(group, r.values("dialogs"))
		return nil
	})
	if err != nil {
		return r.matrixForm(err)
	}
	return r.redirect(groupPath("access", r.value("group")), "Access saved. It applies from the next request.")
}

// intersect lists those of the known words that were ticked.
func intersect[T ~string](known []T, ticked []string) []T {
	return slices.DeleteFunc(slices.Clone(known), func(word T) bool { return !slices.Contains(ticked, string(word)) })
}

func showAddModels(r *request) error { return r.addModelsForm(nil) }

func (r *request) addModelsForm(failure error) error {
	form, err := r.groupForm(failure)
	if err != nil {
		return err
	}
	models, err := r.odoo.Models(r.ctx())
	note, err := refusalAsNote(err)
	if err != nil {
		return err
	}
	query := r.value("q")
	models = slices.DeleteFunc(models, func(model odoosetup.Named) bool {
		_, added := form.Group.Models[model.Name]
		return added || !suggest.Matches(query, model.Name, model.Label)
	})
	return addModelsPage.Render(r.w, form.status, r.frame, "Add models", struct {
		groupForm
		Query  string
		Models picker
	}{form, query, picker{"models", note, choicesOf(models, r.picked("models"))}})
}

// addModels only adds, so it cannot undo anyone's change and needs no version.
func addModels(r *request) error {
	models := r.picked("models")
	if len(models) == 0 {
		return r.addModelsForm(fault.New(fault.Invalid, "admin.no_model_ticked"))
	}
	err := r.configure(func(config *settings.Config) error {
		group, err := findGroup(config, r.value("group"))
		if err != nil {
			return err
		}
		added := map[string]policy.Rule{}
		for _, model := range models {
			added[model] = policy.Rule{Allow: []policy.Operation{policy.Read}}
		}
		maps.Copy(added, group.Models)
		group.Models = added
		return nil
	})
	if err != nil {
		return r.addModelsForm(err)
	}
	return r.redirect(groupPath("access", r.value("group")),
		"Added %s, for reading only.", web.Count(len(models), "model"))
}
