package tools

import (
	"context"
	"fmt"

	"odoo-mcpd/internal/content/extract"
)

type readAttachmentArguments struct {
	AttachmentID int64 `arg:"attachment_id,required" aliases:"id"`
	excerptArguments
}

var readAttachment = define(Tool{
	Name: "read_attachment", Title: "Read an attachment",
	Description: "Read a PDF, docx, xlsx, CSV, HTML or text attachment, or see an image. get_record lists the ids.",
	withheld:    needsModels,
}, withFileLimit(func(ctx context.Context, call *Call, args readAttachmentArguments) (Result, error) {
	file, err := call.attachment(ctx, args.AttachmentID)
	if err != nil {
		return Result{}, err
	}
	answer := excerpt{Name: fmt.Sprintf("%.200s", file.Name)}
	if file.Link != "" {
		answer.URL, answer.Note = file.Link, "This attachment is only a link."
		return resultOf(answer)
	}
	return answer.show(ctx, extract.File{Name: file.Name, MediaType: file.MediaType, Content: file.Content},
		args.excerptArguments)
}))
