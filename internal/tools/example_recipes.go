package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

func (g guide) recipeLeads() (leads []lead) {
	for _, recipe := range catalog.Recipes() {
		follow := func(ctx context.Context) (*example, error) {
			found, err := g.recipeExample(ctx, recipe)
			if fault.Is(err, fault.Invalid, fault.Denied, fault.NotFound, fault.OdooDenied) {
				return nil, nil
			}
			return found, err
		}
		leads = append(leads, lead{g.question.words.Cover(recipe.Phrases), cmp.Or(recipe.Report, recipe.Gives), follow})
	}
	return leads
}

// recipeExample fails if the recipe uses a model, a field or a value that the caller cannot.
func (g guide) recipeExample(ctx context.Context, r catalog.Recipe) (*example, error) {
	if r.Period != "" {
		period, err := g.reader.PlainPeriod(ctx, cmp.Or(g.question.period, r.Period))
		if err != nil {
			return nil, err
		}
		r.Domain = fillIn(r.Domain, "$period", period)
	}
	if err := checkRecipe(ctx, g.reader, r); err != nil {
		return nil, err
	}
	found := &example{Gives: r.Gives, Tool: searchRecords.Name}
	arguments := object{{"model", r.Model}, {"domain", jsontext.Value(r.Domain)}}
	if r.Aggregates != nil {
		found.Tool = aggregateRecords.Name
		arguments = append(arguments, member{"groupby", r.GroupBy}, member{"aggregates", r.Aggregates})
	} else {
		arguments = append(arguments, member{"fields", r.Fields}, member{"count", r.Count})
	}
	if found.Arguments = arguments.withText("order", r.Order); r.Limit > 0 {
		found.Arguments = append(found.Arguments, member{"limit", r.Limit})
	}
	return found, nil
}

// fillIn puts a value in the place of a text in JSON.
func fillIn[T string | float64](json, place string, value T) string {
	encoded, _ := exactjson.Encode(value) // a text and a finite number always encode
	return strings.ReplaceAll(json, `"`+place+`"`, string(encoded))
}

func checkRecipe(ctx context.Context, reader *records.Reader, r catalog.Recipe) error {
	model, err := reader.Model(ctx, r.Model)
	if err != nil {
		return err
	}
	filter, err := domain.Parse(r.Domain)
	if err != nil {
		return err
	}
	if _, err := model.Select(ctx, records.Selection{Domain: filter}); err != nil {
		return err
	}
	var names []string
	for _, column := range slices.Concat(r.Fields, r.GroupBy, r.Aggregates) {
		if name, _, _ := strings.Cut(column, ":"); name != "__count" {
			names = append(names, name)
		}
	}
	_, err = model.Describe(ctx, names)
	return err
}
