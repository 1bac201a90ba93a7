package tools

import (
	"context"
	_ "embed" // for the recipes
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

const maxRecipes = 2

// recipe is the call that answers a common question, with the conditions that are easy to forget.
type recipe struct {
	// Phrases lead to it: all the words of one must be in the question.
	Phrases []string `json:"phrases,omitzero"`
	// Gives is the same for the recipes that stand in for one another in different versions of Odoo.
	Gives     string `json:"gives"`
	Tool      string `json:"tool"`
	Arguments struct {
		Model      string         `json:"model"`
		Domain     jsontext.Value `json:"domain"`
		Fields     []string       `json:"fields,omitzero"`
		GroupBy    []string       `json:"groupby,omitzero"`
		Aggregates []string       `json:"aggregates,omitzero"`
		Order      string         `json:"order,omitzero"`
		Limit      int            `json:"limit,omitzero"`
		Count      bool           `json:"count,omitzero"`
	} `json:"arguments"`
}

//go:embed recipes.json
var recipesJSON []byte

var recipes = sync.OnceValues(func() (all []recipe, err error) {
	err = json.Unmarshal(recipesJSON, &all, json.RejectUnknownMembers(true))
	return all, err
})

// recipesFor picks the recipes for a question that this caller can follow in this Odoo.
func recipesFor(ctx context.Context, reader *records.Reader, question string) ([]recipe, error) {
	all, err := recipes()
	if err != nil {
		return nil, err
	}
	var picked []recipe
	for _, r := range all {
		if len(picked) == maxRecipes || !r.answers(question) || slices.ContainsFunc(picked, func(earlier recipe) bool {
			return earlier.Gives == r.Gives
		}) {
			continue
		}
		if err := r.check(ctx, reader); err == nil {
			r.Phrases = nil
			picked = append(picked, r)
		} else if !fault.Is(err, fault.Invalid, fault.Denied, fault.NotFound, fault.OdooDenied) {
			return nil, err
		}
	}
	return picked, nil
}

func (r recipe) answers(question string) bool {
	return slices.ContainsFunc(r.Phrases, func(phrase string) bool {
		return relevance.Parse(phrase).Match(relevance.Part{Text: question, Weight: 1}).Complete()
	})
}

// check fails if the recipe uses a model, a field or a value that the reader cannot.
func (r recipe) check(ctx context.Context, reader *records.Reader) error {
	model, err := reader.Model(ctx, r.Arguments.Model)
	if err != nil {
		return err
	}
	filter, err := domain.Parse(string(r.Arguments.Domain))
	if err != nil {
		return err
	}
	if _, err := model.Select(ctx, records.Selection{Domain: filter}); err != nil {
		return err
	}
	var names []string
	for _, column := range slices.Concat(r.Arguments.Fields, r.Arguments.GroupBy, r.Arguments.Aggregates) {
		if name, _, _ := strings.Cut(column, ":"); name != "__count" {
			names = append(names, name)
		}
	}
	_, err = model.Describe(ctx, names)
	return err
}
