package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/records"
)

const (
	// maxTopics are shown without an example, and half as many with one.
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
	Examples []example     `json:"examples,omitempty"`
	Actions  []actionTopic `json:"actions,omitempty"`
	Models   []topic       `json:"models"`
	Note     string        `json:"note,omitzero"`
}

var searchDocs = define(Tool{
	Name: "search_docs", Title: "Find the way",
	Description: "Ask in English how to answer a question or do a job. Gives a ready call (fill in any <…>), or " +
		"the models and fields.",
	withheld: needsModels,
}, func(ctx context.Context, call *Call, args searchDocsArguments) (*searchDocsResult, error) {
	reader, err := call.reader(ctx, companyLangArguments{Lang: args.Lang})
	if err != nil {
		return nil, err
	}
	asked := parseQuestion(args.Query, time.Now().In(call.User.Zone))
	subject := cmp.Or(asked.topic.String(), asked.words.String())
	found, err := reader.SearchModels(ctx, subject)
	if err != nil {
		return nil, err
	}
	result := &searchDocsResult{Note: noteOf(reader.Notes())}
	if result.Examples, err = (guide{call, reader, asked, found}).examples(ctx); err != nil {
		return nil, err
	}
	for _, ready := range result.Examples {
		if ready.action != nil {
			result.Actions = append(result.Actions, *ready.action)
		}
	}
	if result.Models = topicsOf(found, subject, result.Examples != nil); len(result.Models)+len(result.Examples) == 0 {
		result.Note = locale.New("search.no_way").String()
	}
	return result, nil
})

// topicsOf leaves out the models that match by chance. Beside an example, only a sure match is worth its room.
func topicsOf(found []*records.ModelMatch, subject string, besideExample bool) (topics []topic) {
	limit, minShare := maxTopics, 0.5
	if besideExample {
		limit, minShare = maxTopics/2, 1
	}
	query, room := relevance.Parse(subject), maxFirstFields
	for _, t := range found {
		if len(topics) == limit || !t.IsNamed() && t.Share() < minShare {
			continue
		}
		shown := topic{Model: t.Model, Name: t.Label, Note: t.Note}
		for _, field := range t.Fields[:min(room, len(t.Fields))] {
			shown.Fields = append(shown.Fields, topicFieldOf(field, query))
		}
		topics, room = append(topics, shown), maxLaterFields
	}
	return topics
}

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
