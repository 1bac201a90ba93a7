package odoo

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// SourceLang is the language that Odoo's translations start from, and fall back on.
const SourceLang = "en_US"

// Terms are new paragraphs for a translated HTML field. Odoo gives all languages one structure, and so
// a write in one language replaces the others. Terms change only the languages that they name.
type Terms struct {
	Field string
	// ByLang maps, for each language, a paragraph in the source language to its new text.
	ByLang map[string]map[string]string
}

// SetsTerms reports whether this Odoo takes Terms.
func (c *Conn) SetsTerms() bool { return c.server.Version.translatesBySource() }

// SourceTerms maps each paragraph of a record's field, in the context's language,
// to those that it is the translation of.
func (c *Conn) SourceTerms(
	ctx context.Context, model string, id int64, field string, in Context,
) (map[string][]string, error) {
	var result [2]jsontext.Value // the terms, and how to show them
	err := c.Call(ctx, Call{
		Model: model, Method: "get_field_translations", IDs: []int64{id}, Context: in,
		Args: []Arg{{"field_name", field}, {"langs", []string{in.Lang}}},
	}, &result)
	if err != nil {
		return nil, err
	}
	var terms []Record
	var shown Record
	if err := cmp.Or(json.Unmarshal(result[0], &terms, lenient), json.Unmarshal(result[1], &shown)); err != nil {
		return nil, err
	}
	if shown["translation_show_source"] != true { // the field is translated as a whole
		return nil, nil
	}
	sources := map[string][]string{}
	for _, term := range terms {
		text := cmp.Or(term.Text("value"), term.Text("source"))
		sources[text] = append(sources[text], term.Text("source"))
	}
	return sources, nil
}

func (c *Conn) setTerms(ctx context.Context, model string, id int64, terms *Terms, in Context) error {
	return c.Call(ctx, Call{
		Model: model, Method: "update_field_translations", IDs: []int64{id}, Context: in,
		Args: []Arg{{"field_name", terms.Field}, {"translations", terms.ByLang}},
	}, nil)
}
