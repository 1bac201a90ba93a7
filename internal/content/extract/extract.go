// Package extract gives the text of documents, within limits on size, memory and time.
package extract

import (
	"bytes"
	"context"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// File is a document, and what is claimed about it.
type File struct {
	Name, MediaType string
	Content         []byte
	// Encoding, if set, overrides what a text file seems to be written in.
	Encoding string
	// Address, if set, is where a web page's relative links start from.
	Address *url.URL
}

// Text is what a document says.
type Text struct {
	Body string
	// AssumedEncoding is set if the file is not Unicode and nothing says for sure what it is.
	AssumedEncoding string
	// SparsePages are the pages of a PDF that have little or no text, as a scan has.
	SparsePages []int
}

var parsing = make(semaphore, 1)

// Read gives a document's text: Markdown for HTML, and CSV for tables.
// Its content decides its kind, and only then its name.
func Read(ctx context.Context, file File) (text Text, err error) {
	if file.isPDF() {
		return pdfText(ctx, file.Content)
	}
	err = parse(ctx, func(ctx context.Context) error {
		text, err = read(ctx, file)
		return err
	})
	return text, err
}

// parse does the work on one document when it is its turn, for a limited time.
func parse(ctx context.Context, work func(context.Context) error) error {
	if err := parsing.acquire(ctx); err != nil {
		return err
	}
	defer parsing.release()
	return withTimeout(ctx, work)
}

func read(ctx context.Context, file File) (text Text, err error) {
	switch {
	case file.IsZip():
		text.Body, err = officeText(ctx, file.Content)
		return text, err
	case file.IsOldOffice():
		return text, fault.New(fault.Invalid, "content.office_locked")
	}
	if text, err = Plain(file); err != nil {
		return text, err
	}
	switch {
	case file.claims("text/csv", ".csv", ".tsv"):
		text.Body = commaSeparated(text.Body)
	case file.claims("text/html", ".html", ".htm", ".xhtml") ||
		strings.HasPrefix(http.DetectContentType(file.Content), "text/html"):
		text.Body, err = Markdown(text.Body, file.Address)
	}
	return text, err
}

// IsZip reports whether the file is an archive, as a docx and an xlsx are.
func (f File) IsZip() bool { return http.DetectContentType(f.Content) == "application/zip" }

// IsOldOffice reports whether the file is a doc or an xls. A newer one with a password looks the same.
func (f File) IsOldOffice() bool { return bytes.HasPrefix(f.Content, []byte("\xd0\xcf\x11\xe0")) }

func (f File) claims(mediaType string, extensions ...string) bool {
	claimed, _, _ := mime.ParseMediaType(f.MediaType) // a broken claim is none
	return claimed == mediaType || slices.Contains(extensions, strings.ToLower(path.Ext(f.Name)))
}

func damaged(kind string, cause error) error {
	return fault.New(fault.Invalid, "content.damaged", kind).Because(cause)
}
