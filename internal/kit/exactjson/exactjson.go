// Package exactjson reads and writes the JSON of dynamic values without blurring them: to Odoo, 1.0 is not 1.
package exactjson

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode writes compact JSON, the same for the same value. A broken character is replaced rather than fatal.
func Encode[T any](value T) (jsontext.Value, error) {
	var dynamic any = value // behind an any, lists and objects take the library's fast path
	return json.Marshal(&dynamic, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// The ways to decode a number into an any: AsWritten keeps it as a jsontext.Value, and Typed makes it what Plain does.
var (
	AsWritten = numbersAs(func(written jsontext.Value) any { return written.Clone() })
	Typed     = numbersAs(func(written jsontext.Value) any { return Plain(written) })
)

func numbersAs(read func(jsontext.Value) any) json.Options {
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
		if decoder.PeekKind() != '0' {
			return errors.ErrUnsupported // leaves it to the default
		}
		written, err := decoder.ReadValue()
		*value = read(written)
		return err
	}))
}

// Plain turns a number that was kept as written into an int64 or a float64, or its text if it fits neither.
// It leaves all else alone.
func Plain(value any) any {
	written, ok := value.(jsontext.Value)
	if !ok {
		return value
	}
	if whole, err := strconv.ParseInt(string(written), 10, 64); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(string(written), 64); err == nil {
		return number
	}
	return string(written)
}
