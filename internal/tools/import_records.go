package tools

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

type importRecordsArguments struct {
	modelArgument
	AttachmentID int64        `arg:"attachment_id"`
	Records      recordValues `arg:"records" aliases:"rows values data"`
	Mapping      namedValues  `arg:"mapping" help:"Field by header"`
	MatchOn      []string     `arg:"match_on" aliases:"key keys" help:"Key fields; id is the external id"`
	OnMatch      string       `arg:"on_match" help:"update (default) or skip"`
	changeArguments
}

func importRecords(service *changes.Service) *Tool {
	return define(Tool{
		Name: "import_records", Title: "Import records", Changes: true, Destructive: true, withheld: needsToImport,
		Description: "Propose importing a CSV or xlsx attachment, or records, without duplicates. " +
			"With neither, the person uploads a file.",
	}, func(ctx context.Context, call *Call, args importRecordsArguments) (Result, error) {
		options, err := args.options()
		if err != nil {
			return Result{}, err
		}
		request := change.Request{Kind: change.Import, Model: args.Model, Import: options}
		if options.Source, request.File, err = args.source(ctx, call.Caller); err != nil {
			return Result{}, err
		}
		return call.propose(ctx, service, request, args.changeArguments)
	})
}

func needsToImport(caller *identity.Caller) error {
	if needsRule(policy.CanWrite, policy.Write)(caller) == nil {
		return nil
	}
	return needsRule(policy.CanWrite, policy.Create)(caller)
}

func (a importRecordsArguments) options() (*change.ImportOptions, error) {
	onMatch := strings.ToLower(strings.TrimSpace(a.OnMatch))
	if onMatch != "" && onMatch != "update" && onMatch != "skip" {
		return nil, fault.New(fault.Invalid, "import.bad_on_match")
	}
	options := &change.ImportOptions{MatchOn: a.MatchOn, Skip: onMatch == "skip", Mapping: map[string]string{}}
	for header, value := range a.Mapping {
		field, isText := value.(string)
		if !isText && value != nil && value != false {
			return nil, fault.New(fault.Invalid, "import.bad_mapping")
		}
		options.Mapping[header] = strings.TrimSpace(field)
	}
	return options, nil
}

// source returns the rows as a file, which is nil if the person is to upload it.
func (a importRecordsArguments) source(
	ctx context.Context, caller *identity.Caller,
) (change.ImportSource, *change.File, error) {
	switch {
	case a.AttachmentID != 0 && len(a.Records) > 0:
		return "", nil, fault.New(fault.Invalid, "import.two_sources")
	case len(a.Records) > 0:
		data, err := exactjson.Encode(a.Records)
		return change.FromCall, &change.File{Name: "records.json", Data: data}, err
	case a.AttachmentID == 0:
		return change.FromUpload, nil, nil
	}
	reader, err := records.Open(ctx, caller, records.CompanyLang{})
	if err != nil {
		return "", nil, err
	}
	file, err := reader.Attachment(ctx, a.AttachmentID)
	if err != nil {
		return "", nil, err
	} else if file.Link != "" {
		return "", nil, fault.New(fault.Invalid, "import.link_attachment")
	}
	// Data is never nil, since that would stand for a file that the person is asked for.
	data := append([]byte{}, file.Content...)
	return change.FromAttachment, &change.File{Name: plainFileName(file.Name), Data: data}, nil
}

// importResult is what an import found in its rows, as far as an app may know.
type importResult struct {
	*change.ImportCounts `json:",embed"`
	// Mapping has the field of each column, by its header. The headers of an upload are the person's, so there it
	// is by the column's letter.
	Mapping object   `json:"mapping,omitempty"`
	MatchOn []string `json:"match_on,omitempty"`
	Reasons []string `json:"first_invalid,omitempty"`
}

// importResultOf returns nil for a step that is no import, or has no file yet.
func importResultOf(step *changes.Step) *importResult {
	if step.Summary.Bulk == nil || step.Summary.Bulk.Import == nil || step.Summary.Bulk.Import.Columns == nil {
		return nil
	}
	found, options := step.Summary.Bulk.Import, step.Request.Import
	result := &importResult{ImportCounts: found.Counts, MatchOn: options.MatchOn, Reasons: inWords(found.AppReasons)}
	named := map[string]bool{"": true}
	for _, column := range found.Columns {
		name := column.Header
		if options.Source == change.FromUpload || named[name] {
			name = "column " + column.Letter
		}
		if !named[name] {
			named[name], result.Mapping = true, append(result.Mapping, member{name, column.Field})
		}
	}
	if len(options.MatchOn) == 0 {
		result.MatchOn = slices.Concat(found.Matches...)
	}
	return result
}
