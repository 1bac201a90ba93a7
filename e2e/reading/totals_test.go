package reading

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// sale is an order as the witness reads it from Odoo, record by record.
type sale struct {
	customer, amount float64
	// keys has the values of each grouping that the test uses. A link is its name.
	keys map[string][]string
}

func readSales(t *testing.T, r *persona.Salesperson, ids []int64) (sales []sale) {
	read := func(model string, ids any, fields ...string) (found []map[string]any) {
		r.User.Call(t, &found, model, "read", []any{ids, fields}, nil)
		return found
	}
	for _, order := range read("sale.order", ids, "partner_id", "amount_untaxed", "validity_date") {
		customer := order["partner_id"].([]any)
		contact := read("res.partner", customer[:1], "country_id", "city", "category_id", "is_company")[0]
		keys := map[string][]string{"validity_date:day": {nameOf(order["validity_date"])}, "partner_id.category_id": {""}}
		for _, field := range []string{"country_id", "city", "is_company"} {
			keys["partner_id."+field] = []string{nameOf(contact[field])}
		}
		for i, tag := range read("res.partner.category", contact["category_id"], "name") {
			keys["partner_id.category_id"] = append(keys["partner_id.category_id"][:i], nameOf(tag["name"]))
		}
		sales = append(sales, sale{customer[0].(float64), order["amount_untaxed"].(float64), keys})
	}
	return sales
}

func nameOf(value any) string {
	if link, ok := value.([]any); ok {
		value = link[1]
	}
	if value == nil || value == false {
		return ""
	}
	return fmt.Sprint(value)
}

var measures = []string{
	"amount_untaxed:sum", "amount_untaxed:avg", "amount_untaxed:min", "amount_untaxed:max", "__count",
	"partner_id:count_distinct",
}

// measure works out the measures, to four decimals.
func measure(sales []sale) string {
	var sum float64
	var amounts []float64
	customers := map[float64]bool{}
	for _, s := range sales {
		sum, amounts, customers[s.customer] = sum+s.amount, append(amounts, s.amount), true
	}
	count := float64(len(sales))
	return fmt.Sprintf("%.4f", []any{
		sum, sum / count, slices.Min(amounts), slices.Max(amounts), count, float64(len(customers)),
	})
}

func TestTotalsEqualWhatTheRecordsAddUpTo(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	o, desk := r.Gateway.Odoo, r.NewProduct(t)
	tag := func(name string) int64 {
		return r.Admin.Create(t, "res.partner.category", gt.Args{"name": r.Tag + name})
	}
	gold, shop, belgium, france := tag("gold"), tag("shop"), o.Ref(t, "base.be"), o.Ref(t, "base.fr")
	contact := func(name string, country, city any, tags ...int64) int64 {
		return r.NewContact(t, name, gt.Args{
			"country_id": country, "city": city, "is_company": name == "A",
			"category_id": []any{[]any{6, 0, append([]int64{}, tags...)}},
		})
	}
	a, b := contact("A", france, "Lyon", gold, shop), contact("B", belgium, "Ghent", gold)
	c, d := contact("C", france, "Arles", shop), contact("D", false, false)
	pricelist := func(currency string) int64 {
		return r.Admin.Create(t, "product.pricelist", gt.Args{
			"name": r.Tag, "currency_id": o.Ref(t, currency), "active": false,
		})
	}
	order := func(customer int64, utc string, price float64, list int64) int64 {
		return r.NewOrder(t, gt.Args{
			"partner_id": customer, "date_order": utc, "validity_date": utc[:7] + "-28", "pricelist_id": list,
		}, desk, price)
	}
	usd := pricelist("base.USD")
	dollars := []int64{
		order(a, "2025-12-31 22:00:00", 100.1, usd), // already 2026 in Bucharest
		order(a, "2026-02-10 12:00:00", 200.2, usd),
		order(b, "2026-02-11 12:00:00", 40, usd),
		order(c, "2025-01-15 12:00:00", 7, usd),
		order(a, "2025-03-31 20:59:59", 50, usd),
		order(d, "2025-03-31 21:00:00", 1000, usd), // April
	}
	euro := order(b, "2025-02-01 12:00:00", 9, pricelist("base.EUR"))
	r.Admin.Write(t, "res.partner", c, gt.Args{"active": false})
	sales := readSales(t, r, dollars)

	aggregate := func(t *testing.T, args gt.Args, conditions ...any) gt.Table {
		t.Helper()
		all := gt.Args{"model": "sale.order", "domain": append(gt.IDIn(dollars...), conditions...)}
		maps.Copy(all, args)
		return r.Table(t, "aggregate_records", all)
	}
	for _, key := range slices.Sorted(maps.Keys(sales[0].keys)) {
		for having, least := range map[string]int{"": 1, "count(*) > 1 and sum(amount_untaxed) >= 0": 2} {
			t.Run(key+" "+having, func(t *testing.T) {
				members, want, kept := map[string][]sale{}, map[string]string{}, []sale{}
				for _, s := range sales {
					for _, value := range s.keys[key] {
						members[value] = append(members[value], s)
					}
				}
				for _, s := range sales {
					values := slices.DeleteFunc(slices.Clone(s.keys[key]), func(v string) bool {
						return len(members[v]) < least
					})
					for _, value := range values {
						want[value] = measure(members[value])
					}
					if len(values) > 0 {
						kept = append(kept, s)
					}
				}
				got := map[string]string{}
				for offset, more := 0, true; more; offset += 2 {
					page := aggregate(t, gt.Args{
						"groupby": key, "aggregates": measures, "having": having, "limit": 2, "offset": offset,
					})
					for _, row := range page.Rows {
						got[nameOf(row[0])] = fmt.Sprintf("%.4f", row[1:])
					}
					var totals []any
					for _, name := range measures {
						totals = append(totals, page.Totals[name])
					}
					gt.Same(t, fmt.Sprintf("%.4f", totals), measure(kept))
					more = page.HasMore
				}
				gt.Same(t, got, want)
			})
		}
	}

	t.Run("along links, in the same order on every version", func(t *testing.T) {
		lines := func(groupBy, order string) [][]any {
			return r.Table(t, "aggregate_records", gt.Args{
				"model": "sale.order.line", "domain": []any{[]any{"order_id", "in", dollars}}, "groupby": groupBy,
				"order": order,
			}).Rows
		}
		gt.SameJSON(t, lines("order_id.partner_id.city", ""), `[["Arles",1],["Ghent",1],["Lyon",3],[null,1]]`)
		gt.SameJSON(t, lines("order_id.partner_id.country_id", "order_id.partner_id.country_id desc"),
			`[[null,1],[[%d,"France"],4],[[%d,"Belgium"],1]]`, france, belgium)
		gt.SameJSON(t, lines("order_id.date_order:year,order_id.partner_id.is_company,state", "__count desc"),
			`[["2025",false,"draft",2],["2026",true,"draft",2],["2025",true,"draft",1],["2026",false,"draft",1]]`)
	})

	quarter := []any{"date_order", "=", "2026-Q1"}
	t.Run("the months of two periods line up", func(t *testing.T) {
		const rows = `[["2026-01",100.1,7,93.1,1330,"2025-01"],["2026-02",240.2,0,240.2,null,"2025-02"],` +
			`["2026-03",0,50,-50,-100,"2025-03"]]`
		args := gt.Args{
			"model": "sale.order", "domain": append(gt.IDIn(dollars...), quarter), "groupby": "date_order:month",
			"aggregates": "amount_untaxed", "compare_to": "same period last year",
		}
		answer := gt.Decode[map[string]any](t, r.Call(t, "aggregate_records", args))
		delete(answer, "note")
		gt.SameJSON(t, answer, `{"period":{"start":"2026-01-01","end":"2026-03-31"},`+
			`"compared_to":{"start":"2025-01-01","end":"2025-03-31"},"columns":["date_order:month","amount_untaxed",`+
			`"amount_untaxed_compared","amount_untaxed_difference","amount_untaxed_percent","date_order:month_compared"],`+
			`"rows":%s,"has_more":false,"currency":"USD","totals":{"amount_untaxed":340.3,"amount_untaxed_compared":57,`+
			`"amount_untaxed_difference":283.3,"amount_untaxed_percent":497}}`, rows)

		args["model"], args["groupby"], args["aggregates"] = "sale.order.line", "order_id.date_order", "price_subtotal"
		args["domain"] = []any{[]any{"order_id", "any", append(gt.IDIn(dollars...), quarter)}}
		gt.SameJSON(t, r.Table(t, "aggregate_records", args).Rows, "%s", rows)
	})

	t.Run("a currency of the other period is kept apart", func(t *testing.T) {
		got := aggregate(t, gt.Args{
			"domain": append(gt.IDIn(append(dollars, euro)...), quarter), "aggregates": "amount_untaxed,__count",
			"groupby": "partner_id.country_id", "compare_to": "previous year", "order": "amount_untaxed_difference",
			"limit": 1,
		})
		gt.SameJSON(t, got.Rows, `[[[%d,"Belgium"],0,9,-9,-100,0,1,-1,-100,[%d,"EUR"]]]`, belgium, o.Ref(t, "base.EUR"))
		gt.SameJSON(t, []any{got.Totals["amount_untaxed_compared"], got.Totals["__count_compared"], got.Currency},
			`[{"EUR":9,"USD":57},3,""]`)
	})

	t.Run("having on a date and on a computed number", func(t *testing.T) {
		got := aggregate(t, gt.Args{
			"groupby": "partner_id.city", "having": "max(date_order) < april 1 2025 at midnight and invoice_count = 0",
		})
		gt.SameJSON(t, []any{got.Rows, got.Totals}, `[[["Arles",1]],{"__count":1}]`)
	})

	t.Run("a contact that the user may not open has no country", func(t *testing.T) {
		others := r.Admin.Search(t, "res.company", []any{[]any{"id", "!=", o.Ref(t, "base.main_company")}})
		r.Admin.Write(t, "res.partner", b, gt.Args{"company_id": slices.Min(others)})
		gt.SameJSON(t, aggregate(t, gt.Args{"groupby": "partner_id.country_id"}).Rows,
			`[[[%d,"France"],4],[null,2]]`, france)
	})
}
