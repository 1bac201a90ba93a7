package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/suggest"
)

var names = strings.Fields(`id name date email email_cc description partner_id parent_id partner_invoice_id
	partner_shipping_id commercial_partner_id quantity_done sale.order sale.order.line`)

func TestNearest(t *testing.T) {
	tests := []struct{ word, want string }{
		{"nmae", "name"},
		{" NAME ", "name"},
		{"customer_email", "email"},
		{"partner", "partner_id partner_invoice_id partner_shipping_id"},
		{"sales.order", "sale.order"},
		{"SaleOrder", "sale.order sale.order.line"},
		{"quantaty_dne", "quantity_done"},
		{"desc", "description"},
		{"warehouse_id", ""},
		{"x", ""},
		{"__", ""},
		{"", ""},
		{strings.Repeat("name", 1<<18), ""},
	}
	reordered := slices.Concat(names, names)
	slices.Reverse(reordered)
	for _, test := range tests {
		for _, candidates := range [][]string{names, reordered} {
			if got := suggest.Nearest(test.word, candidates); !slices.Equal(got, strings.Fields(test.want)) {
				t.Errorf("Nearest(%.20q) = %q, want %q", test.word, got, test.want)
			}
		}
	}
}

func TestHint(t *testing.T) {
	tests := []struct {
		word       string
		candidates []string
		want       string
	}{
		{"nmae", names, ` Did you mean "name"?`},
		{"cat", []string{"cut", "bat"}, ` Did you mean "bat" or "cut"?`},
		{"cat", []string{"cut", "bat", "hat"}, ` Did you mean "bat", "cut" or "hat"?`},
		{"zzz", []string{"draft", "done"}, " Valid: draft, done."},
		{"zzz", names[:12], " Valid: " + strings.Join(names[:12], ", ") + "."},
		{"zzz", names[:13], ""},
		{"zzz", nil, ""},
	}
	for _, test := range tests {
		if got := suggest.Hint(test.word, test.candidates).String(); got != test.want {
			t.Errorf("Hint(%q, %q) = %q, want %q", test.word, test.candidates, got, test.want)
		}
	}
}

func TestMatch(t *testing.T) {
	candidates := []string{"record_id", "record_id", "sale.order", "a.b", "a_b", "-"}
	tests := []struct{ word, want string }{
		{"recordId", "record_id"},
		{" Sale_Order\n", "sale.order"},
		{"a_b", "a_b"},
		{"a-b", ""},
		{"record_ids", ""},
		{"", ""},
	}
	for _, test := range tests {
		if got, ok := suggest.Match(test.word, candidates); got != test.want || ok != (test.want != "") {
			t.Errorf("Match(%q) = %q, %t, want %q", test.word, got, ok, test.want)
		}
	}
}
