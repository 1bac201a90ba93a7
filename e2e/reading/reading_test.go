// Package reading tests searches, records and totals, against a real Odoo.
package reading

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// match is a condition and the ids that it must select.
type match struct {
	condition []any
	want      []int64
}

func expectMatches(t *testing.T, r *persona.Salesperson, model string, ids []int64, matches []match) {
	t.Helper()
	for _, m := range matches {
		t.Run(gt.JSON(t, m.condition), func(t *testing.T) { gt.Same(t, r.Find(t, model, ids, m.condition), m.want) })
	}
}

func TestReadingGivesWhatOdooGivesTheUser(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	customer, desk := r.NewContact(t, "Customer", gt.Args{"email": "c@example.com"}), r.NewProduct(t)
	mine := r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-07-14 10:00:00"}, desk, 10, 20.5)
	theirs := r.Admin.Create(t, "sale.order", gt.Args{"partner_id": customer, "user_id": r.Admin.ID})

	t.Run("record rules apply", func(t *testing.T) {
		gt.Same(t, r.Find(t, "sale.order", []int64{mine, theirs}), []int64{mine})
		r.Fails(t, "get_record", gt.Args{"model": "sale.order", "record_id": theirs}, "records.no_such_record")

		sales := r.Gateway.Odoo.SignIn(t, "sales", "sales-password")
		seeded := []any{[]any{"id", "<", 20}}
		want := sales.Search(t, "sale.order", seeded)
		gt.Same(t, r.Gateway.App(gt.NewKey(t, sales)).Table(t, "search_records", gt.Args{
			"model": "sale.order", "domain": seeded, "limit": 100,
		}).IDs(), want)
		if len(want) == 0 || len(want) == len(r.Admin.Search(t, "sale.order", seeded)) {
			t.Errorf("sales sees %d orders, which proves nothing", len(want))
		}
	})

	t.Run("an order is found by its customer", func(t *testing.T) {
		gt.Same(t, r.Table(t, "search_records", gt.Args{"model": "sale.order", "query": r.Tag}).IDs(), []int64{mine})
	})

	t.Run("the result has the promised shape", func(t *testing.T) {
		link := gt.Decode[struct{ URL string }](t, r.Call(t, "get_record", gt.Args{
			"model": "sale.order", "record_id": mine, "fields": "id",
		})).URL
		pattern := strings.TrimSuffix(link, fmt.Sprint(mine)) + "{id}"
		gt.Same(t, r.Call(t, "search_records", gt.Args{
			"model": "sale.order", "domain": gt.IDIn(mine), "count": true,
			"fields": []string{
				"date_order", "partner_id", "id", "origin", "partner_id.is_company", "tag_ids", "amount_untaxed",
			},
		}),
			fmt.Sprintf(`{"columns":["id","date_order","partner_id","origin","partner_id.is_company","tag_ids",`+
				`"amount_untaxed"],`+
				`"rows":[[%d,"2026-07-14T13:00:00+03:00",[%d,"%s Customer"],null,false,null,30.5]],`+
				`"has_more":false,"total":1,"url":%q}`, mine, customer, r.Tag, pattern))
	})

	t.Run("an order with its lines is one call", func(t *testing.T) {
		result := gt.Decode[gt.Args](t, r.Call(t, "get_record", gt.Args{
			"model": "sale.order", "record_id": mine,
			"fields": "partner_id.email, partner_id.id, partner_id.country_id.code, order_line.price_unit, " +
				"order_line.product_id.default_code, user_id.name",
		}))
		gt.Same(t, result["record"], gt.Args{
			"id": mine, "partner_id.email": "c@example.com", "partner_id.id": customer,
			"partner_id.country_id.code": nil,
			"order_line.price_unit":      []float64{10, 20.5}, "order_line.product_id.default_code": []string{
				r.Tag, r.Tag,
			},
			"user_id.name": r.Admin.Read(t, "res.users", r.User.ID, "name")["name"],
		})
		gt.Contains(t, fmt.Sprint(result["url"]), r.Gateway.Odoo.URL, "sale.order", fmt.Sprint(mine))
	})

	t.Run("default fields are the telling ones", func(t *testing.T) {
		for _, fields := range []any{nil, []string{}, "", "null", "[]"} {
			columns := r.Table(t, "search_records", gt.Args{
				"model": "sale.order", "fields": fields, "limit": 1,
			}).Columns
			gt.Same(t, columns[:6], []string{"id", "name", "partner_id", "date_order", "state", "amount_total"})
		}
	})

	t.Run("context and models", func(t *testing.T) {
		gt.Contains(t, r.Call(t, "get_current_context", nil),
			r.User.Login, `"time_zone":"Europe/Bucharest"`, `"groups":["Readers"]`, fmt.Sprintf(`"odoo_version":"%d`,
				r.Gateway.Odoo.Major))
		gt.SameJSON(t, r.Table(t, "list_models", gt.Args{"query": "Contacts"}).Rows,
			`[["res.partner","Contact",["read"]]]`)
		gt.Lacks(t, r.Call(t, "list_models", nil), "not.installed", "res.users")
		r.Fails(t, "search_records", gt.Args{"model": "not.installed"}, "odoo.no_such_model", "not.installed")
		gt.Contains(t, r.Call(t, "get_fields", gt.Args{"model": "sale.order"}),
			`"partner_id":{"type":"many2one","string":"Customer","relation":"res.partner","required":true`,
			`["draft","Quotation"]`)
		gt.Contains(t, r.Call(t, "get_fields", gt.Args{
			"model": "res.partner", "field_names": "email", "attributes": "type,required",
		}),
			`"fields":{"email":{"type":"char","required":false}}`)
	})

	t.Run("another language", func(t *testing.T) {
		for _, lang := range []string{"fr_FR", "fr-fr", "fr", "French"} {
			gt.Contains(t, r.Call(t, "get_fields", gt.Args{
				"model": "sale.order", "field_names": "state", "lang": lang,
			}), "Devis")
		}
		gt.Contains(t, r.Call(t, "search_records", gt.Args{"model": "res.country", "query": "allemagne", "lang": "fr"}),
			"Allemagne")
		gt.Contains(t, r.Call(t, "get_fields", gt.Args{"model": "sale.order", "field_names": "state"}), "Quotation")
		r.Fails(t, "get_fields", gt.Args{"model": "sale.order", "lang": "Klingon"},
			"records.unknown_language", "en_US", "fr_FR")
	})
}

func TestReadingUnderstandsInputAsItIsWritten(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	o := r.Gateway.Odoo
	vip := r.Admin.Create(t, "res.partner.category", gt.Args{"name": r.Tag + " VIP"})
	other := r.Admin.Create(t, "res.partner.category", gt.Args{"name": r.Tag + " Other"})
	ghent := r.NewContact(t, "Ghent", gt.Args{
		"is_company": true, "zip": "9000", "country_id": o.Ref(t, "base.be"), "category_id": []any{
			[]any{6, 0, []int64{vip, other}},
		},
	})
	clerk := r.NewContact(t, "Clerk", gt.Args{"parent_id": ghent, "type": "invoice", "country_id": o.Ref(t, "base.fr")})
	nowhere := r.NewContact(t, "Nowhere", gt.Args{"state_id": o.Ref(t, "base.state_us_5"), "user_id": r.User.ID})
	all := []int64{ghent, clerk, nowhere}

	expectMatches(t, r, "res.partner", all, []match{
		{[]any{"is_company", "=", "True"}, []int64{ghent}},
		{[]any{"zip", "==", 9000}, []int64{ghent}},
		{[]any{"Type", "=", "INVOICE"}, []int64{clerk}},
		{[]any{"id", "=", fmt.Sprint(clerk)}, []int64{clerk}},
		{[]any{"parent_id", "=", fmt.Sprint(ghent)}, []int64{clerk}},
		{[]any{"parent_id", "=", nil}, []int64{ghent, nowhere}},
		{[]any{"parent_id", "=", true}, []int64{clerk}},
		{[]any{"country_id", "=", "belgium"}, []int64{ghent}},
		{[]any{"country_id", "in", []any{"BE", o.Ref(t, "base.fr")}}, []int64{ghent, clerk}},
		{[]any{"country_id", "!=", "BE"}, []int64{clerk, nowhere}},
		{[]any{"country_id", "ilike", "Atlantis"}, []int64{}},
		{[]any{"country_id", "not ilike", "Atlantis"}, all},
		{[]any{"state_id", "=", "California (US)"}, []int64{nowhere}},
		{[]any{"user_id", "=", "me"}, []int64{nowhere}},
		{[]any{"type", "ilike", "INVOI"}, []int64{clerk}},
		{[]any{"display_name", "!=", r.Tag + " Nowhere"}, []int64{ghent, clerk}},
		{[]any{"display_name", "!=", false}, all},
		{[]any{"zip", "not =ilike", "9%"}, []int64{clerk, nowhere}},
		{[]any{"zip", "=", ""}, []int64{clerk, nowhere}},
		{[]any{"country_id.code", "=", "FR"}, []int64{clerk}},
		{[]any{"parent_id.country_id", "ilike", "belg"}, []int64{clerk}},
		{[]any{"category_id", "in", []any{vip}}, []int64{ghent}},
		{[]any{"category_id", "not ilike", "vip"}, []int64{clerk, nowhere}},
		{
			[]any{
				"child_ids", "any", []any{[]any{"type", "=", "invoice"}, []any{"name", "ilike", "clerk"}},
			}, []int64{ghent},
		},
		{[]any{"child_ids", "not any", []any{[]any{"type", "=", "invoice"}}}, []int64{clerk, nowhere}},
		{[]any{"!", []any{"child_ids.type", "=", "invoice"}}, []int64{clerk, nowhere}},
		{[]any{"id", "child_of", r.Tag + " Ghent"}, []int64{ghent, clerk}},
		{[]any{"display_name", "ilike", "nowhere"}, []int64{nowhere}},
	})

	t.Run("arguments", func(t *testing.T) {
		want := r.Call(t, "search_records", gt.Args{
			"model": "res.partner", "domain": gt.IDIn(all...), "fields": []string{"name", "zip"}, "order": "name desc",
			"limit": 2, "count": true,
		})
		python := fmt.Sprintf("[('id', 'in', (%d, %d, %d))]", ghent, clerk, nowhere)
		for _, args := range []gt.Args{
			{
				"model": "res.partner", "domain": python, "fields": "name,zip", "order": "-name", "limit": "2",
				"count": "true", "offset": "null",
			},
			{
				"Model": " Res_Partner", "domain": python, "fields": "['name', 'zip']", "order": []string{"Name DESC"},
				"limit": 2.0, "count": 1, "query": nil,
			},
		} {
			gt.Same(t, r.Call(t, "search_records", args), want)
		}
	})

	t.Run("query", func(t *testing.T) {
		query := func(model, text string) []int64 {
			return r.Table(t, "search_records", gt.Args{"model": model, "query": text, "order": "id"}).IDs()
		}
		gt.Same(t, query("res.partner", strings.ToLower(r.Tag)+" nowh"), []int64{nowhere})
		gt.Same(t, query("res.partner", r.Tag+"%here"), []int64{})
		account := r.Admin.Create(t, "res.partner.bank", gt.Args{"acc_number": r.Tag, "partner_id": ghent})
		gt.Same(t, query("res.partner.bank", r.Tag), []int64{account})
		desk := r.NewProduct(t)
		gt.Same(t, query("product.product", "["+r.Tag+"] "+r.Tag+" Desk"), []int64{desk})
	})

	t.Run("archived and nameless records", func(t *testing.T) {
		gone := r.Admin.Create(t, "res.partner", gt.Args{"type": "delivery", "parent_id": ghent, "active": false})
		gt.Same(t, r.Find(t, "res.partner", []int64{gone}), []int64{})
		gt.SameJSON(t, r.Table(t, "search_records", gt.Args{
			"model": "res.partner", "domain": gt.IDIn(gone), "fields": "name", "include_archived": true,
		}).Rows, `[[%d,null]]`, gone)
		gt.Contains(t, r.Call(t, "get_record", gt.Args{"model": "res.partner", "record_id": gone, "fields": "active"}),
			`"active":false`)
		gt.Contains(t, r.Call(t, "get_record", gt.Args{
			"model": "res.partner", "record_id": ghent, "fields": "child_ids",
		}), fmt.Sprintf(`"child_ids":[%d]`, clerk))
	})
}

func TestReadingSaysHowToMendAnArgument(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	domain := func(text string) gt.Args { return gt.Args{"domain": text} }
	for _, bad := range []struct {
		args  gt.Args
		code  locale.Code
		named string
	}{
		{gt.Args{"limt": 1}, "tools.unknown_argument", `"limit"`},
		{gt.Args{"context": gt.Args{"show_vat": true}}, "tools.unknown_argument", `"context"`},
		{gt.Args{"limit": -1}, "tools.not_natural_number", "-1"},
		{gt.Args{"company": 999999}, "records.unknown_company", "999999"},
		{gt.Args{"model": "res.partners"}, "records.model_closed", `"res.partner"`},
		{gt.Args{"model": "sale.subscription"}, "records.renamed_model", "sale.order"},
		{gt.Args{"fields": "emial"}, "records.unknown_field", `"email"`},
		{gt.Args{"fields": "tax_id"}, "records.label_for_field", "vat"},
		{gt.Args{"fields": "name.x"}, "records.not_a_link", "name"},
		{gt.Args{"query": strings.Repeat("a", 1<<20)}, "records.name_too_long", "1000"},
		{gt.Args{"order": "contact_address"}, "records.ranking_too_large", "5000"},
		{gt.Args{"order": "child_ids.name"}, "records.order_not_scalar", "child_ids"},
		{gt.Args{"order": "name; drop table x"}, "records.bad_order", "drop table x"},
		{domain(`[["cty","=","x"]]`), "records.unknown_field", `"city"`},
		{domain(`[["name","ilke","x"]]`), "domain.unknown_operator", `"ilike"`},
		{domain(`[["type","=","invoce"]]`), "records.unknown_selection_value", `"invoice"`},
		{domain(`["|",["name","=","x"]]`), "domain.too_few_operands", `"|"`},
		{domain(`[["country_id","=","Gexyz"]]`), "records.name_not_found", "Gexyz"},
		{domain(`[["country_id","=","of Belgium too"]]`), "records.hint_id", `"Belgium"`},
		{domain(`[["company_type","=","company"]]`), "records.hint_sources", "is_company"},
		{domain(`[["contact_address","ilike","x"]]`), "records.not_searchable", "contact_address"},
		{domain(`[["display_name","in",[` + strings.Repeat(`"a",`, 20_000) + `]]]`), "records.too_many_values", "500"},
		{domain(`[` + strings.Repeat(`["country_id","=","BE"],`, 51) + `]`), "records.too_many_lookups", "50"},
		{domain(`name = x`), "domain.not_a_literal", "domain:"},
		{domain(`[["create_date",">","01/02/2026"]]`), "dates.unclear_value", "01/02/2026"},
		{domain(`[["partner_latitude",">","1,250"]]`), "records.not_a_number", "1,250"},
	} {
		if bad.args["model"] == nil {
			bad.args["model"] = "res.partner"
		}
		r.Fails(t, "search_records", bad.args, bad.code, bad.named)
	}
}

func TestReadingUsesTheUsersTimeZoneAndKeepsCurrenciesApart(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	customer, desk := r.NewContact(t, "Customer", gt.Args{}), r.NewProduct(t)
	usd, eur := r.Gateway.Odoo.Ref(t, "base.USD"), r.Gateway.Odoo.Ref(t, "base.EUR")
	order := func(utc string, currency int64, price float64, validity any) int64 {
		list := r.Admin.Create(t, "product.pricelist", gt.Args{"name": r.Tag, "currency_id": currency, "active": false})
		return r.NewOrder(t, gt.Args{
			"partner_id": customer, "date_order": utc, "pricelist_id": list, "validity_date": validity,
		}, desk, price)
	}
	june := order("2026-06-30 20:59:59", usd, 1, "2026-07-14")
	july := order("2026-06-30 21:00:00", usd, 10, false) // midnight in Bucharest
	late := order("2026-07-01 20:59:59", usd, 100, "2026-07-15")
	euro := order("2026-07-01 21:00:00", eur, 1000, false)
	all := []int64{june, july, late, euro}

	expectMatches(t, r, "sale.order", all, []match{
		{[]any{"date_order", "=", "2026-07-01"}, []int64{july, late}},
		{[]any{"date_order", "!=", "2026-07-01"}, []int64{june, euro}},
		{[]any{"date_order", "<=", "2026-07-01"}, []int64{june, july, late}},
		{[]any{"date_order", ">", "2026-07-01"}, []int64{euro}},
		{[]any{"date_order", "<", "2026/07/01"}, []int64{june}},
		{[]any{"date_order", "=", "2026-Q2"}, []int64{june}},
		{[]any{"validity_date", "=", "July 2026"}, []int64{june, late}},
		{[]any{"date_order", "=", "2026-07"}, []int64{july, late, euro}},
		{[]any{"date_order", "=", "2026-07-01 00:00:00"}, []int64{july}},
		{[]any{"date_order", "=", "2026-06-30T23:00:00+02:00"}, []int64{july}},
		{[]any{"validity_date", "=", "2026-07-14T23:30:00-08:00"}, []int64{june}},
		{[]any{"validity_date", "!=", "2026-07-14"}, []int64{july, late, euro}},
		{[]any{"!", []any{"validity_date", "<", "2026-07-15"}}, []int64{july, late, euro}},
		{[]any{"state", "ilike", "quotation"}, all},
		{[]any{"validity_date", "!=", false}, []int64{june, late}},
		{[]any{"validity_date", "not in", []any{"2026-07-14", false}}, []int64{late}},
	})

	group := func(ids []int64, args gt.Args) gt.Table {
		args["model"], args["domain"] = "sale.order", gt.IDIn(ids...)
		return r.Table(t, "aggregate_records", args)
	}
	for period, want := range map[string]string{
		"day":     `[["2026-06-30",1,1],["2026-07-01",110,2]]`,
		"month":   `[["2026-06",1,1],["2026-07",110,2]]`,
		"quarter": `[["2026-Q2",1,1],["2026-Q3",110,2]]`,
		"year":    `[["2026",111,3]]`,
	} {
		table := group(all[:3], gt.Args{"groupby": "date_order:" + period, "aggregates": "amount_untaxed:sum,__count"})
		gt.SameJSON(t, table.Rows, "%s", want)
		gt.Same(t, []any{
			table.Columns, table.Currency,
		}, []any{[]string{"date_order:" + period, "amount_untaxed:sum", "__count"}, "USD"})
	}
	if week := group(all[:3], gt.Args{"groupby": "date_order:week"}).Rows; len(week) != 1 ||
		!slices.Contains([]any{"2026-06-28", "2026-06-29"}, week[0][0]) {
		t.Errorf("want one week that starts on Sunday or Monday, got %v", week)
	}
	gt.SameJSON(t, group(all, gt.Args{"groupby": "validity_date:day,date_order:year"}).Rows,
		`[["2026-07-14","2026",1],["2026-07-15","2026",1],[null,"2026",2]]`)
	gt.SameJSON(t, group(all[:3], gt.Args{
		"aggregates": "min(amount_untaxed),amount_untaxed:max,date_order:max,count",
	}).Rows, `[[1,100,"2026-07-01T23:59:59+03:00",3]]`)
	gt.SameJSON(t, group([]int64{0}, gt.Args{"aggregates": "amount_untaxed:sum,__count"}).Rows, `[[null,0]]`)
	gt.SameJSON(t, group(all, gt.Args{"groupby": "date_order:month", "order": "__count desc"}).Rows,
		`[["2026-07",3],["2026-06",1]]`)

	mixed := group(all, gt.Args{"aggregates": "amount_untaxed:sum", "order": "amount_untaxed:sum"})
	gt.SameJSON(t, mixed.Rows, `[[111,[%d,"USD"]],[1000,[%d,"EUR"]]]`, usd, eur)
	gt.Contains(t, mixed.Note, "several currencies")
	prices := gt.Args{
		"model": "sale.order.line", "domain": []any{[]any{"order_id", "in", all}}, "aggregates": "price_unit:avg",
		"order": "price_unit:avg",
	}
	gt.SameJSON(t, r.Table(t, "aggregate_records", prices).Rows, `[[37,[%d,"USD"]],[1000,[%d,"EUR"]]]`, usd, eur)
	firstPage := group(all, gt.Args{"groupby": "date_order:month", "aggregates": "amount_untaxed:sum", "limit": 1})
	gt.Same(t, []any{
		firstPage.Currency, firstPage.HasMore, firstPage.Columns[2:],
	}, []any{"", true, []string{"currency_id"}})
}

func TestReadingPagesStablyWithinTheBudget(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)

	t.Run("ties do not repeat or lose rows", func(t *testing.T) {
		domain := []any{[]any{"city", "=", "Porto"}, []any{"is_company", "=", true}, []any{"id", "<", 4000}}
		var got []int64
		for offset, more := 0, true; more; {
			page := r.Table(t, "search_records", gt.Args{
				"model": "res.partner", "domain": domain, "fields": "city", "order": "city", "limit": 70,
				"offset": offset,
			})
			got, offset, more = append(got, page.IDs()...), page.NextOffset, page.HasMore
		}
		gt.Same(t, got, slices.Sorted(slices.Values(r.User.Search(t, "res.partner", domain))))
	})

	t.Run("a result stays under 50 KB and says how to go on", func(t *testing.T) {
		long := r.NewContact(t, "Long", gt.Args{
			"comment": strings.Repeat(`é<b>"x"</b> `, 9000), "image_1920": gt.PixelPNG,
		})
		text := r.Call(t, "get_record", gt.Args{
			"model": "res.partner", "record_id": long, "fields": []string{"__all__"},
		})
		gt.Contains(t, text, "Cut to fit", fmt.Sprintf("odoo://record/res.partner/%d/image_1920", long))
		gt.Lacks(t, text, gt.PixelPNG[:20])

		wide := r.Call(t, "search_records", gt.Args{
			"model": "res.partner", "domain": `[["city","=","Porto"]]`, "limit": 9000,
			"fields": "name,email,street,phone,country_id,create_date",
		})
		page := gt.Decode[gt.Table](t, wide)
		if len(text) > 50_000 || len(wide) > 50_000 || len(wide) < 40_000 || !page.HasMore ||
			page.NextOffset != len(page.Rows) {
			t.Errorf("%d and %d bytes; %d rows, has_more %t, next_offset %d", len(text), len(wide), len(page.Rows),
				page.HasMore, page.NextOffset)
		}
		gt.Contains(t, page.Note, "next_offset", "at most 500")
	})

	t.Run("settings shape results", func(t *testing.T) {
		parent := r.NewContact(t, "Parent", gt.Args{"is_company": true})
		for _, name := range []string{"A", "B", "C"} {
			r.NewContact(t, name, gt.Args{"parent_id": parent})
		}
		r.Gateway.Apply(t, `settings: {default_limit: 3, max_limit: 4, default_fields: 2, related_items: 2}`)
		usual, most := r.Table(t, "search_records", gt.Args{"model": "res.partner"}), r.Table(t, "search_records",
			gt.Args{"model": "res.partner", "limit": 9})
		gt.Same(t, []int{len(usual.Rows), len(usual.Columns), len(most.Rows)}, []int{3, 3, 4})
		gt.Contains(t, r.Call(t, "get_record", gt.Args{
			"model": "res.partner", "record_id": parent, "fields": "child_ids.name",
		}),
			fmt.Sprintf(`["%s A","%[1]s B"]`, r.Tag), "only its first 2 items")
	})
}

func TestReadingSkipsOnlyChosenFieldsThatOdooCannotCompute(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ReadPolicy)
	app := g.App(gt.NewKey(t, g.Odoo.NewUser(t)))
	args := gt.Args{"model": "res.partner", "record_id": g.Odoo.Ref(t, "base.res_partner_2"), "fields": "__all__"}
	note := gt.Decode[struct{ Note string }](t, app.Call(t, "get_record", args)).Note
	_, skipped, ok := strings.Cut(note, "cannot compute them for you: ")
	if !ok {
		t.Fatalf("an employee without apps cannot read all of a contact, yet the note is %q", note)
	}
	args["fields"] = strings.FieldsFunc(skipped, func(r rune) bool { return r == ',' || r == '.' })[0]
	app.Fails(t, "get_record", args, "odoo.refused", "not allowed to access")
}

func TestReadingChoosesTheCompanyPerCall(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	first := r.Gateway.Odoo.Ref(t, "base.main_company")
	second := r.Admin.Search(t, "res.company", []any{[]any{"name", "ilike", "Chicago"}})[0]
	r.Admin.Write(t, "res.users", r.User.ID, gt.Args{"company_ids": []any{[]any{4, second, 0}}})
	desk := r.NewProduct(t)
	for company, cost := range map[int64]float64{first: 11, second: 22} {
		r.Admin.Call(t, nil, "product.product", "write", []any{[]int64{desk}, gt.Args{"standard_price": cost}},
			gt.Args{"context": gt.Args{"allowed_company_ids": []int64{company}}})
	}
	var calls sync.WaitGroup
	for company, want := range map[any]float64{nil: 11, first: 11, second: 22, "chicago": 22} {
		calls.Go(func() {
			text, _ := r.Try(t, "get_record", gt.Args{
				"model": "product.product", "record_id": desk, "fields": "standard_price", "company": company,
			})
			gt.Contains(t, text, fmt.Sprintf(`"standard_price":%v}`, want))
		})
	}
	calls.Wait()
	r.Fails(t, "get_record", gt.Args{"model": "product.product", "record_id": desk, "company": "Company"},
		"records.unknown_company", "Chicago")
}
