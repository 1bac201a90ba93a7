package records_test

import (
	"errors"
	"fmt"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/testkit/odoofake"
)

func newResolver(t *testing.T, fake *odoofake.Odoo, group string) *records.Resolver {
	t.Helper()
	reader, err := records.OpenUnfiltered(t.Context(), fake, fake.Caller(group), records.CompanyLang{})
	if err != nil {
		t.Fatal(err)
	}
	return reader.NewResolver()
}

func TestResolverFindsOneRecord(t *testing.T) {
	fake := odoofake.New(t)
	acme := fake.Add("res.partner", odoo.Values{"name": "Acme", "ref": "A-1", "vat": "BE0477472701"})
	fake.Add("res.partner", odoo.Values{"name": "Twin"})
	fake.Add("res.partner", odoo.Values{"name": "twin"})
	coded := fake.Add("res.partner", odoo.Values{"name": "400000"})
	fake.Add("res.partner", odoo.Values{"name": "3"})
	archived := fake.Add("res.partner", odoo.Values{"name": "Gone", "active": false})
	desk := fake.Add("product.product", odoo.Values{"name": "Desk", "default_code": "FURN_1"})
	for _, c := range []struct {
		name, model string
		given       any
		want        int64
		code        locale.Code
	}{
		{"id", "res.partner", float64(acme), acme, ""},
		{"pair", "res.partner", []any{acme, "Any name"}, acme, ""},
		{"object", "res.partner", map[string]any{"id": acme, "display_name": "Acme"}, acme, ""},
		{"name in any case", "res.partner", " aCME ", acme, ""},
		{"reference", "res.partner", "A-1", acme, ""},
		{"id in quotes", "res.partner", fmt.Sprint(acme), acme, ""},
		{"name of digits", "res.partner", "400000", coded, ""},
		{"archived by id", "res.partner", archived, archived, ""},
		{"product as displayed", "product.product", "[FURN_1] Desk", desk, ""},
		{"the caller", "res.users", "me", odoofake.UserID, ""},
		{"archived by name", "res.partner", "Gone", 0, "records.link_not_found"},
		{"part of a name", "res.partner", "Acm", 0, "records.hint_nearest"},
		{"wildcard", "res.partner", "Acm_", 0, "records.link_not_found"},
		{"hidden identifier", "res.partner", "BE0477472701", 0, "records.hint_find_or_create"},
		{"country", "res.country", "USA", 0, "catalog.country_code"},
		{"namesakes", "res.partner", "Twin", 0, "records.link_ambiguous"},
		{"both a name and an id", "res.partner", "3", 0, "records.link_ambiguous"},
		{"unknown id", "res.partner", int64(99), 0, "records.no_such_record"},
		{"unknown id in quotes", "res.partner", "99", 0, "records.no_such_record"},
		{"two ids", "res.partner", []any{acme, coded}, 0, "records.bad_link"},
		{"fraction", "res.partner", 2.5, 0, "records.bad_link"},
		{"blank", "res.partner", " ", 0, "records.bad_link"},
		{"object with values", "res.partner", map[string]any{"id": acme, "city": "Oslo"}, 0, "records.bad_link"},
		{"secret model by id", "ir.config_parameter", int64(1), 0, "records.secret_model"},
		{"secret model by name", "ir.config_parameter", "database.secret", 0, "records.secret_model"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var link odoo.Link
			ref, err := records.ParseRef(c.model, c.given)
			if err == nil {
				resolver := newResolver(t, fake, `models: {res.partner: {allow: [read], hide: [vat]}}`)
				link, err = resolver.Link(t.Context(), ref)
			}
			if link.ID != c.want || c.code == "" && (err != nil || link.Name == "") ||
				c.code != "" && !fault.Has(err, c.code) {
				t.Errorf("got %v, %v, want %d %s", link, err, c.want, c.code)
			}
		})
	}
}

func TestResolverLoadsTogether(t *testing.T) {
	fake := odoofake.New(t)
	fake.Add("res.partner", odoo.Values{"name": "Acme"})
	var refs []records.Ref
	for i := range 20 {
		for _, model := range []string{"res.partner", "product.product"} {
			refs = append(refs, records.Ref{Model: model, ID: fake.Add(model, odoo.Values{"name": fmt.Sprint("N", i)})})
		}
		refs = append(refs, records.Ref{Model: "res.partner", Name: "Acme"})
	}
	secret := records.Ref{Model: "ir.config_parameter", ID: 1}
	resolver := newResolver(t, fake, `models: {res.partner: {allow: [read]}}`)
	if err := resolver.Load(t.Context(), append(refs, secret)...); err != nil {
		t.Fatal(err)
	}
	for _, ref := range refs {
		if _, err := resolver.Link(t.Context(), ref); err != nil {
			t.Errorf("%v: %v", ref, err)
		}
	}
	if _, err := resolver.Link(t.Context(), secret); !fault.Has(err, "records.secret_model") {
		t.Errorf("got %v for a secret model", err)
	}
	if requests := fake.Requests(); len(requests) != 3 {
		t.Errorf("got %d requests, want one for the name and one for each model", len(requests))
	}
}

func TestResolverAsksAgainAfterAnOutage(t *testing.T) {
	for _, method := range []string{"search", "search_read"} {
		fake := odoofake.New(t)
		outage := errors.New("outage")
		fake.Fail = func(request odoofake.Request) error { return map[string]error{method: outage}[request.Method] }
		resolver := newResolver(t, fake, `models: {res.partner: {allow: [read]}}`)
		ann := records.Ref{Model: "res.partner", Name: "Ann"}
		if err := resolver.Load(t.Context(), ann); !errors.Is(err, outage) {
			t.Errorf("%s fails: got %v", method, err)
		}
		fake.Fail = nil
		if link, err := resolver.Link(t.Context(), ann); link.ID != odoofake.UserPartnerID {
			t.Errorf("%s works again: got %v, %v", method, link, err)
		}
	}
}
