package records_test

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// Each query works without the rule, so that the rule is what refuses it.
func TestHiddenFieldsAreRefusedOnEveryRoute(t *testing.T) {
	const partner, order, hidden = "res.partner", "sale.order", "records.hidden_field"
	for _, c := range []struct {
		name, rule string
		query      query
		want       locale.Code
	}{
		{"column", "res.partner:vat", query{model: partner, fields: "vat"}, hidden},
		{"column in other letters", "res.partner:vat", query{model: partner, fields: "VAT"}, hidden},
		{"column behind a link", "res.partner:vat", query{model: order, fields: "partner_id.vat"}, hidden},
		{"column behind a slash", "res.partner:vat", query{model: order, fields: "partner_id/vat"}, hidden},
		{"link on the way", "sale.order:partner_id", query{model: order, fields: "partner_id.name"}, hidden},
		{"filter", "res.partner:vat", query{model: partner, domain: `[["vat", "like", "FR"]]`}, hidden},
		{
			"negated filter", "res.partner:vat",
			query{model: partner, domain: `["|", ["id", "=", 1], "!", ["vat", "=", "x"]]`},
			hidden,
		},
		{"dotted filter", "res.partner:vat", query{model: order, domain: `[["partner_id.vat", "=", "x"]]`}, hidden},
		{
			"sub-domain", "res.partner:vat",
			query{model: order, domain: `[["partner_id", "any", [["vat", "=", "x"]]]]`},
			hidden,
		},
		{
			"hierarchy", "res.partner:parent_id",
			query{model: partner, domain: `[["id", "child_of", 2]]`},
			"records.hierarchy_hidden",
		},
		{"order", "res.partner:vat", query{model: partner, order: "name, vat desc"}, hidden},
		{"order in memory", "res.partner:vat", query{model: order, order: "partner_id.vat"}, hidden},
		{
			"order by a link that sorts by it", "res.country:name",
			query{model: partner, order: "country_id"},
			"records.order_by_hidden",
		},
		{"grouping", "res.partner:city", query{model: partner, groupBy: "city"}, hidden},
		{"aggregate", "res.partner:color", query{model: partner, aggregates: "color:max"}, hidden},
		{"aggregate with an alias", "res.partner:color", query{model: partner, aggregates: "x:sum(color)"}, hidden},
		{"group filter", "res.partner:vat", query{model: partner, groupBy: "city", domain: `["vat","=",1]`}, hidden},
		{"computed copy", "res.partner:email", query{model: partner, fields: "email_normalized"}, hidden},
		{"related copy", "res.partner:phone", query{model: "res.users", fields: "phone"}, hidden},
		{"inverse one2many", "res.partner:parent_id", query{model: partner, fields: "child_ids"}, hidden},
		{
			"other side of a many2many", "res.partner:category_id",
			query{model: "res.partner.category", fields: "partner_ids"},
			hidden,
		},
		{"figure in the catalog", "sale.order:amount_total", query{model: order, fields: "amount_untaxed"}, hidden},
		{"figure on lines", "sale.order:amount_total", query{model: order, fields: "order_line.price_unit"}, hidden},
		{"typo in the field", "res.partner:emial", query{model: partner}, "records.misspelt_hidden_field"},
		{"typo in the model", "res.partners:vat", query{model: order}, "records.misspelt_hiding_model"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const models = shopModels + " sale.order.line res.users res.partner.category"
			fake := newShop(t)
			if got := c.query.run(t, fake.Caller(reading(models))); got.err != nil {
				t.Fatalf("without the rule: %v", got.err)
			}
			err := c.query.run(t, fake.Caller(reading(models, c.rule))).err
			if wantCode(t, err, c.want); !fault.Is(err, fault.Denied) {
				t.Errorf("got %v, want a refusal by policy", err)
			}
		})
	}
}

func TestHiddenFieldsAreNotSentUnasked(t *testing.T) {
	for _, c := range []struct {
		name, field string
		query       query
	}{
		{"default columns", "email", query{model: "res.partner"}},
		{"all columns", "email", query{model: "res.partner", fields: "__all__"}},
		{"name search", "email", query{model: "res.partner", name: "first.example", fields: "id"}},
		{"name of a link", "vat", query{model: "sale.order", domain: `[["partner_id", "=", "Acme"]]`}},
		{"default order", "date_order", query{model: "sale.order", fields: "id"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			sent := func(rules string) bool {
				fake := newShop(t)
				if got := c.query.run(t, fake.Caller(reading(shopModels, rules))); got.err != nil {
					t.Fatal(got.err)
				}
				return strings.Contains(fmt.Sprint(fake.Requests()), c.field)
			}
			if open, hidden := sent(""), sent("res.partner:email,vat sale.order:date_order"); !open || hidden {
				t.Errorf("Odoo is sent %s: %v without the rule, and %v with it", c.field, open, hidden)
			}
		})
	}
}

func TestWhatAHiddenFieldLeavesVisible(t *testing.T) {
	for _, c := range []struct {
		name, rule string
		query      query
	}{
		{"a neighbour", "res.partner:vat", query{model: "res.partner", fields: "city"}},
		{"the display name", "res.partner:name", query{model: "res.partner", fields: "display_name"}},
		{"a quantity", "sale.order:amount_total", query{model: "sale.order.line", fields: "product_uom_qty"}},
		{"a field of another version", "res.partner:x_studio_tier", query{model: "res.partner", fields: "city"}},
	} {
		if got := c.query.run(t, newShop(t).Caller(reading(shopModels, "sale.order.line", c.rule))); got.err != nil {
			t.Errorf("%s: %v", c.name, got.err)
		}
	}
}

func TestHintsNameNoHiddenField(t *testing.T) {
	typo := query{model: "res.partner", fields: "credit_limt"}
	for rule, want := range map[string]bool{"res.partner": true, "res.partner:credit_limit": false} {
		err := typo.run(t, newShop(t).Caller(reading(rule))).err
		if wantCode(t, err, "records.unknown_field"); strings.Contains(fmt.Sprint(err), "credit_limit") != want {
			t.Errorf("under %s: got %v", rule, err)
		}
	}
}

func TestModelsAndSecretsAreClosed(t *testing.T) {
	const linked = "records.linked_model_closed"
	fake := newShop(t)
	caller := fake.Caller(reading("sale.order res.users"))
	for name, c := range map[string]struct {
		query query
		want  locale.Code
	}{
		"model":           {query{model: "res.partner"}, "records.model_closed"},
		"secret model":    {query{model: "ir.config_parameter"}, "records.secret_model"},
		"secret field":    {query{model: "sale.order", fields: "access_token"}, "records.secret_field"},
		"secret filter":   {query{model: "sale.order", domain: `["access_token", ">", "a"]`}, "records.secret_field"},
		"link to secrets": {query{model: "res.users", fields: "api_key_ids"}, "records.secret_field"},
		"linked column":   {query{model: "sale.order", fields: "partner_id.city"}, linked},
		"linked filter":   {query{model: "sale.order", domain: `["partner_id.city", "=", "Lyon"]`}, linked},
		"linked order":    {query{model: "sale.order", order: "partner_id.city"}, linked},
		"linked grouping": {query{model: "sale.order", groupBy: "partner_id.city"}, linked},
		"linked unknown":  {query{model: "sale.order", fields: "partner_id.no_such_field"}, linked},
	} {
		t.Run(name, func(t *testing.T) { wantCode(t, c.query.run(t, caller).err, c.want) })
	}
	if requests := fake.Requests(); len(requests) > 0 {
		t.Errorf("Odoo was sent %v", requests)
	}
	name := query{model: "sale.order", fields: "partner_id.name", domain: `["id", "=", 2]`}
	name.run(t, caller).wantRows(t, "[[2 Bolt]]")
}
