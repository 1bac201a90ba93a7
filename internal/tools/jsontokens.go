package tools

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxTokens bounds the keys, values and brackets in a piece of JSON.
// A limit on its length is not enough: an object of three bytes takes a hundred once it is decoded.
const MaxTokens = 200_000

// TooManyTokens reports whether JSON has more than MaxTokens tokens, counting the lists and objects inside its strings.
// It leaves malformed JSON to the decoder.
func TooManyTokens(text []byte) bool {
	if len(text) <= MaxTokens {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for count := 1; count <= MaxTokens; count++ {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '"' {
			count += embeddedTokens(token.String())
		}
	}
	return true
}

// embeddedTokens estimates what unwrap would make of a string.
func embeddedTokens(text string) (count int) {
	if strings.IndexAny(strings.TrimSpace(text), "[({") != 0 {
		return 0
	}
	for _, mark := range []string{"[", "(", "{", ","} {
		count += strings.Count(text, mark)
	}
	return count
}
