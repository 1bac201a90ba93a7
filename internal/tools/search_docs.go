package tools

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/records"
)

const (
	// maxTopics counts the examples too.
	maxTopics = 4
	// The best topic shows more fields than those that follow it.
	maxFirstFields  = 6
	maxLaterFields  = 3
	maxHelpRunes    = 120
	maxTopicOptions = 12
)

type searchDocsArguments struct {
	Query string `arg:"query,required"`
	Lang  string `arg:"lang" aliases:"language"`
}

type topic struct {
	Model  string       `json:"model"`
	Name   string       `json:"name"`
	Note   string       `json:"administrator_note,omitzero"`
	Fields []topicField `json:"fields,omitempty"`
}

type topicField struct {
	Name     string      `json:"name"`
	Label    string      `json:"label"`
	Type     string      `json:"type"`
	Relation string      `json:"relation,omitzero"`
	Help     string      `json:"help,omitzero"`
	Values   [][2]string `json:"values,omitempty"`
	// MoreValues counts those that only get_fields shows.
	MoreValues int `json:"more_values,omitzero"`
}

type searchDocsResult struct {
	Examples []recipe      `json:"examples,omitempty"`
	Actions  []actionTopic `json:"actions,omitempty"`
	Models   []topic       `json:"models"`
	Note     string        `json:"note,omitzero"`
}

var searchDocs = define(Tool{
	Name: "search_docs", Title: "Search models and fields",
	Description: "Find the model and fields for a question, such as who owes us money, with the administrators' " +
		"notes and often a ready call.",
	withheld: needsModels,
}, func(ctx context.Context, call *Call, args searchDocsArguments) (*searchDocsResult, error) {
	reader, err := call.reader(ctx, companyLangArguments{Lang: args.Lang})
	if err != nil {
		return nil, err
	}
	found, err := reader.SearchModels(ctx, args.Query)
	if err != nil {
		return nil, err
	}
	result := &searchDocsResult{Note: noteOf(reader.Notes())}
	if result.Examples, err = recipesFor(ctx, reader, args.Query); err != nil {
		return nil, err
	}
	if result.Actions, err = actionsFor(ctx, call.Caller, args.Query, found); err != nil {
		return nil, err
	}
	query, room := relevance.Parse(args.Query), maxFirstFields
	for _, t := range found[:min(maxTopics-len(result.Examples), len(found))] {
		shown := topic{Model: t.Model, Name: t.Label, Note: t.Note}
		for _, field := range t.Fields[:min(room, len(t.Fields))] {
			shown.Fields = append(shown.Fields, topicFieldOf(field, query))
		}
		result.Models, room = append(result.Models, shown), maxLaterFields
	}
	if len(found)+len(result.Examples)+len(result.Actions) == 0 {
		result.Note = "Nothing matches. Labels are in the person's language, and technical names in English; " +
			"list_models shows what is open to you."
	}
	return result, nil
})

func topicFieldOf(field *records.Field, query relevance.Query) topicField {
	shown := topicField{
		Name: field.Name, Label: string(field.Label), Type: string(field.Type), Relation: string(field.Relation),
		Help: fmt.Sprintf("%.*s", maxHelpRunes, oneLine(string(field.Help))),
	}
	for _, option := range field.Options {
		shown.Values = append(shown.Values, [2]string{string(option[0]), string(option[1])})
	}
	if len(shown.Values) > maxTopicOptions {
		matching := relevance.Best(shown.Values, func(value [2]string) relevance.Match {
			return query.Match(relevance.Part{Text: value[1], Weight: 1})
		})
		shown.Values = slices.Clip(matching[:min(maxTopicOptions, len(matching))])
		shown.MoreValues = len(field.Options) - len(shown.Values)
	}
	return shown
}
