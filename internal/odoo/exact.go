package odoo

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
)

// CallExact calls a method and returns its value with Python's distinction kept: an int is an int64, and 1.0 a float64.
func (c *Conn) CallExact(ctx context.Context, call Call) (any, error) {
	var value exactValue
	err := c.Call(ctx, call, &value)
	return value.any, err
}

type exactValue struct{ any }

func (v *exactValue) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return json.UnmarshalDecode(decoder, &v.any, exactjson.Typed)
}
