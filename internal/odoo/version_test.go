package odoo

import "testing"

func TestVersion(t *testing.T) {
	for name, want := range map[string]string{
		"14.0": "/web#model=sale.order&id=7", "17.0+e": "/web#model=sale.order&id=7",
		"18.0-20250101": "/odoo/sale.order/7", "saas~19.1+e": "/odoo/sale.order/7", "13.0": "", "nginx": "",
	} {
		got := ""
		if version, err := parseVersion(name); err == nil {
			got = version.recordPath("sale.order", 7)
		}
		if got != want {
			t.Errorf("Odoo %s shows a record at %q, want %q", name, got, want)
		}
	}
}
