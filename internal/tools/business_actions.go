package tools

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
)

// This file tells an app of the business actions that its person's rules name.

// maxActionModels bounds the models that are named for an action which works on many.
const maxActionModels = 3

// allowedAction is a business action with the models on which a rule names it.
type allowedAction struct {
	*catalog.BusinessAction
	models []string
}

func allowedActions(grant *policy.Grant) (all []allowedAction) {
	for _, model := range grant.Models() {
		for _, action := range catalog.For(model).Actions {
			if !slices.Contains(grant.Methods(model), action.Method) {
				continue
			}
			at := slices.IndexFunc(all, func(other allowedAction) bool { return other.Method == action.Method })
			if at < 0 {
				at, all = len(all), append(all, allowedAction{BusinessAction: action})
			}
			all[at].models = append(all[at].models, model)
		}
	}
	return all
}

// describeBusinessActions is the end of the description of call_model_method.
func describeBusinessActions(caller *identity.Caller) string {
	calls := map[string][]string{}
	for _, action := range allowedActions(caller.Grant) {
		models := strings.Join(action.models, ", ")
		if len(action.models) > maxActionModels {
			models = "most models"
		}
		calls[models] = append(calls[models], action.Method+"("+signature(action.Parameters)+")")
	}
	var groups []string
	for _, models := range slices.Sorted(maps.Keys(calls)) {
		groups = append(groups, strings.Join(calls[models], ", ")+" on "+models)
	}
	if groups == nil {
		return ""
	}
	return " Whole jobs, with keyword_arguments: " + strings.Join(groups, "; ") + "."
}

func signature(parameters []catalog.Parameter) string {
	names := make([]string, len(parameters))
	for i, p := range parameters {
		if names[i] = p.Name; !p.Required {
			names[i] += "?"
		}
		if p.Members != nil {
			names[i] += ":[{" + signature(p.Members) + "}]"
		}
	}
	return strings.Join(names, ",")
}
