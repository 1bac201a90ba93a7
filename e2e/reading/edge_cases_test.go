package reading

import (
	"fmt"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestReadingAtTheEdges(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, strings.Replace(gt.ReadPolicy, "not.installed", "account.move", 1))
	o := r.Gateway.Odoo
	tag := r.Admin.Create(t, "res.partner.category", gt.Args{"name": r.Tag})
	blank := r.NewContact(t, "Blank", gt.Args{"ref": "a", "type": "other", "comment": "Order 2026"})
	placed := r.NewContact(t, "Placed, Inc", gt.Args{
		"ref": "b", "city": "Ghent", "partner_latitude": 51, "category_id": []int64{tag},
		"comment": "Order 2026 at /my/orders/1?access_token=abc",
	})
	both := []int64{blank, placed}
	contacts := func(key string, value any) gt.Args {
		return gt.With(gt.Args{"model": "res.partner", "domain": gt.IDIn(both...)}, key, value)
	}

	t.Run("a list in one text", func(t *testing.T) {
		expectMatches(t, r, "res.partner", both, []match{
			{[]any{"id", "in", fmt.Sprintf("%d,%d", blank, placed)}, both},
			{[]any{"id", "not in", fmt.Sprintf("1, %d,", blank)}, both[1:]},
			{[]any{"id", "child_of", fmt.Sprintf("[%d, %d]", blank, placed)}, both},
			{[]any{"id", "child_of", fmt.Sprintf("%d,%d", blank, placed)}, both},
			{[]any{"id", "child_of", r.Tag + " Placed, Inc"}, both[1:]},
			{[]any{"category_id", "in", fmt.Sprintf("999999,%d", tag)}, both[1:]},
			{[]any{"type", "in", "invoice, other"}, both[:1]},
			{[]any{"partner_latitude", "in", "50,51,52"}, both[1:]},
			{[]any{"create_date", "in", "yesterday, today"}, both},
			{[]any{"name", "in", []string{r.Tag + " Placed, Inc"}}, both[1:]},
		})
		for _, domain := range []string{
			`[["name","in","Acme, Inc"]]`, `[["parent_id","in","Acme, Ann"]]`, `[["partner_latitude","in","51,5"]]`,
			`[["color","in","1,250"]]`,
		} {
			r.Fails(t, "search_records", contacts("domain", domain), "records.one_or_several")
		}
	})

	t.Run("empty values do not lead a ranking", func(t *testing.T) {
		first := func(order string) []int64 {
			return r.Table(t, "search_records", contacts("order", order)).IDs()
		}
		gt.Same(t, first("city desc nulls last"), []int64{placed, blank})
		if o.Major < 17 {
			return
		}
		gt.Same(t, first("partner_latitude desc"), []int64{placed, blank})
		for _, measure := range []string{"partner_latitude:sum", "city:max"} {
			args := gt.Args{
				"model": "res.partner", "domain": gt.IDIn(both...), "groupby": "ref", "aggregates": measure,
				"order": measure + " desc", "limit": 1,
			}
			gt.Same(t, r.Table(t, "aggregate_records", args).Rows[0][0], "b")
		}
	})

	t.Run("a search finds texts with a token too", func(t *testing.T) {
		gt.Same(t, r.Find(t, "res.partner", both, []any{"comment", "ilike", "2026"}), both)
	})

	t.Run("computed totals are exact, and of one currency", func(t *testing.T) {
		desk := r.NewProduct(t)
		var orders []int64
		for _, price := range []float64{0.1, 0.2, -0.3} {
			orders = append(orders, r.NewOrder(t, gt.Args{"partner_id": blank}, desk, price))
		}
		args := gt.Args{
			"model": "sale.order", "domain": gt.IDIn(orders...),
			"aggregates": "amount_undiscounted:sum,amount_undiscounted:avg",
		}
		gt.Same(t, r.Table(t, "aggregate_records", args).Rows, [][]any{{0, 0}})

		euros := r.Admin.Create(t, "product.pricelist", gt.Args{
			"name": r.Tag, "currency_id": o.Ref(t, "base.EUR"), "active": false,
		})
		orders = append(orders, r.NewOrder(t, gt.Args{"partner_id": blank, "pricelist_id": euros}, desk, 5))
		gt.Contains(t, r.Table(t, "aggregate_records", gt.With(args, "domain", gt.IDIn(orders...))).Note,
			"several currencies")
		taxes := gt.Args{
			"model": "sale.order.line", "domain": []any{[]any{"order_id", "in", orders}}, "aggregates": "price_tax:sum",
		}
		gt.Contains(t, r.Table(t, "aggregate_records", taxes).Note, "several currencies")
	})

	t.Run("a caution stays unless one kind is chosen", func(t *testing.T) {
		for domain, cautioned := range map[string]bool{
			`[["move_type","=","out_invoice"]]`:                                    false,
			`["|",["move_type","=","out_invoice"],["move_type","=","out_refund"]]`: true,
			`["!",["move_type","=","entry"]]`:                                      true,
			`[["id",">",0]]`:                                                       true,
		} {
			note := r.Table(t, "aggregate_records", gt.Args{
				"model": "account.move", "domain": domain, "aggregates": "amount_total:sum",
			}).Note
			gt.Same(t, map[string]bool{
				domain: strings.Contains(note, "amount_total_signed"),
			}, map[string]bool{domain: cautioned})
		}
	})
}
