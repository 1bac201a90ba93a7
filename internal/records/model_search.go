package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/policy"
)

const (
	// maxDescribedModels bounds the schemas that one search loads.
	maxDescribedModels = 80
	schemaLoaders      = 3
	// fieldShare is how much a match in a field counts for its model.
	fieldShare = 0.4
	// A word scores at least nameScore in a model's name, and labelScore in a field's label.
	nameScore, labelScore = 0.55, 0.165
	// maxSearchedOptions leaves out lists such as the time zones, in which nearly any word finds something.
	maxSearchedOptions = 60
)

// ModelMatch is a model that answers a question about the schema.
type ModelMatch struct {
	Model, Label string
	// Note is what administrators wrote about it.
	Note string
	// Fields are the visible ones that match, best first.
	Fields []*Field

	match relevance.Match
	named bool
}

// IsNamed reports whether the question has a name of the model's, or one of the catalog's words for its fields.
func (m *ModelMatch) IsNamed() bool { return m.named || slices.Max(m.match) >= nameScore }

// Share is the part of the question's words that match more than a help text.
func (m *ModelMatch) Share() float64 {
	matched, _ := partition(m.match, func(score float64) bool { return score >= labelScore })
	return float64(len(matched)) / float64(len(m.match))
}

// SearchModels searches the names, labels, help texts and selection values of the readable models, and the notes on
// them.
func (r *Reader) SearchModels(ctx context.Context, question string) ([]*ModelMatch, error) {
	query := relevance.Parse(question)
	if len(query) == 0 {
		return nil, fault.New(fault.Invalid, "records.empty_query")
	}
	results, err := r.candidateModels(ctx, query, modelNamesIn(question))
	if err != nil {
		return nil, err
	}
	err = parallel.Each(ctx, schemaLoaders, results, func(result *ModelMatch) error {
		return r.matchFields(ctx, result, query)
	})
	if err != nil {
		return nil, err
	}
	return bestMatches(results), nil
}

// bestMatches lists the models that were asked for by name, and then the others that match, best first.
func bestMatches(results []*ModelMatch) []*ModelMatch {
	named := slices.DeleteFunc(slices.Clone(results), func(t *ModelMatch) bool { return !t.named })
	others := slices.DeleteFunc(slices.Clone(results), func(t *ModelMatch) bool { return t.named })
	return append(named, relevance.Best(others, func(t *ModelMatch) relevance.Match { return t.match })...)
}

// candidateModels matches each readable model by what is known without its schema.
func (r *Reader) candidateModels(ctx context.Context, query relevance.Query, names []string) ([]*ModelMatch, error) {
	models, err := r.Models(ctx, "")
	if err != nil {
		return nil, err
	}
	var results []*ModelMatch
	for _, model := range models {
		if !slices.Contains(model.Operations, policy.Read) {
			continue
		}
		result := &ModelMatch{
			Model: model.Model, Label: model.Label, Note: r.caller.Config.ModelNotes[model.Model],
			named: slices.Contains(names, model.Model),
		}
		for _, other := range catalog.OtherNames(model.Model) {
			if slices.Contains(names, other) &&
				!slices.ContainsFunc(models, func(m Allowed) bool { return m.Model == other }) {
				result.named = true
				r.note("notes.model_renamed", other, model.Model)
			}
		}
		parts := []relevance.Part{
			{Text: model.Label, Weight: 1}, {Text: model.Model, Weight: 0.9}, {Text: result.Note, Weight: 1},
		}
		result.match = query.Match(append(parts, aliasParts(catalog.For(model.Model).Aliases)...)...)
		results = append(results, result)
	}
	if len(results) <= maxDescribedModels {
		return results, nil
	}
	r.note("notes.models_cut", maxDescribedModels)
	// The models that match go first, and then those that most businesses use.
	likely := bestMatches(results)
	for _, common := range []bool{true, false} {
		for _, result := range results {
			if catalog.For(result.Model).IsCommon() == common && !slices.Contains(likely, result) {
				likely = append(likely, result)
			}
		}
	}
	return likely[:maxDescribedModels], nil
}

// matchFields finds a model's matching fields, and adds a share of their scores to the model's own.
func (r *Reader) matchFields(ctx context.Context, result *ModelMatch, query relevance.Query) error {
	model, err := r.open(ctx, result.Model)
	if fault.Is(err, fault.NotFound, fault.OdooDenied) {
		return nil
	} else if err != nil {
		return err
	}
	matches := map[string]relevance.Match{}
	byAlias := func(field string) relevance.Match {
		return query.Match(aliasParts(catalog.For(result.Model).FieldAliases[field])...)
	}
	var names []string
	for _, name := range model.schema.Names {
		if matches[name] = query.Match(fieldParts(model.schema.Fields[name])...); matches[name].Found() ||
			byAlias(name).Found() {
			names = append(names, name)
		}
	}
	fields, err := model.visibleAmong(ctx, names, len(names))
	own := slices.Clone(result.match)
	for _, field := range fields {
		match := matches[field.Name]
		for word, known := range byAlias(field.Name) {
			result.match[word] = max(result.match[word], fieldShare*match[word], known)
			// In "unpaid invoices", the second word has matched the model, so the first should decide the field.
			if own[word] > 0 {
				match[word] /= 4
			}
			match[word] = max(match[word], known)
		}
	}
	result.Fields = relevance.Best(fields, func(field *Field) relevance.Match { return matches[field.Name] })
	return err
}

func fieldParts(field *Field) []relevance.Part {
	weight := 1.0
	if !field.Stored { // a question is usually on its way to a filter or a total
		weight = 0.6
	}
	if technicalField.MatchString(field.Name) {
		weight /= 2
	}
	parts := []relevance.Part{
		{Text: string(field.Label), Weight: weight},
		{Text: field.Name, Weight: 0.8 * weight},
		{Text: string(field.Help), Weight: 0.4 * weight},
	}
	if len(field.Options) > maxSearchedOptions {
		return parts
	}
	for _, option := range field.Options {
		parts = append(parts,
			relevance.Part{Text: string(option[1]), Weight: 0.9 * weight},
			relevance.Part{Text: string(option[0]), Weight: 0.7 * weight})
	}
	return parts
}

// aliasParts makes aliases searchable.
func aliasParts(aliases []string) (parts []relevance.Part) {
	for _, alias := range aliases {
		parts = append(parts, relevance.Part{Text: alias, Weight: 1})
	}
	return parts
}

// modelNamesIn picks the words of a question that could be technical names, written with dots or as tables are.
func modelNamesIn(question string) []string {
	var names []string
	for word := range strings.FieldsSeq(strings.ToLower(question)) {
		word = strings.Trim(word, "\"'`.,;:?!()[]")
		names = append(names, word, strings.ReplaceAll(word, "_", "."))
	}
	return names
}
