package records

import (
	"testing"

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
		given, want any // nil is a refusal
	}{
		{money, " 12.50", 12.5},
		{money, "12,5", 12.5},
		{money, "1,250.50", 1250.5},
		{money, "1.250,50", 1250.5},
		{money, "1,250,000", 1250000.0},
		{money, "1,250", nil},
		{money, "$5", nil},
		{money, "NaN", nil},
		{money, "0x10", nil},
		{money, "", false},
		{whole, "7", int64(7)},
		{whole, 7.0, int64(7)},
		{whole, 7.5, nil},
		{flag, "False", false},
		{flag, int64(1), true},
		{flag, "perhaps", nil},
		{choice, "To_Invoice", "to invoice"},
		{choice, "quotation", "draft"},
		{choice, int64(15), "15"},
		{choice, "1.5", nil},
		{choice, "done", "done"},
		{&odoo.Field{Type: odoo.Char}, "false", "false"},
	} {
		got, err := Scalar(c.field, c.given)
		if err != nil {
			got = nil
		}
		if got != c.want {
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
