package records

import (
	"testing"
	"time"

	"odoo-mcpd/internal/odoo"
)

func TestParsePeriod(t *testing.T) {
	for _, c := range []struct {
		zone, text string
		fieldType  odoo.FieldType
		want       string
	}{
		{"Europe/Bucharest", "2026-07-14T12:00:00+02:00", odoo.Datetime, "2026-07-14 10:00:00 2026-07-14 10:00:01"},
		{"Europe/Bucharest", "2026-07-14t12:00:00.250z", odoo.Datetime, "2026-07-14 12:00:00 2026-07-14 12:00:01"},
		{"Europe/Bucharest", "2026-7-4 9:30 +0530", odoo.Datetime, "2026-07-04 04:00:00 2026-07-04 04:00:01"},
		{"Europe/Bucharest", " 2026-01-14 12:00 ", odoo.Datetime, "2026-01-14 10:00:00 2026-01-14 10:00:01"},
		{"Europe/Bucharest", "2026-03-29", odoo.Datetime, "2026-03-28 22:00:00 2026-03-29 21:00:00"}, // 23 hours
		// it has no midnight
		{"America/Santiago", "2026-09-06", odoo.Datetime, "2026-09-06 04:00:00 2026-09-07 03:00:00"},
		{"Pacific/Auckland", "2026-07-14T23:30:00-08:00", odoo.Date, "2026-07-14 2026-07-15"},
		{"Pacific/Auckland", "Today", odoo.Date, "2026-07-15 2026-07-16"},
		{"UTC", "2026/12", odoo.Date, "2026-12-01 2027-01-01"},
		{"UTC", "9999-12-31", odoo.Datetime, "9999-12-31 00:00:00 9999-12-31 23:59:59"},
		{"UTC", "2026-02-30", odoo.Date, ""},
		{"UTC", "2026-07-14 25:00", odoo.Datetime, ""},
		{"UTC", "01/02/2026", odoo.Date, ""},
		{"UTC", "last week", odoo.Date, ""},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if period, err := parsePeriod(c.text, c.fieldType,
			time.Date(2026, 7, 14, 20, 0, 0, 0, time.UTC).In(zone)); err == nil {
			got = Wire(period.Start, c.fieldType) + " " + Wire(period.End, c.fieldType)
		}
		if got != c.want {
			t.Errorf("%q in %s is %q, want %q", c.text, c.zone, got, c.want)
		}
	}
}

func FuzzParsePeriod(f *testing.F) {
	f.Add("2026-07-14T12:00:00+02:00")
	f.Add("2026.7")
	f.Fuzz(func(t *testing.T, text string) {
		if period, err := parsePeriod(text, odoo.Datetime, time.Now()); err == nil && !period.Start.Before(period.End) {
			t.Errorf("%q ends before it starts: %v", text, period)
		}
	})
}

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
