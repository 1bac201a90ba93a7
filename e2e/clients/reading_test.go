//go:build clients

package clients

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const salesPolicy = gt.Open + `
access_groups:
  - name: Sales
    members: {odoo_groups: [base.group_user]}
    models: {res.partner: {allow: [read]}, sale.order: {allow: [read]}}
`

func TestOfficialClientsAnswerEverydayQuestions(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, salesPolicy)
	admin, seller := g.Odoo.Admin(), g.Odoo.NewUser(t, "sales_team.group_sale_salesman")
	city := "City of " + seller.Login
	customer := admin.Create(t, "res.partner", gt.Args{"name": "Mill", "city": city, "is_company": true})
	admin.Create(t, "res.partner", gt.Args{"name": "Forge", "city": city, "is_company": true})
	admin.Create(t, "res.partner", gt.Args{"name": "A person", "city": city})
	product := admin.Create(t, "product.product", gt.Args{"name": "Advice", "type": "service"})
	// The second order falls in February where the seller lives.
	for i, date := range []string{"2024-01-10 12:00:00", "2024-01-31 23:00:00", "2024-02-15 12:00:00"} {
		seller.Create(t, "sale.order",
			gt.Args{"partner_id": customer, "user_id": seller.ID, "date_order": date, "order_line": []any{
				[]any{0, 0, gt.Args{"product_id": product, "price_unit": 100 << i}},
			}})
	}

	orders, companies := []any{
		[]any{"partner_id", "=", customer},
	}, []any{[]any{"is_company", "=", true}, []any{"city", "=", city}}
	zone, err := time.LoadLocation("Europe/Bucharest")
	gt.Must(t, err)
	revenue := map[string]float64{}
	for _, id := range seller.Search(t, "sale.order", orders) {
		order := seller.Read(t, "sale.order", id, "date_order", "amount_total")
		date, err := time.Parse(time.DateTime, order["date_order"].(string))
		gt.Must(t, err)
		revenue[date.In(zone).Format("2006-01")] += order["amount_total"].(float64)
	}
	key := gt.NewKey(t, seller)

	for kind, protocol := range map[string]string{"sdk": "2025-11-25", "client": "2026-07-28"} {
		t.Run(kind, func(t *testing.T) {
			got := gt.Decode[report](t, startClient(t, kind, g.URL+"/mcp", key,
				call{"aggregate_records", gt.Args{
					"model": "sale.order", "domain": gt.JSON(t,
						orders), "groupby": []string{"date_order:month"}, "aggregates": []string{"amount_total:sum"},
				}},
				call{"search_records", gt.Args{"model": "res.partner", "domain": gt.JSON(t, companies)}},
			).wait())
			gt.Same(t, got.Protocol, protocol)
			gt.Contains(t, strings.Join(got.Tools, " "), "get_current_context", "list_models", "get_fields",
				"search_records", "get_record", "aggregate_records")

			months := gt.Decode[gt.Table](t, got.Results[0])
			gt.Same(t, len(months.Rows), 2)
			for _, row := range months.Rows {
				month, sum := fmt.Sprintf("%.7s",
					row[0]), row[slices.Index(months.Columns, "amount_total:sum")].(float64)
				if sum == 0 || math.Abs(sum-revenue[month]) > 0.005 {
					t.Errorf("%s: got %v, and Odoo has %v", month, sum, revenue)
				}
			}
			found := gt.Decode[gt.Table](t, got.Results[1]).IDs()
			gt.Same(t, len(found), 2)
			gt.Same(t, slices.Sorted(slices.Values(found)),
				slices.Sorted(slices.Values(seller.Search(t, "res.partner", companies))))
		})
	}
}
