package odoo

import "testing"

func TestCleanMessageKeepsOnlyWhatSpeaksToAPerson(t *testing.T) {
	for _, c := range []struct{ message, want string }{
		{
			"You cannot delete a posted entry.\n\n  Cancel it first.",
			"You cannot delete a posted entry.\nCancel it first.",
		},
		{"Select a journal from the list.", "Select a journal from the list."},
		{"Bad template\nTraceback (most recent call last):\n  File \"/a.py\", line 1", "Bad template"},
		{"It failed: SELECT \"a\".id FROM \"a\" WHERE x = 'secret'", "It failed:"},
		{"duplicate key\nDETAIL: Key (vat)=(BE1) already exists.", "duplicate key"},
		{"No such file: '/var/lib/odoo/filestore/ab'", "No such file: '[path]'"},
		{
			"INV/2026/0001 is at /my/invoices/1?access_token=abc",
			"INV/2026/0001 is at /my/invoices/1?access_token=hidden",
		},
	} {
		if got := cleanMessage(c.message); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyAnExceptionAfterTheCommitMayHaveActed(t *testing.T) {
	for name, want := range map[string]bool{
		"smtplib.SMTPServerDisconnected": true, "odoo.exceptions.UserError": false, "builtins.ValueError": false,
	} {
		if got := MayHaveActed(exception{Name: name}.fault()); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}
