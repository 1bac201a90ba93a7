package catalog

import (
	"testing"

	"odoo-mcpd/internal/kit/locale"
)

const invoicesToCredit = `{"id": 1, "amount_total": 190, "lines": [
	{"id": 15, "sequence": 1, "display_type": "line_section"},
	{"id": 11, "sequence": 2, "quantity": 4, "price_total": 200},
	{"id": 12, "sequence": 3, "display_type": "line_section"},
	{"id": 13, "sequence": 4, "quantity": 1, "price_total": 50},
	{"id": 14, "sequence": 5, "quantity": -1, "price_total": -60}]}`

func askedLines(t *testing.T, text string) (lines []Values) {
	t.Helper()
	for _, line := range decode(t, text) {
		lines = append(lines, line.Values)
	}
	return lines
}

func TestCreditKeepsTheLinesAskedForAndTheirSections(t *testing.T) {
	for asked, want := range map[string]struct {
		quantities map[int64]float64
		total      float64
	}{
		``:                                      {nil, 190},
		`{"id": 11}, {"id": 13}, {"id": 14}`:    {nil, 190},
		`{"id": 11, "quantity": 1.5}`:           {map[int64]float64{15: 0, 11: 1.5}, 75},
		`{"id": 13}`:                            {map[int64]float64{12: 0, 13: 1}, 50},
		`{"id": 11}, {"id": 14, "quantity": 1}`: {map[int64]float64{15: 0, 11: 4, 12: 0, 14: -1}, 140},
	} {
		credits, refused := creditsOf(decode(t, invoicesToCredit), askedLines(t, asked))
		if !refused.IsZero() {
			t.Fatalf("%s: %s", asked, refused)
		}
		same(t, credits[0].quantities, want.quantities)
		same(t, credits[0].total(), want.total)
	}
}

func TestCreditRefusesLines(t *testing.T) {
	invoices := decode(t, invoicesToCredit+`, {"id": 2, "lines": [{"id": 21, "quantity": 1}]}`)
	for asked, want := range map[string]locale.Code{
		`{"id": 11}, {"id": 11}`:       "credit.line_twice",
		`{"id": 11, "quantity": 4.01}`: "credit.quantity_above",
		`{"id": 14, "quantity": -2}`:   "credit.quantity_above",
		`{"id": 11, "quantity": -1}`:   "credit.quantity_not_positive",
		`{"id": 99}`:                   "credit.other_line",
		`{"id": 11}`:                   "credit.no_line",
		`{"id": 12}, {"id": 21}`:       "credit.no_line",
	} {
		if _, refused := creditsOf(invoices, askedLines(t, asked)); !refused.Has(want) {
			t.Errorf("%s: got %q, want %s", asked, refused, want)
		}
	}
}

func TestCreditEditsOnlyTrueCopies(t *testing.T) {
	invoice := decode(t, `{"lines": [{"id": 2, "quantity": 1}, {"id": 1, "quantity": 4}]}`)[0]
	c := credit{invoice, map[int64]float64{1: 3}}
	commands, ok := c.edits(askedLines(t, `{"id": 7, "quantity": 4}, {"id": 8, "quantity": 1}`))
	same(t, ok, true)
	same(t, commands, []any{[]any{1, int64(7), map[string]any{"quantity": 3.0}}, []any{2, int64(8), 0}})

	_, ok = c.edits(askedLines(t, `{"id": 7, "quantity": 1}, {"id": 8, "quantity": 4}`))
	same(t, ok, false)
}
