package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// This file tells an app of the business actions that its person's rules name.

const (
	// maxActionModels bounds the models that are named for an action which works on many.
	maxActionModels = 3
	maxActionTopics = 2
)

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
	var calls []string
	for _, action := range allowedActions(caller.Grant) {
		models := strings.Join(action.models, ", ")
		if len(action.models) > maxActionModels {
			models = "most models"
		}
		calls = append(calls, action.Method+"("+signature(action.Parameters)+") on "+models)
	}
	if calls == nil {
		return ""
	}
	return " These do a whole job, with their values in keyword_arguments: " + strings.Join(calls, "; ") + "."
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

// actionTopic is a business action among the results of search_docs.
type actionTopic struct {
	Tool  string `json:"tool"`
	Model string `json:"model"`
	change.Offer
}

// actionsFor picks the business actions that a question asks for, each on the model that the question fits best.
func actionsFor(
	ctx context.Context, caller *identity.Caller, question string, topics []*records.ModelMatch,
) (picked []actionTopic, _ error) {
	rank := func(model string) int {
		if at := slices.IndexFunc(topics, func(t *records.ModelMatch) bool { return t.Model == model }); at >= 0 {
			return at
		}
		return len(topics)
	}
	for _, action := range allowedActions(caller.Grant) {
		model := slices.MinFunc(action.models, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
		known := catalog.For(model).Action(action.Method)
		if caller.Connection.ReadOnly || len(picked) == maxActionTopics || !holdsAny(question, known.Phrases) {
			continue
		}
		if offer, usable, err := changes.BusinessOffer(ctx, caller, model, known); err != nil {
			return nil, err
		} else if usable {
			picked = append(picked, actionTopic{"call_model_method", model, offer})
		}
	}
	return picked, nil
}
