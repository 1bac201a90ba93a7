package tools

import (
	"context"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
)

type postMessageArguments struct {
	modelArgument
	RecordID      int64   `arg:"record_id,required" aliases:"id"`
	Body          string  `arg:"body,required" aliases:"message text"`
	Subtype       string  `arg:"subtype" aliases:"subtype_xmlid" help:"note (default, internal) or comment (mailed to followers and partner_ids)"`
	BodyIsHTML    bool    `arg:"body_is_html"`
	PartnerIDs    []int64 `arg:"partner_ids" help:"Contacts to mail; the customer may not be a follower"`
	AttachmentIDs []int64 `arg:"attachment_ids"`
	changeArguments
}

func postMessage(service *changes.Service) *Tool {
	return define(Tool{
		Name: "post_message", Title: "Post a message", Changes: true,
		withheld:    needsRule(policy.CanWrite, policy.Write),
		Description: "Propose a note or a message in a record's chatter.",
	}, func(ctx context.Context, call *Call, args postMessageArguments) (Result, error) {
		post := &change.Post{
			Body: args.Body, HTML: args.BodyIsHTML, PartnerIDs: args.PartnerIDs, AttachmentIDs: args.AttachmentIDs,
		}
		switch strings.TrimPrefix(strings.ToLower(strings.TrimSpace(args.Subtype)), "mail.mt_") {
		case "", "note":
		case "comment":
			post.Public = true
		default:
			return Result{}, fault.New(fault.Invalid, "tools.bad_subtype", args.Subtype)
		}
		return call.propose(ctx, service, change.Request{
			Kind: change.Message, Model: args.Model, IDs: []int64{args.RecordID}, Post: post,
		}, args.changeArguments)
	})
}
