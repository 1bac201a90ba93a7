package tools

import (
	"testing"

	"odoo-mcpd/internal/kit/fault"
)

func TestParseDocumentID(t *testing.T) {
	for text, want := range map[string]string{
		" sale.order/26 ":                                  "sale.order/26",
		"sale.order, 26":                                   "sale.order/26",
		"odoo://sale.order/record/26":                      "sale.order/26",
		"https://odoo.example/odoo/sale.order/26":          "sale.order/26",
		"https://odoo.example/web#model=sale.order&id=26":  "sale.order/26",
		"odoo://attachment/7":                              "ir.attachment/7",
		"ir.attachment/7?offset=40000":                     "ir.attachment/7?offset=40000",
		"account.move?query=Acme+%26+Sons+unpaid+invoices": "account.move?query=Acme+%26+Sons+unpaid+invoices",
		"models": "models",
	} {
		if id, err := parseDocumentID(text); err != nil || id.String() != want {
			t.Errorf("%q is %s (%v), want %s", text, id, err, want)
		}
	}
	for _, text := range []string{"", "26", "S00026", "sale.order", "sale.order/0", "sale.order/1?offset=-1"} {
		if id, err := parseDocumentID(text); !fault.Has(err, "search.bad_id") {
			t.Errorf("%q is %s (%v)", text, id, err)
		}
	}
}

func FuzzParseDocumentID(f *testing.F) {
	f.Add("sale.order/26?offset=3")
	f.Add("sale.order?query=a+b")
	f.Fuzz(func(t *testing.T, text string) {
		id, err := parseDocumentID(text)
		if again, _ := parseDocumentID(id.String()); err == nil && again != id {
			t.Errorf("%#v comes back as %#v", id, again)
		}
	})
}
