package tools

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

const methodTool = "call_model_method"

// actionTopic describes a business action that an example calls.
type actionTopic struct {
	Tool  string `json:"tool"`
	Model string `json:"model"`
	change.Offer
}

// actionLeads has each business action on each of its models, that which the question fits best first.
func (g guide) actionLeads() (leads []lead) {
	for _, action := range allowedActions(g.call.Grant) {
		slices.SortStableFunc(action.models, func(a, b string) int { return cmp.Compare(g.rank(a), g.rank(b)) })
		for _, model := range action.models {
			known := catalog.For(model).Action(action.Method)
			follow := func(ctx context.Context) (*example, error) { return g.actionExample(ctx, model, known) }
			leads = append(leads, lead{g.question.words.Cover(known.Phrases), action.Method, follow})
		}
	}
	return leads
}

func (g guide) rank(model string) int {
	if at := slices.IndexFunc(g.models, func(m *records.ModelMatch) bool { return m.Model == model }); at >= 0 {
		return at
	}
	return len(g.models)
}

func (g guide) actionExample(ctx context.Context, model string, action *catalog.BusinessAction) (*example, error) {
	offer, usable, err := changes.BusinessOffer(ctx, g.call.Caller, model, action)
	if !usable {
		return nil, err
	}
	arguments, values := methodArguments(model, action.Method, "<id>"), object{}
	for _, p := range action.Parameters {
		if p.Type == catalog.Date && p.Required && g.question.period != "" {
			values = append(values, member{p.Name, g.question.period})
		} else if p.Required {
			values = append(values, member{p.Name, "<" + p.Name + ">"})
		}
	}
	if len(values) > 0 {
		arguments = append(arguments, member{"keyword_arguments", values})
	}
	return &example{action.Label, methodTool, arguments, &actionTopic{methodTool, model, offer}}, nil
}

func methodArguments(model, method, record string) object {
	return object{{"model", model}, {"method", method}, {"record_ids", []string{record}}}
}

func (g guide) jobLeads() (leads []lead) {
	for _, job := range catalog.Jobs() {
		steps, cover := askedSteps(job, g.question.words)
		follow := func(ctx context.Context) (*example, error) { return g.jobExample(ctx, steps) }
		if steps != nil {
			leads = append(leads, lead{cover, steps[0].Model + steps[0].Gives, follow})
		}
	}
	return leads
}

// askedSteps picks the steps that a question asks for, and those that they need in between.
func askedSteps(job catalog.Job, words relevance.Sentence) (asked []catalog.Step, all relevance.Cover) {
	var implied []catalog.Step
	for _, step := range job {
		cover := words.Cover(step.Phrases)
		if asked != nil {
			cover = cover.With(words.Cover(step.Then))
		}
		// "Quote, invoice and send" sends the invoice. "Quote and send" makes none in order to send it.
		hasSubject := asked == nil || step.On == "" || step.On == asked[0].On ||
			slices.ContainsFunc(asked, func(earlier catalog.Step) bool { return earlier.ID == step.On })
		if cover.Score() > 0 && hasSubject {
			asked = slices.DeleteFunc(asked, func(earlier catalog.Step) bool { return earlier.Gives == step.Gives })
			asked, implied, all = append(append(asked, implied...), step), nil, all.With(cover)
		} else if step.Implied && asked != nil {
			implied = append(implied, step)
		}
	}
	return asked, all
}

// jobExample is one call for one step, and otherwise a plan. It is nil unless the caller could take every step.
func (g guide) jobExample(ctx context.Context, steps []catalog.Step) (*example, error) {
	var planned []object
	var gives []string
	var last example
	for i, step := range steps {
		var err error
		if step.Model, err = g.modelFor(ctx, step); step.Model == "" {
			return nil, err
		}
		if last = g.stepExample(step, steps[:i]); !g.call.offers(last.Tool) {
			return nil, nil
		}
		gives = append(gives, step.Gives)
		planned = append(planned, append(object{}.withText("id", step.ID), member{"tool", last.Tool},
			member{"arguments", last.Arguments}))
	}
	if len(steps) > 1 {
		last = example{Tool: changes.PlanTool, Arguments: object{{"title", "<the job>"}, {"steps", planned}}}
	}
	last.Gives = "One approval to " + strings.Join(gives, ", ")
	return &last, nil
}

func (g guide) stepExample(step catalog.Step, earlier []catalog.Step) example {
	arguments := object{{"model", step.Model}}
	if step.Domain != "" {
		arguments = append(arguments, member{"domain", jsontext.Value(step.Domain)})
	}
	if factor, ok := g.question.factor(); ok {
		step.Values = fillIn(step.Values, "$factor", factor)
	}
	if step.Values != "" {
		values := fillIn(step.Values, "$factor", "<such as 1.05>")
		arguments = append(arguments, member{"values", jsontext.Value(values)})
	}
	if step.Method == "" {
		tools := map[string]string{"create": "create_record", "write": "update_record", "import": "import_records"}
		return example{Tool: tools[step.Operation], Arguments: arguments}
	}
	record := "<id>"
	if slices.ContainsFunc(earlier, func(other catalog.Step) bool { return other.ID == step.On }) {
		record = "$" + step.On
	}
	return example{Tool: methodTool, Arguments: methodArguments(step.Model, step.Method, record)}
}

// modelFor returns the model on which the caller could take a step, or "".
func (g guide) modelFor(ctx context.Context, step catalog.Step) (string, error) {
	if step.Model == "" {
		at := slices.IndexFunc(g.models, (*records.ModelMatch).IsNamed)
		if at < 0 {
			return "<model>", nil
		}
		step.Model = g.models[at].Model
	}
	can, err := g.canTake(ctx, step)
	if !can || err != nil {
		if fault.IsRefusal(err) {
			err = nil
		}
		return "", err
	}
	return step.Model, nil
}

func (g guide) canTake(ctx context.Context, step catalog.Step) (bool, error) {
	if step.Method != "" {
		offers, err := changes.Offers(ctx, g.call.Caller, step.Model, 0, records.CompanyLang{})
		return slices.ContainsFunc(offers, func(offer change.Offer) bool { return offer.Method == step.Method }), err
	}
	if step.Values != "" {
		var values map[string]jsontext.Value
		model, err := g.reader.Model(ctx, step.Model)
		if err = cmp.Or(err, json.Unmarshal([]byte(step.Values), &values)); err == nil {
			_, err = model.Describe(ctx, slices.Collect(maps.Keys(values)))
		}
		if err != nil {
			return false, err
		}
	}
	operation := policy.Create
	if step.Operation == "write" {
		operation = policy.Write
	}
	return changes.May(ctx, g.call.Caller, step.Model, operation)
}
