package records

import (
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

func TestScalar(t *testing.T) {
	money, whole, flag := &odoo.Field{Type: odoo.Monetary}, &odoo.Field{Type: odoo.Integer},
		&odoo.Field{Type: odoo.Boolean}
	choice := &odoo.Field{Type: odoo.Selection, Options: [][2]odoo.Text{
		{"to invoice", "To Invoice"}, {"draft", "Quotation"}, {"15", "Fifteen"}, {"done", "Locked"}, {"sale", "Done"},
	}}
	for _, c := range []struct {
		field       *odoo.Field
		given, want any // a code is a refusal
	}{
		{money, " 12.50", 12.5},
		{money, "12,5", 12.5},
		{money, "1,250.50", 1250.5},
		{money, "1.250,50", 1250.5},
		{money, "1,250,000", 1250000.0},
		{money, "1,250", locale.Code("records.not_a_number")},
		{money, "$5", locale.Code("records.not_a_number")},
		{money, "NaN", locale.Code("records.not_a_number")},
		{money, "0x10", locale.Code("records.not_a_number")},
		{money, "", false},
		{whole, "7", int64(7)},
		{whole, 7.0, int64(7)},
		{whole, 7.5, locale.Code("records.not_an_integer")},
		{flag, "False", false},
		{flag, int64(1), true},
		{flag, "perhaps", locale.Code("records.not_a_boolean")},
		{choice, "To_Invoice", "to invoice"},
		{choice, "quotation", "draft"},
		{choice, int64(15), "15"},
		{choice, "1.5", locale.Code("records.unknown_selection_value")},
		{choice, "done", "done"},
		{&odoo.Field{Type: odoo.Char}, "false", "false"},
	} {
		got, err := Scalar(c.field, c.given)
		if code, refused := c.want.(locale.Code); refused && !fault.Has(err, code) ||
			!refused && (err != nil || got != c.want) {
			t.Errorf("%#v for a %s is %#v (%v), want %#v", c.given, c.field.Type, got, err, c.want)
		}
	}
}

func FuzzParseOrder(f *testing.F) {
	f.Add("date desc, -name, sum(amount_total) ASC")
	f.Add("name:")
	f.Fuzz(func(t *testing.T, order string) {
		keys, err := parseOrder(order)
		if err != nil {
			return
		}
		if again, err := parseOrder(odoo.OrderBy(keys)); err != nil || odoo.OrderBy(again) != odoo.OrderBy(keys) {
			t.Errorf("%q reads as %v, then as %v (%v)", order, keys, again, err)
		}
	})
}
