package extract

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"odoo-mcpd/internal/kit/fault"
)

// Plain decodes a text file, and gives it Unix line ends.
func Plain(file File) (Text, error) {
	declared := file.MediaType
	if known, _ := charset.Lookup(file.Encoding); known != nil {
		declared = "text/plain; charset=" + file.Encoding
	} else if file.Encoding != "" {
		return Text{}, fault.New(fault.Invalid, "content.unknown_encoding", file.Encoding)
	} else if utf8.Valid(file.Content) {
		declared = "text/plain; charset=utf-8" // the library would judge by the first kilobyte alone
	}
	encoding, name, certain := charset.DetermineEncoding(file.Content, declared)
	decoded, err := encoding.NewDecoder().String(string(file.Content))
	if err != nil || isBinary(decoded) {
		return Text{}, unsupported()
	}
	text := Text{Body: lineEnds.Replace(strings.TrimPrefix(decoded, "\ufeff"))}
	if !certain {
		text.AssumedEncoding = name
	}
	return text, nil
}

// lineEnds also drops the stray NUL that some old systems leave in their exports.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

// isBinary reports whether there are more control characters than a text has. In compressed data they are one in ten.
func isBinary(text string) bool {
	controls := 0
	for _, b := range []byte(text) {
		if b < '\t' || b > '\r' && b < ' ' {
			controls++
		}
	}
	return controls > 1+len(text)/25
}

func unsupported() error {
	return fault.New(fault.Invalid, "content.unsupported_file")
}
