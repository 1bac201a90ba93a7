package domain

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// closingQuotes lists what may close each opening quote. Editors often curl a quote the wrong way.
var closingQuotes = map[rune]string{
	'"': `"`, '\'': `'`,
	'“': "“”", '”': "“”", '„': "“”",
	'‘': "‘’", '’': "‘’", '‚': "‘’",
	'«': "»",
}

var (
	simpleEscapes = map[rune]string{
		'"': `"`, '\'': `'`, '\\': `\`, '/': "/", '\n': "",
		'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
	}
	hexEscapeDigits = map[rune]int{'x': 2, 'u': 4, 'U': 8}
)

// openingQuote returns the quotes that close the string at the start of text, if any, and the text after
// the opening one. Python's u prefix is skipped.
func openingQuote(text string) (closers, rest string) {
	text = strings.TrimPrefix(text, "u")
	quote, size := utf8.DecodeRuneInString(text)
	return closingQuotes[quote], text[size:]
}

func (s *scanner) atString() bool {
	s.skipSpace()
	closers, _ := openingQuote(s.rest)
	return closers != ""
}

// quoted reads the string that atString found.
func (s *scanner) quoted() (string, error) {
	start := *s
	var closers string
	closers, s.rest = openingQuote(s.rest)
	var text strings.Builder
	for s.rest != "" {
		r, size := utf8.DecodeRuneInString(s.rest)
		s.rest = s.rest[size:]
		switch {
		case strings.ContainsRune(closers, r):
			return text.String(), nil
		case r == '\\':
			unescaped, err := s.escape()
			if err != nil {
				return "", err
			}
			text.WriteString(unescaped)
		default:
			text.WriteRune(r)
		}
	}
	return "", invalid("domain.unclosed_quote", start.position())
}

// escape reads what follows a backslash.
func (s *scanner) escape() (string, error) {
	letter, size := utf8.DecodeRuneInString(s.rest)
	if text, ok := simpleEscapes[letter]; ok {
		s.rest = s.rest[size:]
		return text, nil
	}
	if digits, ok := hexEscapeDigits[letter]; ok {
		r, rest, ok := cutHex(s.rest[size:], digits)
		if !ok {
			return "", invalid("domain.bad_escape", string(letter), s.position()-1, digits)
		}
		r, s.rest = completeSurrogate(r, rest)
		return string(r), nil
	}
	if r, rest, ok := cutOctal(s.rest); ok {
		s.rest = rest
		return string(r), nil
	}
	// Python keeps the backslash of an unknown escape, and like patterns rely on it: '100\%'.
	return `\`, nil
}

func cutHex(text string, digits int) (r rune, rest string, ok bool) {
	if len(text) < digits {
		return 0, text, false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 32)
	if err != nil || code > unicode.MaxRune {
		return 0, text, false
	}
	return rune(code), text[digits:], true
}

func cutOctal(text string) (r rune, rest string, ok bool) {
	digits := 0
	for ; digits < min(3, len(text)) && '0' <= text[digits] && text[digits] <= '7'; digits++ {
		r = r*8 + rune(text[digits]-'0')
	}
	return r, text[digits:], digits > 0
}

// completeSurrogate joins r with the escape at the start of text if the two are a UTF-16 pair.
func completeSurrogate(r rune, text string) (whole rune, rest string) {
	if digits, ok := strings.CutPrefix(text, `\u`); ok {
		low, after, _ := cutHex(digits, 4)
		if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
			return pair, after
		}
	}
	return r, text
}
