package records

import (
	"testing"
	"time"

	"odoo-mcpd/internal/odoo"
)

func TestPeriodsInWords(t *testing.T) {
	now := time.Date(2026, 7, 15, 1, 30, 0, 0, time.FixedZone("", 3*60*60))
	for _, c := range []struct {
		text      string
		fieldType odoo.FieldType
		want      string
	}{
		{"end of next month", odoo.Date, "2026-08-31 2026-09-01"},
		{"next friday", odoo.Datetime, "2026-07-16 21:00:00 2026-07-17 21:00:00"},
		{"24 hours ago", odoo.Datetime, "2026-07-13 22:30:00 2026-07-13 22:30:01"},
		{"24 hours ago", odoo.Date, "2026-07-14 2026-07-15"},
		{"this fiscal year", odoo.Date, ""},
		{"soon", odoo.Date, ""},
	} {
		got := ""
		if period, err := periodOf(c.text, c.fieldType, now); err == nil {
			got = Wire(period.Start, c.fieldType) + " " + Wire(period.End, c.fieldType)
		}
		if got != c.want {
			t.Errorf("%q as a %s is %q, want %q", c.text, c.fieldType, got, c.want)
		}
	}
}
