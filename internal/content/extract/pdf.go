package extract

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/requests"

	"odoo-mcpd/internal/kit/fault"
)

const (
	maxPDFPages = 2000
	// A page with fewer than sparsePageRunes characters may be a scan.
	sparsePageRunes = 40
	// imageSide is as many pixels as models look at.
	imageSide = 1560
)

// isPDF lets a file that claims to be one have a little before its signature, as readers of PDF do.
func (f File) isPDF() bool {
	start := bytes.Index(f.Content[:min(1024, len(f.Content))], []byte("%PDF-"))
	return start == 0 || start > 0 && f.claims("application/pdf", ".pdf")
}

func pdfText(ctx context.Context, content []byte) (text Text, err error) {
	var body strings.Builder
	err = withPDF(ctx, content, func(pdf openPDF) error {
		if pdf.pages > maxPDFPages {
			return tooLarge()
		}
		for number := 1; number <= pdf.pages; number++ {
			page, err := pdf.engine.GetPageText(&requests.GetPageText{Page: pdf.page(number)})
			if err != nil {
				return badPage(number, err)
			}
			words := strings.TrimSpace(lineEnds.Replace(page.Text))
			if utf8.RuneCountInString(words) < sparsePageRunes {
				text.SparsePages = append(text.SparsePages, number)
			}
			if fmt.Fprintf(&body, "[Page %d of %d]\n%s\n", number, pdf.pages, words); body.Len() > maxTextBytes {
				return tooLarge()
			}
		}
		return nil
	})
	text.Body = body.String()
	return text, err
}

// RenderPage draws a page of a PDF, from 1, as a JPEG. It is the way to read a scan.
func RenderPage(ctx context.Context, file File, number int) ([]byte, error) {
	if !file.isPDF() {
		return nil, fault.New(fault.Invalid, "content.page_not_pdf")
	}
	var picture bytes.Buffer
	err := withPDF(ctx, file.Content, func(pdf openPDF) error {
		if number > pdf.pages {
			return fault.New(fault.Invalid, "content.page_past_end", pdf.pages)
		}
		drawn, err := pdf.engine.RenderPageInPixels(&requests.RenderPageInPixels{
			Page: pdf.page(number), Width: imageSide, Height: imageSide,
		})
		if err != nil {
			return badPage(number, err)
		}
		defer drawn.Cleanup()
		return jpeg.Encode(&picture, drawn.Result.RenderedImage, nil)
	})
	return picture.Bytes(), err
}

func badPage(number int, cause error) error {
	return fault.New(fault.Invalid, "content.page_damaged", number).Because(cause)
}
