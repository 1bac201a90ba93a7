package extract

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxUnpackedBytes = 64 << 20
	maxParts         = 5000
	// maxBufferedBytes bounds the XML that is parsed whole. Sheets and strings that are larger are streamed.
	maxBufferedBytes = 4 << 20
)

// openOffice opens a docx or an xlsx, and lists its parts by name.
// The declared sizes can be trusted, since package zip fails a part that is larger than it declares.
func openOffice(content []byte) (*zip.Reader, map[string]*zip.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, nil, damaged("zip", err)
	}
	var unpacked uint64
	parts := map[string]*zip.File{}
	for _, part := range archive.File {
		unpacked += min(part.UncompressedSize64, maxUnpackedBytes+1)
		if unpacked > maxUnpackedBytes || len(parts) > maxParts {
			return nil, nil, tooLarge()
		}
		parts[part.Name] = part
	}
	return archive, parts, nil
}

func officeText(ctx context.Context, content []byte) (string, error) {
	archive, parts, err := openOffice(content)
	if err != nil {
		return "", err
	}
	switch {
	case parts["word/document.xml"] != nil:
		return docxText(parts)
	case parts[workbookPart] != nil:
		return xlsxText(ctx, archive, content)
	}
	return "", unsupported()
}

func xlsxText(ctx context.Context, archive *zip.Reader, content []byte) (string, error) {
	if err := checkWorkbookSize(ctx, archive); err != nil {
		return "", err
	}
	// A date in the reader's regional format would come out as 01-02-24.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{
		UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxBufferedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return "", damaged("xlsx", err)
	}
	defer book.Close()
	var text strings.Builder
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); visible { // fails only for a name that the book has not
			fmt.Fprintf(&text, "## %s\n", sheet)
		} else {
			fmt.Fprintf(&text, "## %s (hidden sheet)\n", sheet)
		}
		if err := writeSheet(ctx, &text, book, sheet); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

func writeSheet(ctx context.Context, text *strings.Builder, book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return damaged("xlsx", err)
	}
	defer rows.Close()
	writer := csv.NewWriter(text)
	for rows.Next() && ctx.Err() == nil {
		row, err := rows.Columns()
		if err != nil {
			return damaged("xlsx", err)
		}
		size := text.Len()
		for _, cell := range row {
			size += len(cell) + 1
		}
		if size > maxTextBytes {
			return tooLarge()
		}
		writeRow(writer, row)
	}
	writer.Flush()
	if err := rows.Error(); err != nil {
		return damaged("xlsx", err)
	}
	return ctx.Err()
}
