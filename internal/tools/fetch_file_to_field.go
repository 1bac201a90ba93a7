package tools

import (
	"cmp"
	"context"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/content/browse"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

const maxOriginBytes = 300

type fetchFileArguments struct {
	modelArgument
	RecordID int64  `arg:"record_id,required" aliases:"id"`
	Field    string `arg:"field,required" aliases:"field_name"`
	URL      string `arg:"url,required"`
	changeArguments
}

func fetchFileToField(service *changes.Service, browser browse.Browser) *Tool {
	return define(Tool{
		Name: "fetch_file_to_field", Title: "Store a web file", Changes: true, Destructive: true, OpenWorld: true,
		Description: "Propose storing a file from the web in a binary field, such as image_1920.",
		withheld: func(caller *identity.Caller) error {
			return cmp.Or(needsWeb(caller), needsRule(policy.CanWrite, policy.Write)(caller))
		},
	}, withFileLimit(func(ctx context.Context, call *Call, args fetchFileArguments) (Result, error) {
		file := &change.File{Name: "file", Field: args.Field}
		request := change.Request{
			Kind: change.Update, Model: args.Model, IDs: []int64{args.RecordID}, File: file, View: records.CompanyLang{
				Company: args.Company, Lang: args.Lang,
			},
		}
		call.Model, call.RecordIDs = request.Model, request.IDs
		// The checks come before anything leaves for the web.
		if err := changes.Check(ctx, call.Caller, call.plan.with(request)); err != nil {
			return Result{}, err
		}
		// The file is fetched once, now: what the person approves is these bytes, whatever the address gives later.
		fetched, err := call.fetch(ctx, browser, args.URL)
		if err != nil {
			return Result{}, err
		}
		if len(fetched.Content) == 0 {
			return Result{}, fault.New(fault.Invalid, "tools.empty_download")
		}
		file.Name, file.Origin, file.Data = plainFileName(fetched.Name), prefix(fetched.Address.String(),
			maxOriginBytes), fetched.Content
		return call.propose(ctx, service, request, args.changeArguments)
	}))
}
