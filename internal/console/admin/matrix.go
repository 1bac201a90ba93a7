package admin

import (
	"cmp"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var (
	matrixPage    = page("matrix")
	addModelsPage = page("addmodels")
)

var capabilityTexts = map[policy.Capability][2]string{
	policy.CanWrite:  {"Write", "Create and change records."},
	policy.CanDelete: {"Delete", "Delete records."},
	policy.CanAct:    {"Actions", "Press buttons, such as Confirm."},
	policy.CanBrowse: {"Web", "Search and read the web."},
}

type explainedBox struct {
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
	for _, extra := range []struct {
		names []string
		noun  string
	}{{rule.Hide, "hidden field"}, {namedMethods(rule), "button"}, {rule.Reports, "report"}} {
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

// lacking lists the capabilities that the group's ticks need and that it does not have.
func lacking(group policy.Group) []string {
	var names []string
	need := func(capability policy.Capability) {
		if capability != "" && !slices.Contains(group.Capabilities, capability) {
			names = append(names, capabilityTexts[capability][0])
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

// lineless lists the models of lines that the group's documents need, to be created or changed with their lines.
func lineless(group policy.Group) (models []string) {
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

func showMatrix(v *visit) error { return v.matrixForm(nil) }

func (v *visit) matrixForm(failure error) error {
	form, err := v.groupForm(failure)
	if err != nil {
		return err
	}
	group := form.Group
	models := slices.Sorted(maps.Keys(group.Models))
	labels, err := v.odoo.Labels(v.ctx(), models)
	if err != nil {
		return err
	}
	dialogs := dialogsOf(group)
	var rows []matrixRow
	for _, model := range models {
		if !dialogs.standFor(group, model) {
			rows = append(rows, rowOf(group, model, labels[model]))
		}
	}
	var boxes []explainedBox
	for _, capability := range policy.Capabilities {
		text := capabilityTexts[capability]
		boxes = append(boxes, explainedBox{
			choice{string(capability), text[0], slices.Contains(group.Capabilities, capability)}, text[1],
		})
	}
	return matrixPage.Render(v.w, form.status, v.frame, group.Name, struct {
		groupForm
		Capabilities      []explainedBox
		Rows              []matrixRow
		Dialogs           []explainedBox
		Lacking, Lineless []string
	}{form, boxes, rows, dialogs.boxes(group, labels), lacking(group), lineless(group)})
}

func saveMatrix(v *visit) error {
	err := v.editGroup(func(_ *settings.Config, group *policy.Group) error {
		dialogs := dialogsOf(*group)
		group.Capabilities = among(policy.Capabilities, v.ticked("capabilities"))
		for model, rule := range group.Models {
			ticked := v.ticked("allow." + model)
			rule.Allow = among(policy.Operations, ticked)
			if rule.Methods = namedMethods(rule); slices.Contains(ticked, policy.FormButtons) {
				rule.Methods = slices.Insert(rule.Methods, 0, policy.FormButtons)
			}
			group.Models[model] = rule
		}
		dialogs.allow(group, v.ticked("dialogs"))
		return nil
	})
	if err != nil {
		return v.matrixForm(err)
	}
	return v.done(groupPath("access", v.text("group")), "Access saved. It applies from the next request.")
}

// among lists those of the known words that were ticked.
func among[T ~string](known []T, ticked []string) []T {
	return slices.DeleteFunc(slices.Clone(known), func(word T) bool { return !slices.Contains(ticked, string(word)) })
}

func showAddModels(v *visit) error { return v.addModelsForm(nil) }

func (v *visit) addModelsForm(failure error) error {
	form, err := v.groupForm(failure)
	if err != nil {
		return err
	}
	models, err := v.odoo.Models(v.ctx())
	note, err := optional(err)
	if err != nil {
		return err
	}
	query := v.text("q")
	models = slices.DeleteFunc(models, func(model odoosetup.Named) bool {
		_, added := form.Group.Models[model.Name]
		return added || !mentions(query, model.Name, model.Label)
	})
	return addModelsPage.Render(v.w, form.status, v.frame, "Add models", struct {
		groupForm
		Query  string
		Models picker
	}{form, query, picker{"models", note, choicesOf(models, v.picked("models"))}})
}

// addModels only adds, so it cannot undo anyone's change and needs no version.
func addModels(v *visit) error {
	models := v.picked("models")
	if len(models) == 0 {
		return v.addModelsForm(fault.New(fault.Invalid, "admin.no_model_ticked"))
	}
	err := v.configure(func(config *settings.Config) error {
		group, err := findGroup(config, v.text("group"))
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
		return v.addModelsForm(err)
	}
	return v.done(groupPath("access", v.text("group")), "Added %s, for reading only.", web.Count(len(models), "model"))
}
