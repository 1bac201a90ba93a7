package odoofake

import (
	"context"

	"odoo-mcpd/internal/odoo"
)

// Digits implements the Conn of changes. Every float is stored with two decimals.
func (o *Odoo) Digits(context.Context, string, string, odoo.Context) (odoo.Digits, error) {
	return odoo.Digits{Decimals: 2, Stored: true}, nil
}
