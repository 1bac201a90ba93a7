package relevance

import (
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	texts := []string{
		"Invoice date", "Invoices are paid within thirty days", "Not Paid", "Delivery address", "Factură restantă",
		"Kundenrechnung", "顧客請求書", "Category", "Cat",
	}
	for question, want := range map[string][]string{
		"unpaid invoices":           {"Invoices are paid within thirty days", "Invoice date", "Not Paid"},
		"where are the deliveries?": {"Delivery address"},
		"FACTURI restante":          {"Factură restantă"},
		"Rechnung":                  {"Kundenrechnung"},
		"請求書":                       {"顧客請求書"},
		"cats":                      {"Cat"},
		"categories":                {"Category"},
		"nothing":                   {},
		"?":                         {},
	} {
		query := Parse(question)
		if got := Best(texts, func(text string) Match { return query.Match(Part{text, 1}) }); !slices.Equal(got, want) {
			t.Errorf("%q found %q, want %q", question, got, want)
		}
	}
}
