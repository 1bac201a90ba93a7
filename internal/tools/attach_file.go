package tools

import (
	"context"
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
)

const maxFileNameBytes = 255

type attachFileArguments struct {
	modelArgument
	RecordID int64  `arg:"record_id,required" aliases:"id"`
	Filename string `arg:"filename,required" aliases:"name"`
	Content  string `arg:"content_base64" aliases:"datas"`
	changeArguments
}

func attachFile(service *changes.Service) *Tool {
	return define(Tool{
		Name: "attach_file", Title: "Attach a file", Changes: true, withheld: needsRule(policy.CanWrite, policy.Write),
		Description: "Propose attaching a file to a record. Without content, the person uploads it when approving.",
	}, func(ctx context.Context, call *Call, args attachFileArguments) (Result, error) {
		file := &change.File{Name: plainFileName(args.Filename)}
		if file.Name == "" || len(file.Name) > maxFileNameBytes {
			return Result{}, fault.New(fault.Invalid, "tools.bad_filename", maxFileNameBytes)
		}
		if args.Content != "" {
			var err error
			if file.Data, err = decodeBase64(args.Content); err != nil {
				return Result{}, fault.New(fault.Invalid, "tools.bad_base64")
			}
		}
		return call.propose(ctx, service, change.Request{
			Kind: change.Attach, Model: args.Model, IDs: []int64{args.RecordID}, File: file,
		}, args.changeArguments)
	})
}

// plainFileName drops folders, and the invisible characters with which a name can disguise its extension.
func plainFileName(name string) string { return plainText(name[strings.LastIndexAny(name, `/\`)+1:]) }

// plainText drops the invisible characters that make a text read otherwise than it is.
func plainText(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text))
}

var dataURLPrefix = regexp.MustCompile(`^data:[^,]*;base64,`)

// decodeBase64 takes either alphabet, with or without padding, line breaks or the start of a data URL.
// It takes no spaces between words, so that plain text is not mistaken for base64.
func decodeBase64(text string) ([]byte, error) {
	text = dataURLPrefix.ReplaceAllString(strings.TrimSpace(text), "")
	text = strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "=\r\n"))
	return base64.RawStdEncoding.Strict().DecodeString(text)
}
