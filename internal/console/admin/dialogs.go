package admin

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/policy"
)

// dialogList is the dialogs that the matrix offers as one tick each, since nobody knows them by their models.
type dialogList []catalog.Dialog

// dialogsOf lists the dialogs of a group's models, but for those whose own row already allows all buttons.
func dialogsOf(group policy.Group) dialogList {
	return slices.DeleteFunc(catalog.Dialogs(), func(d catalog.Dialog) bool {
		_, listed := group.Models[d.Source]
		return group.Portal || !listed || slices.Contains(group.Models[d.Model].Methods, policy.FormButtons)
	})
}

func (l dialogList) boxes(group policy.Group, labels map[string]string) (boxes []checkbox) {
	for _, d := range l {
		on := slices.Contains(group.Models[d.Model].Methods, d.Method)
		boxes = append(boxes, checkbox{choice{d.Model, d.Label, on}, "On " + cmp.Or(labels[d.Source], d.Source)})
	}
	return boxes
}

// replacesRow reports whether a tick says all that the rule on a model does, so that the model needs no row.
func (l dialogList) replacesRow(group policy.Group, model string) bool {
	rule := group.Models[model]
	return len(rule.Allow)+len(rule.Hide)+len(rule.Reports) == 0 &&
		slices.ContainsFunc(l, func(d catalog.Dialog) bool {
			return d.Model == model && slices.Equal(rule.Methods, []string{d.Method})
		})
}

// allow allows the ticked dialogs, and no others of the list.
func (l dialogList) allow(group *policy.Group, ticked []string) {
	for _, d := range l {
		rule := group.Models[d.Model]
		switch at, wanted := slices.Index(rule.Methods, d.Method), slices.Contains(ticked, d.Model); {
		case wanted == (at >= 0):
		case wanted:
			rule.Methods = append(rule.Methods, d.Method)
			group.Models[d.Model] = rule
		case l.replacesRow(*group, d.Model):
			delete(group.Models, d.Model)
		default:
			rule.Methods = slices.Delete(rule.Methods, at, at+1)
			group.Models[d.Model] = rule
		}
	}
}
