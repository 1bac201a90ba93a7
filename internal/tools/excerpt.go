package tools

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
)

const (
	// excerptBytes leaves room for the escapes of JSON.
	excerptBytes = 40_000
	// maxImageBytes is 5 MB in base64, the most that models take.
	maxImageBytes = 3_750_000
)

var viewableImages = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// excerpt is part of a document's text.
type excerpt struct {
	Name       string `json:"name,omitzero"`
	URL        string `json:"url,omitzero"`
	Text       string `json:"text,omitzero"`
	HasMore    bool   `json:"has_more"`
	NextOffset int    `json:"next_offset,omitzero"`
	Note       string `json:"note,omitzero"`
}

// excerptArguments are the last arguments of the tools that read a file.
type excerptArguments struct {
	Offset   int    `arg:"offset"`
	Page     int    `arg:"page" help:"See a PDF page"`
	Encoding string `arg:"encoding"`
}

// show answers with a picture as it is, and with any other file's text from the offset on.
func (e excerpt) show(ctx context.Context, file extract.File, args excerptArguments) (Result, error) {
	var err error
	if file.Encoding = args.Encoding; args.Page > 0 {
		if file.Content, err = extract.RenderPage(ctx, file, args.Page); err != nil {
			return Result{}, err
		}
	}
	if mediaType := http.DetectContentType(file.Content); slices.Contains(viewableImages, mediaType) {
		if len(file.Content) > maxImageBytes {
			return Result{}, fault.New(fault.Invalid, "tools.picture_too_large")
		}
		result, err := resultOf(e)
		result.Image = &Image{MediaType: mediaType, Data: file.Content}
		return result, err
	}
	text, err := extract.Read(ctx, file)
	if err != nil {
		return Result{}, err
	}
	e.Note = extractionNote(text)
	if err := e.cut(linktoken.Redact(text.Body), args.Offset); err != nil {
		return Result{}, err
	}
	return resultOf(e)
}

// extractionNote says what may be wrong with the text that was read from a file.
func extractionNote(text extract.Text) string {
	switch sparse := text.SparsePages; {
	case strings.TrimSpace(text.Body) == "":
		return "It holds no text."
	case sparse != nil:
		return fmt.Sprintf("Pages such as %v have little or no text, and may be scans. Pass page to see one.",
			sparse[:min(10, len(sparse))])
	case text.AssumedEncoding != "":
		return fmt.Sprintf("Not Unicode; read as %s. If letters look wrong, pass encoding, such as windows-1250.",
			text.AssumedEncoding)
	}
	return ""
}

// cut takes as much from offset on as fits in a result, up to a line's end if there is one near.
// Offsets count characters.
func (e *excerpt) cut(text string, offset int) error {
	for skipped := range offset {
		_, size := utf8.DecodeRuneInString(text)
		if size == 0 {
			return fault.New(fault.Invalid, "tools.offset_past_end", skipped)
		}
		text = text[size:]
	}
	for limit := excerptBytes; ; limit = limit * 3 / 4 {
		e.Text = prefix(text, limit)
		if encoded, err := exactjson.Encode(e.Text); err != nil {
			return err
		} else if len(encoded) <= valueBudget {
			break
		}
	}
	if e.HasMore = len(e.Text) < len(text); e.HasMore {
		e.NextOffset = offset + utf8.RuneCountInString(e.Text)
	}
	return nil
}

// prefix is at most limit bytes of text, ending with a whole line if that loses little,
// and with a whole character in any case.
func prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if end := strings.LastIndexByte(text[:limit], '\n'); end > limit/2 {
		return text[:end+1]
	}
	for back := 0; back < utf8.UTFMax-1 && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return text[:limit]
}
