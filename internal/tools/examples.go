package tools

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

// This file chooses the ready calls of search_docs. Each kind of call has a file example_*.go.

const maxExamples = 2

// example is a call that answers a question.
type example struct {
	Gives     string `json:"gives"`
	Tool      string `json:"tool"`
	Arguments object `json:"arguments"`

	// action is set if it calls a business action.
	action *actionTopic
}

// lead is a way to an example that a question's words point to.
type lead struct {
	cover relevance.Cover
	// answers is the same for leads of which one is enough, such as a report and the recipe that stands in for it.
	answers string
	// follow gives the example, or nil if the caller could not make the call.
	follow func(context.Context) (*example, error)
}

// guide finds the examples for one question of one caller.
type guide struct {
	call     *Call
	reader   *records.Reader
	question question
	// models are those that the question's words match, best first.
	models []*records.ModelMatch
}

// leads lists those that the question points to, the best first.
func (g guide) leads() []lead {
	var leads []lead
	if !g.question.isLookup() && !g.call.Connection.ReadOnly {
		leads = slices.Concat(g.actionLeads(), g.jobLeads())
	}
	leads = slices.Concat(leads, g.reportLeads(), g.recipeLeads(), g.overviewLeads())
	leads = slices.DeleteFunc(leads, func(l lead) bool { return l.cover.Score() == 0 })
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.cover.Score(), a.cover.Score()) })
	return leads
}

func (g guide) examples(ctx context.Context) (picked []example, _ error) {
	leads, answered := g.leads(), map[string]bool{}
	for i, l := range leads {
		// "What do we owe" must not lead to what others owe, also for someone who cannot have the right answer.
		overruled := slices.ContainsFunc(leads[:i], func(better lead) bool {
			return l.cover.Within(better.cover) && better.answers != l.answers
		})
		if overruled || answered[l.answers] || len(picked) == maxExamples {
			continue
		}
		found, err := l.follow(ctx)
		if err != nil {
			return nil, err
		}
		if found != nil && g.call.offers(found.Tool) {
			picked, answered[l.answers] = append(picked, *found), true
		}
	}
	return picked, nil
}

// offers reports whether the caller has a built-in tool. An administrator's own may have taken its name.
func (c *Call) offers(name string) bool {
	tool := c.box.Find(c.Config, name)
	return tool != nil && tool.whyWithheld(c.Caller) == nil &&
		!slices.ContainsFunc(c.Config.CustomTools, func(custom settings.CustomTool) bool { return custom.Name == name })
}

// withText adds a member, unless its text is empty.
func (o object) withText(name, text string) object {
	if text == "" {
		return o
	}
	return append(o, member{name, text})
}
