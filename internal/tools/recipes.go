package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

const maxRecipes = 2

// recipe is a recipe of the catalog, written as the call that an app would make.
type recipe struct {
	Gives     string          `json:"gives"`
	Tool      string          `json:"tool"`
	Arguments recipeArguments `json:"arguments"`
}

type recipeArguments struct {
	Model      string         `json:"model"`
	Domain     jsontext.Value `json:"domain"`
	Fields     []string       `json:"fields,omitzero"`
	GroupBy    []string       `json:"groupby,omitzero"`
	Aggregates []string       `json:"aggregates,omitzero"`
	Order      string         `json:"order,omitzero"`
	Limit      int            `json:"limit,omitzero"`
	Count      bool           `json:"count,omitzero"`
}

func newRecipe(r catalog.Recipe) recipe {
	tool := "search_records"
	if r.Aggregates != nil {
		tool = "aggregate_records"
	}
	return recipe{Gives: r.Gives, Tool: tool, Arguments: recipeArguments{
		Model: r.Model, Domain: jsontext.Value(r.Domain), Fields: r.Fields, GroupBy: r.GroupBy,
		Aggregates: r.Aggregates, Order: r.Order, Limit: r.Limit, Count: r.Count,
	}}
}

// recipesFor picks the recipes for a question that this caller can follow in this Odoo.
func recipesFor(ctx context.Context, reader *records.Reader, question string) ([]recipe, error) {
	var picked []recipe
	for _, known := range catalog.Recipes() {
		answered := slices.ContainsFunc(picked, func(earlier recipe) bool { return earlier.Gives == known.Gives })
		if len(picked) == maxRecipes || answered || !holdsAny(question, known.Phrases) {
			continue
		}
		r := newRecipe(known)
		if err := r.check(ctx, reader); err == nil {
			picked = append(picked, r)
		} else if !fault.Is(err, fault.Invalid, fault.Denied, fault.NotFound, fault.OdooDenied) {
			return nil, err
		}
	}
	return picked, nil
}

// holdsAny reports whether a question has all the words of one of the phrases.
func holdsAny(question string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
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
