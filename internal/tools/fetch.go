package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/records"
)

const attachmentModel = "ir.attachment"

type fetchArguments struct {
	ID string `arg:"id,required"`
}

type document struct {
	ID       string            `json:"id"`
	Title    string            `json:"title"`
	Text     string            `json:"text"`
	URL      string            `json:"url"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

var fetch = define(Tool{
	Name: "fetch", Title: "Read a search result", withheld: needsModels,
	Description: "Read a result of search in full.",
	OutputSchema: jsontext.Value(`{"type":"object","properties":{"id":{"type":"string"},"title":{"type":"string"},` +
		`"text":{"type":"string"},"url":{"type":"string"},"metadata":{"type":"object"}},` +
		`"required":["id","title","text","url"]}`),
}, func(ctx context.Context, call *Call, args fetchArguments) (*document, error) {
	id, err := parseDocumentID(args.ID)
	if err != nil {
		return nil, err
	}
	read := fetchRecord
	switch {
	case id.model == modelsID:
		read = fetchModels
	case id.query != "":
		read = fetchList
	case id.model == attachmentModel:
		read = fetchAttachment
	}
	reader, err := call.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	whole, err := read(ctx, call, reader, id)
	if err != nil {
		return nil, err
	}
	return whole.partAt(id)
})

// partAt keeps as much of the text as fits in a result, and says how to get the rest.
func (d document) partAt(id documentID) (*document, error) {
	var part excerpt
	if err := part.cut(d.Text, id.offset); err != nil {
		return nil, err
	}
	if d.ID, d.Text = id.String(), part.Text; part.HasMore {
		id.offset = part.NextOffset
		d.Metadata = map[string]string{"next_id": id.String()}
		d.Text += "\n" + locale.New("search.continued", id.String()).String()
	}
	return &d, nil
}

func fetchAttachment(ctx context.Context, call *Call, reader *records.Reader, id documentID) (document, error) {
	release, err := openFiles.Acquire(ctx, call.User.ID)
	if err != nil {
		return document{}, err
	}
	defer release()
	file, err := call.attachment(ctx, id.record)
	if err != nil {
		return document{}, err
	}
	read := document{Title: oneLine(file.Name), URL: reader.URL(records.Ref{Model: file.Model, ID: file.RecordID})}
	switch {
	case file.Link != "":
		read.Text = locale.New("search.only_link", file.Link).String()
	case strings.HasPrefix(file.MediaType, "image/"):
		read.Text = locale.New("search.no_text").String()
	default:
		text, err := extract.Read(ctx, extract.File{Name: file.Name, MediaType: file.MediaType, Content: file.Content})
		if err != nil {
			return document{}, err
		}
		read.Text = linktoken.Redact(text.Body)
		if note := extractionNote(text); note != "" {
			read.Text = "[read_attachment: " + note + "]\n" + read.Text
		}
	}
	return read, nil
}

func fetchList(ctx context.Context, call *Call, reader *records.Reader, id documentID) (document, error) {
	call.Model = id.model
	hits, err := reader.SearchOne(ctx, id.model, id.query)
	if err != nil {
		return document{}, err
	}
	call.logHits(hits.Best)
	var text strings.Builder
	for _, hit := range hits.Best {
		result := resultFor(hit)
		fmt.Fprintf(&text, "- %s (%s)\n", literal(result.Title), result.ID)
	}
	switch {
	case hits.Unsearched != nil:
		text.WriteString(unsearchedTitle(hits.Unsearched))
	case hits.More != nil:
		text.WriteString(locale.New("search.list_cut").String())
	case len(hits.Best) == 0:
		text.WriteString(locale.New("search.nothing").String())
	}
	return document{Title: listTitle(id.model, id.query), Text: text.String(), URL: reader.HomeURL()}, nil
}

func fetchModels(ctx context.Context, _ *Call, reader *records.Reader, _ documentID) (document, error) {
	models, err := reader.ReadableModels(ctx)
	var text strings.Builder
	for _, model := range models {
		fmt.Fprintf(&text, "- %s (%s)\n", literal(oneLine(model.Label)), model.Model)
	}
	return document{Title: locale.New("search.models").String(), Text: text.String(), URL: reader.HomeURL()}, err
}
