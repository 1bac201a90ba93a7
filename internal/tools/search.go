package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/records"
)

// search and fetch have the names and the shapes that ChatGPT's company knowledge and deep research require. A result
// has no room for a note, so what was left out is told by further results, which can be fetched too.

// maxNamedModels are named in the title of the result that stands for those not searched.
const maxNamedModels = 8

type queryArgument struct {
	Query string `arg:"query,required"`
}

type searchResult struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

var search = define(Tool{
	Name: "search", Title: "Search Odoo", withheld: needsModels,
	Description: "Find records and files of any kind by a few words: S00026, an email, Acme unpaid invoices.",
	OutputSchema: jsontext.Value(`{"type":"object","properties":{"results":{"type":"array","items":{"type":"object",` +
		`"properties":{"id":{"type":"string"},"title":{"type":"string"},"url":{"type":"string"}},` +
		`"required":["id","title","url"]}}},"required":["results"]}`),
}, func(ctx context.Context, call *Call, args queryArgument) (object, error) {
	reader, err := call.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	hits, err := reader.SearchAll(ctx, args.Query)
	if err != nil {
		return nil, err
	}
	call.logHits(hits.Best)
	results := []searchResult{}
	for _, hit := range hits.Best {
		results = append(results, resultFor(hit))
	}
	for _, model := range hits.More {
		list := documentID{model: model.Model, query: args.Query}
		results = append(results, searchResult{list.String(), listTitle(model.Label, args.Query), reader.HomeURL()})
	}
	if hits.Unsearched != nil {
		results = append(results, searchResult{modelsID, unsearchedTitle(hits.Unsearched), reader.HomeURL()})
	}
	return object{{"results", results}}, nil
})

func resultFor(hit records.Hit) searchResult {
	title := joinFacts(append([]string{hit.Kind + ": " + hit.Name}, hit.Facts...)...)
	if title = fmt.Sprintf("%.300s", title); hit.Partial {
		title = locale.New("search.partial", title).String()
	}
	return searchResult{documentID{model: hit.Model, record: hit.ID}.String(), title, hit.URL}
}

func listTitle(label, query string) string {
	return locale.New("search.more", oneLine(label), fmt.Sprintf("%.80s", oneLine(query))).String()
}

func unsearchedTitle(models []records.Allowed) string {
	var labels []string
	for _, model := range models[:min(maxNamedModels, len(models))] {
		labels = append(labels, oneLine(model.Label))
	}
	return locale.New("search.unsearched", len(models), strings.Join(labels, ", ")).String()
}

// logHits tells the log which records were returned. An entry has one model, so those of several go into its detail.
func (c *Call) logHits(hits []records.Hit) {
	var models, details []string
	ids := map[string][]int64{}
	for _, hit := range hits {
		if ids[hit.Model] = append(ids[hit.Model], hit.ID); !slices.Contains(models, hit.Model) {
			models = append(models, hit.Model)
		}
	}
	if len(models) == 1 {
		c.Model, c.RecordIDs = models[0], ids[models[0]]
		return
	}
	for _, model := range models {
		details = append(details, fmt.Sprint(model, " ", ids[model]))
	}
	c.Detail = strings.Join(details, ", ")
}
