package records_test

import (
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odoofake"
)

func TestDomainsSelectWhatWasMeant(t *testing.T) {
	fake := newShop(t)
	fake.Set("sale.order", 3, odoo.Values{"user_id": odoofake.UserID})
	fake.Add("sale.order", odoo.Values{"name": "S4", "partner_id": dormant, "state": "cancel"})
	caller := fake.Caller(reading(shopModels))
	caller.User.Zone = time.FixedZone("", 2*60*60)
	for condition, want := range map[string][]int64{
		`["partner_id", "=", "acme"]`:                {1, 3},
		`["partner_id", "!=", "Acme"]`:               {2, 4},
		`["partner_id", "in", ["Bolt", 2]]`:          {1, 2, 3},
		`["partner_id", "in", ["Dormant"]]`:          {4},
		`["partner_id", "=", "3"]`:                   {2},
		`["partner_id", "in", "2, 3"]`:               {1, 2, 3},
		`["partner_id", "ilike", "olt"]`:             {2},
		`["partner_id", "child_of", "Acme"]`:         {1, 3},
		`["partner_id.country_id", "=", "BE"]`:       {2},
		`["user_id", "=", "me"]`:                     {3},
		`["user_id", "=", true]`:                     {3},
		`["state", "=", "Quotation"]`:                {3},
		`["state", "in", "draft,cancel"]`:            {3, 4},
		`["amount_total", ">", "99,5"]`:              {1, 2},
		`["date_order", "=", "2026-07"]`:             {1, 2},
		`["date_order", "<=", "2026-07-14"]`:         {1, 2},
		`["date_order", ">", "2026-07-14"]`:          {3},
		`["date_order", "<", "2026-07-14 14:00"]`:    {1},
		`["date_order", "in", ["Q3 2026", "false"]]`: {1, 2, 3, 4},
	} {
		t.Run(condition, func(t *testing.T) {
			query{model: "sale.order", domain: condition, fields: "id", order: "id"}.run(t, caller).wantIDs(t, want...)
		})
	}
}

func TestUnclearDomainsAreRefused(t *testing.T) {
	fake := newShop(t)
	fake.Add("res.partner", odoo.Values{"name": "3"})
	caller := fake.Caller(reading(shopModels))
	for condition, want := range map[string]locale.Code{
		`["partner_id", "=", "Nobody"]`:           "records.name_not_found",
		`["partner_id", "=", "Acme Ltd"]`:         "records.hint_id",
		`["partner_id", "=", "Acm_"]`:             "records.name_not_found",
		`["partner_id", "=", "3"]`:                "records.id_or_name",
		`["partner_id", ">", "Acme"]`:             "records.operator_on_name",
		`["partner_id", "in", "Acme, Inc"]`:       "records.one_or_several",
		`["order_line", ">", 0]`:                  "records.operator_on_list",
		`["name", "=", "false"]`:                  "records.quoted_empty",
		`["name", "like", "S*"]`:                  "records.star_wildcard",
		`["name.id", "=", 1]`:                     "records.not_a_link",
		`["date_order.month", "=", 7]`:            "records.date_not_a_link",
		`["date_order", "like", "2026"]`:          "records.operator_on_date",
		`["date_order", ">", "01/02/2026"]`:       "dates.unclear_value",
		`["date_order", ">", false]`:              "records.date_needed",
		`["state", "=", "paid"]`:                  "records.unknown_selection_value",
		`["amount_total", ">", "1,250"]`:          "records.not_a_number",
		`["amount_total", ">", "amount_untaxed"]`: "records.field_comparison",
		`["invoice_count", ">", 0]`:               "records.not_searchable",
		`["customer", "=", 2]`:                    "records.label_for_field",
		`["colour", "=", 2]`:                      "records.unknown_field",
	} {
		t.Run(condition, func(t *testing.T) {
			wantCode(t, query{model: "sale.order", domain: condition}.run(t, caller).err, want)
		})
	}
}

func TestNamesAreFoundAsPeopleSayThem(t *testing.T) {
	fake := newShop(t)
	desk := fake.Add("product.template", odoo.Values{"name": "Standing Desk"})
	fake.Add("product.template", odoo.Values{"name": "Desk 17"})
	caller := fake.Caller(reading(shopModels, "product.template"))
	for _, c := range []struct {
		model, name string
		want        []int64
		loose       bool
	}{
		{"res.partner", "CME", []int64{acme}, false},
		{"res.partner", "first.example", []int64{acme}, false},
		{"res.partner", "%", nil, false},
		{"sale.order", "Bolt", []int64{2}, false},
		{"product.template", "desks standing", []int64{desk}, true},
		{"product.template", "Desk 7", nil, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := query{model: c.model, name: c.name, fields: "id"}.run(t, caller)
			if found.wantIDs(t, c.want...); localetest.Says(found.notes, "notes.loose_match") != c.loose {
				t.Errorf("got the notes %q", found.notes)
			}
		})
	}
}
