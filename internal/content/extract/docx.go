package extract

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	maxDocxPartBytes = 16 << 20
	maxXMLDepth      = 200
)

// docxText gives a paragraph to a line, and a table's row as cells between bars.
func docxText(parts map[string]*zip.File) (string, error) {
	var text strings.Builder
	names := slices.Sorted(maps.Keys(parts))
	for _, pattern := range []string{
		"word/header*.xml", "word/document.xml", "word/footnotes.xml", "word/endnotes.xml", "word/footer*.xml",
	} {
		for _, name := range names {
			if matches, _ := path.Match(pattern, name); !matches { // the patterns are valid
				continue
			}
			if err := writeDocxPart(&text, parts[name]); err != nil {
				return "", err
			}
		}
	}
	return strings.TrimSpace(text.String()), nil
}

func writeDocxPart(text *strings.Builder, part *zip.File) error {
	if part.UncompressedSize64 > maxDocxPartBytes {
		return tooLarge()
	}
	source, err := part.Open()
	if err != nil {
		return damaged("docx", err)
	}
	defer source.Close()
	decoder := xml.NewDecoder(source)
	var open []string
	for len(open) <= maxXMLDepth && text.Len() <= maxTextBytes {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged("docx", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
		case xml.CharData:
			if len(open) > 0 && open[len(open)-1] == "t" && shown(open) {
				text.Write(token)
			}
		case xml.EndElement:
			if open = open[:len(open)-1]; shown(open) {
				text.WriteString(ending(token.Name.Local, open))
			}
		}
	}
	return tooLarge()
}

// shown leaves out formatting, text that was moved away, and the second copy that Word keeps of a text box.
func shown(open []string) bool {
	return !slices.ContainsFunc(open, func(name string) bool {
		return name == "pPr" || name == "moveFrom" || name == "Fallback"
	})
}

func ending(element string, open []string) string {
	switch element {
	case "p", "br", "cr":
		if slices.Contains(open, "tc") {
			return " "
		}
		return "\n"
	case "tc":
		return "| "
	case "tr":
		return "\n"
	case "tab":
		return "\t"
	case "noBreakHyphen":
		return "-"
	}
	return ""
}
