package odoo

import "context"

// Digits is the precision of a float field.
type Digits struct {
	Decimals int
	// Stored is true if Odoo rounds to that many decimals. Shown is true if it keeps any number of them and shows at
	// least that many, as Odoo 19 does with prices. Neither is true for a field without a precision.
	Stored, Shown bool
}

// Digits asks for a field's precision. It is no part of the cached schema, since it follows a setting.
func (c *Conn) Digits(ctx context.Context, model, field string, in Context) (Digits, error) {
	var fields map[string]Record
	err := c.Call(ctx, Call{Model: model, Method: "fields_get", Context: in, Args: []Arg{
		{"allfields", []string{field}}, {"attributes", []string{"digits", "min_display_digits"}},
	}}, &fields)
	if sizeAndDecimals := fields[field].IDs("digits"); len(sizeAndDecimals) == 2 {
		return Digits{Decimals: int(sizeAndDecimals[1]), Stored: true}, err
	}
	decimals, shown := fields[field]["min_display_digits"].(float64)
	return Digits{Decimals: int(decimals), Shown: shown}, err
}
