package table

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"odoo-mcpd/internal/content/extract"
)

// Encoding is one way to read a file that is not Unicode.
type Encoding struct {
	Name, Script string
	// Sample is how the first words that are not ASCII then read.
	Sample string
}

// encodings are those in which spreadsheets save a CSV file.
var encodings = []Encoding{
	{Name: "windows-1252", Script: "Western European"},
	{Name: "windows-1250", Script: "Central European"},
	{Name: "windows-1251", Script: "Cyrillic"},
	{Name: "windows-1253", Script: "Greek"},
	{Name: "windows-1254", Script: "Turkish"},
	{Name: "windows-1257", Script: "Baltic"},
	{Name: "windows-1255", Script: "Hebrew"},
	{Name: "windows-1256", Script: "Arabic"},
	{Name: "windows-1258", Script: "Vietnamese"},
	{Name: "windows-874", Script: "Thai"},
	{Name: "shift_jis", Script: "Japanese"},
	{Name: "gb18030", Script: "Simplified Chinese"},
	{Name: "big5", Script: "Traditional Chinese"},
	{Name: "euc-kr", Script: "Korean"},
	{Name: "macintosh", Script: "Western European, Mac"},
	{Name: "iso-8859-2", Script: "Central European, ISO"},
}

// decode returns a file's text. If it is not Unicode, it also lists the encodings that it may be in.
func (t *Table) decode(file extract.File) (string, error) {
	text, err := extract.Plain(extract.File{Content: file.Content})
	if err != nil || text.AssumedEncoding == "" {
		return text.Body, err
	}
	sample, seen := foreignWordsOf(file.Content), map[string]bool{}
	for _, encoding := range encodings {
		read, err := extract.Plain(extract.File{Content: sample, Encoding: encoding.Name})
		// Of those in which the file reads the same, the first stands for all.
		if err == nil && !seen[read.Body] && !strings.ContainsFunc(read.Body, isUnreadable) {
			seen[read.Body], encoding.Sample = true, excerpt(read.Body)
			t.Encodings = append(t.Encodings, encoding)
		}
	}
	if t.Encodings == nil {
		return "", errNoTable()
	}
	file.Encoding = cmp.Or(file.Encoding, t.Encodings[0].Name)
	text, err = extract.Plain(file)
	return text.Body, err
}

func isForeign(r rune) bool { return r > unicode.MaxASCII }

// isUnreadable reports whether a character stands for a byte that its encoding does not use.
func isUnreadable(r rune) bool { return r == utf8.RuneError || isForeign(r) && unicode.IsControl(r) }

// foreignWordsOf returns, once each, the words that are not all ASCII.
// No encoding has one of the bytes between them as part of a letter.
func foreignWordsOf(content []byte) (words []byte) {
	seen := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(content, func(r rune) bool { return strings.ContainsRune(",;\t\r\n \"", r) }) {
		if bytes.ContainsFunc(word, isForeign) && !seen[string(word)] {
			seen[string(word)], words = true, append(append(words, word...), '\n')
		}
	}
	return words
}

// excerpt returns a few words of a text, each with a letter that those before it lack.
func excerpt(text string) string {
	const maxWords, maxLetters = 5, 20
	var words []string
	isBreak := func(r rune) bool { return strings.ContainsRune(extract.Separators+"\n \"", r) }
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		isNew := func(r rune) bool {
			return isForeign(r) && !slices.ContainsFunc(words, func(w string) bool { return strings.ContainsRune(w, r) })
		}
		if len(words) == maxWords {
			break
		} else if strings.ContainsFunc(word, isNew) {
			letters := []rune(word)
			start := max(0, slices.IndexFunc(letters, isNew)-maxLetters/2)
			words = append(words, string(letters[start:min(len(letters), start+maxLetters)]))
		}
	}
	return strings.Join(words, ", ")
}
