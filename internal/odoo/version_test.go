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

func TestTidyKeepsOnlyWhatSpeaksToAPerson(t *testing.T) {
	for message, want := range map[string]string{
		"You cannot delete a posted entry.\n\n  Cancel it first.":                    "You cannot delete a posted entry.\nCancel it first.",
		"Select a journal from the list.":                                            "Select a journal from the list.",
		"Bad template\nTraceback (most recent call last):\n  File \"/a.py\", line 1": "Bad template",
		"It failed: SELECT \"a\".id FROM \"a\" WHERE x = 'secret'":                   "It failed:",
		"duplicate key\nDETAIL: Key (vat)=(BE1) already exists.":                     "duplicate key",
		"No such file: '/var/lib/odoo/filestore/ab'":                                 "No such file: '[path]'",
		"INV/2026/0001 is at /my/invoices/1?access_token=abc":                        "INV/2026/0001 is at /my/invoices/1?access_token=hidden",
	} {
		if got := cleanMessage(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
