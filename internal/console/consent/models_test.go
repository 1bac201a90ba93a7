package consent

import "testing"

func TestPlural(t *testing.T) {
	for label, want := range map[string]string{
		"Sales Order Line": "Sales order lines", "Product Unit of Measure": "Product units of measure",
		"Currency": "Currencies", "Tax": "Taxes", "Partner Tags": "Partner tags", "Survey": "Surveys",
		"Lead UTM Source": "Lead UTM sources", "sale order": "Sale orders",
	} {
		if got := plural(label); got != want {
			t.Errorf("%q became %q, want %q", label, got, want)
		}
	}
}
