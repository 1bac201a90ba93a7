package extract

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

// calcChain lists every formula's cell, in no row.
const calcChain = "xl/calcChain.xml"

// workbookSize is what decides how much memory a workbook's largest row can take.
type workbookSize struct {
	// longestText is that of a shared string or a number format, which any number of cells may repeat.
	longestText int64
	widestRow   int64
	deepest     int
}

// checkWorkbookSize refuses a workbook that is small even unpacked, but would be huge once parsed.
func checkWorkbookSize(ctx context.Context, archive *zip.Reader) error {
	var s workbookSize
	for _, part := range archive.File {
		streamed := strings.HasPrefix(part.Name, "xl/worksheets/sheet") || part.Name == "xl/sharedStrings.xml"
		unread := part.Name == calcChain || strings.HasPrefix(part.Name, "xl/pivotCache/")
		if extension := path.Ext(part.Name); !streamed && !unread && (extension == ".xml" || extension == ".rels") &&
			part.UncompressedSize64 > maxBufferedBytes {
			return tooLarge()
		}
		if err := s.measure(ctx, part); err != nil {
			return err
		}
	}
	if s.widestRow > maxCells || s.widestRow*s.longestText > maxUnpackedBytes || s.deepest > maxXMLDepth {
		return tooLarge()
	}
	return nil
}

// measure reads a part for as long as it is XML, whatever its name: a workbook may keep a sheet anywhere.
func (s *workbookSize) measure(ctx context.Context, part *zip.File) error {
	source, err := part.Open()
	if err != nil {
		return damaged("xlsx", err)
	}
	defer source.Close()
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = charset.NewReaderLabel
	var depth, textDepth int
	var cells, textStart int64
	for ctx.Err() == nil {
		before := decoder.InputOffset()
		token, _ := decoder.RawToken() // nil at the end, and where the XML ends
		if textDepth > 0 {
			s.longestText = max(s.longestText, decoder.InputOffset()-textStart)
		}
		switch token := token.(type) {
		case nil:
			return nil
		case xml.StartElement:
			switch depth++; {
			case token.Name.Local == "row":
				cells = 0
			case token.Name.Local == "c" && part.Name != calcChain:
				cells++
			case textDepth == 0 && (token.Name.Local == "si" || token.Name.Local == "numFmt"):
				textDepth, textStart = depth, before
			}
			s.widestRow, s.deepest = max(s.widestRow, cells), max(s.deepest, depth)
		case xml.EndElement:
			if depth--; depth < textDepth {
				textDepth = 0
			}
		}
	}
	return ctx.Err()
}
