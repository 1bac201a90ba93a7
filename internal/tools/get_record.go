package tools

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/records"
)

type getRecordArguments struct {
	modelArgument
	RecordID int64    `arg:"record_id,required" aliases:"id"`
	Fields   []string `arg:"fields" aliases:"field_names" help:"Or __all__"`
	companyLangArguments
}

type recordResult struct {
	Record      object               `json:"record"`
	URL         string               `json:"url"`
	Attachments []records.Attachment `json:"attachments,omitempty"`
	Note        string               `json:"note,omitzero"`
}

var getRecord = define(Tool{
	Name: "get_record", Title: "Get a record", Portal: true,
	Description: "Read one record; without fields, also its lines and attachments.",
}, func(ctx context.Context, call *Call, args getRecordArguments) (*recordResult, error) {
	call.RecordIDs = []int64{args.RecordID}
	reader, model, err := call.readModel(ctx, args.modelArgument, args.companyLangArguments)
	if err != nil {
		return nil, err
	}
	result := &recordResult{URL: model.URL(args.RecordID)}
	var listing parallel.Group
	if len(args.Fields) == 0 || slices.Contains(args.Fields, "__all__") {
		listing.Go(func() (err error) {
			result.Attachments, err = model.Attachments(ctx, args.RecordID)
			return err
		})
	}
	page, err := model.Get(ctx, args.RecordID, args.Fields)
	unlisted := listing.Wait()
	if err != nil {
		return nil, err
	}
	notes := reader.Notes()
	if unlisted != nil {
		notes = append(notes, "Its attachments could not be listed.")
	}
	listed, err := exactjson.Encode(result.Attachments)
	if err != nil {
		return nil, err
	}
	// The list takes its room from the values, as a column's name does.
	notes, err = shorten(append(slices.Clip(page.Columns), string(listed)), page.Rows[0], notes)
	result.Note = noteOf(notes)
	for i, name := range page.Columns {
		result.Record = append(result.Record, member{name, page.Rows[0][i]})
	}
	return result, err
})
