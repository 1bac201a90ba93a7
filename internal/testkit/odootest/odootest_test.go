package odootest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMissingEnvironmentNamesTheFix(t *testing.T) {
	t.Parallel()
	_, err := fromEnvironment(func(string) string { return "" })
	if err == nil || !strings.Contains(err.Error(), "make test") {
		t.Fatalf("got %v, want an error that names `make test`", err)
	}
}

func TestRecords(t *testing.T) {
	t.Parallel()
	o := Open(t)
	u := o.NewUser(t, "base.group_partner_manager")

	name := uniqueName("contact")
	id := u.Create(t, "res.partner", map[string]any{"name": name})
	u.Write(t, "res.partner", id, map[string]any{"city": "Oslo"})
	if got := o.Admin().Read(t, "res.partner", id, "city")["city"]; got != "Oslo" {
		t.Errorf("city is %v, want Oslo", got)
	}
	if got := u.Search(t, "res.partner", []any{[]any{"name", "=", name}}); !slices.Equal(got, []int64{id}) {
		t.Errorf("search found %v, want [%d]", got, id)
	}

	var refusal *Error
	err := u.Try(t, nil, "ir.config_parameter", "search", []any{[]any{}}, nil)
	if !errors.As(err, &refusal) || refusal.Name != "odoo.exceptions.AccessError" {
		t.Errorf("reading system parameters gave %v, want an AccessError", err)
	}
}

func TestUsers(t *testing.T) {
	t.Parallel()
	o := Open(t)
	for portal, u := range map[bool]*User{false: o.NewUser(t), true: o.NewUser(t, "base.group_portal")} {
		got := o.Admin().Read(t, "res.users", u.ID, "share", "tz", "lang")
		if got["share"] != portal || got["tz"] != "Europe/Bucharest" || got["lang"] != "en_US" {
			t.Errorf("portal %v: Odoo has %v", portal, got)
		}
		if id := o.SignIn(t, u.Login, u.Password).ID; id != u.ID {
			t.Errorf("portal %v: signed in as user %d, want %d", portal, id, u.ID)
		}
	}
}

func TestGroups(t *testing.T) {
	t.Parallel()
	o := Open(t)
	u, group := o.NewUser(t), o.NewGroup(t)
	args := []any{group}
	if o.Major >= 18 {
		args = []any{[]int64{u.ID}, group}
	}
	member := func() (yes bool) {
		u.Call(t, &yes, "res.users", "has_group", args, nil)
		return yes
	}

	if o.AddToGroup(t, u, group); !member() {
		t.Error("not a member after AddToGroup")
	}
	if o.RemoveFromGroup(t, u, group); member() {
		t.Error("still a member after RemoveFromGroup")
	}
}

func TestAPIKeys(t *testing.T) {
	t.Parallel()
	o := Open(t)
	u := o.NewUser(t)
	accepted := func(key string) bool {
		var uid any
		params := map[string]any{"service": "common", "method": "login", "args": []any{o.DB, u.Login, key}}
		if err := newBrowser(o.URL).rpc("/jsonrpc", params, &uid); err != nil {
			t.Fatal(err)
		}
		return uid == float64(u.ID)
	}

	// Odoo asks for the password the first time only.
	first, second := u.NewAPIKey(t), u.NewAPIKey(t)
	if !accepted(first) || !accepted(second) {
		t.Error("Odoo refuses a new key")
	}
	o.SignIn(t, u.Login, u.Password).DeleteAPIKeys(t)
	if accepted(first) || accepted(second) {
		t.Error("Odoo accepts a deleted key")
	}
}

func TestTOTP(t *testing.T) {
	t.Parallel()
	o := Open(t)
	u := o.NewUser(t)
	u.EnableTOTP(t)

	if err := o.user(u.Login, u.Password).signIn(); err == nil {
		t.Error("the password alone still signs in")
	}
	u.browser, u.signedIn = newBrowser(o.URL), false
	if got := u.Read(t, "res.users", u.ID, "totp_enabled"); got["totp_enabled"] != true {
		t.Errorf("after signing in with a code, Odoo has %v", got)
	}
}

// The tests below hold scripts/lab to what other packages expect of it.

func TestSeed(t *testing.T) {
	t.Parallel()
	o := Open(t)
	admin, sales := o.Admin(), o.SignIn(t, "sales", "sales-password")

	// Other tests only add orders, so reading these first keeps the comparison sound.
	own := sales.Search(t, "sale.order", nil)
	if all := admin.Search(t, "sale.order", nil); len(own) == 0 || len(own) >= len(all) {
		t.Errorf("sales sees %d of %d orders, want some but not all", len(own), len(all))
	}
	if n := len(admin.Search(t, "res.partner", nil)); n < 5000 {
		t.Errorf("%d contacts, want at least 5000", n)
	}
	if admin.Read(t, "res.currency", o.Ref(t, "base.EUR"), "active")["active"] != true {
		t.Error("EUR is not active")
	}
	var countries []struct{ Name string }
	admin.Call(t, &countries, "res.country", "read", []any{
		o.Ref(t, "base.de"), []string{"name"},
	}, withContext("lang", "fr_FR"))
	if countries[0].Name != "Allemagne" {
		t.Errorf("Germany in French is %q", countries[0].Name)
	}
}

func TestInvoiceIsPaidAndPrinted(t *testing.T) {
	t.Parallel()
	LockInvoices(t)
	LockPrinting(t)
	o := Open(t)
	admin := o.Admin()
	invoice := admin.Create(t, "account.move", map[string]any{
		"move_type":        "out_invoice",
		"partner_id":       admin.Create(t, "res.partner", map[string]any{"name": uniqueName("customer")}),
		"invoice_line_ids": []any{[]any{0, 0, map[string]any{"name": "Advice", "quantity": 1, "price_unit": 100}}},
	})
	admin.Call(t, nil, "account.move", "action_post", []any{invoice}, nil)

	selected := map[string]any{
		"context": map[string]any{"active_model": "account.move", "active_ids": []int64{invoice}},
	}
	var payment int64
	admin.Call(t, &payment, "account.payment.register", "create", []any{map[string]any{}}, selected)
	admin.Call(t, nil, "account.payment.register", "action_create_payments", []any{payment}, selected)
	if state := admin.Read(t, "account.move", invoice, "payment_state")["payment_state"]; state != "paid" {
		t.Errorf("the invoice is %v, want paid", state)
	}

	pdf, err := admin.browser.send(http.MethodGet, fmt.Sprintf("/report/pdf/account.report_invoice/%d", invoice),
		"", nil, http.StatusOK)
	if err != nil || !bytes.HasPrefix(pdf, []byte("%PDF-")) {
		t.Errorf("printing gave %.20q, %v", pdf, err)
	}
}

func TestDatabasesListed(t *testing.T) {
	t.Parallel()
	o := Open(t)
	for address, want := range map[string][]string{
		o.URL:                              {o.DB},
		os.Getenv("ODOO_TEST_MULTIDB_URL"): {o.DB, o.DB + "_localhost"},
	} {
		var got []string
		if err := newBrowser(address).rpc("/web/database/list", map[string]any{}, &got); err != nil ||
			!slices.Equal(got, want) {
			t.Errorf("%s lists %v, %v; want %v", address, got, err, want)
		}
	}
}
