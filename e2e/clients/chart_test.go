//go:build clients

package clients

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// hostile is a name that would run, load something or turn its neighbours around, if it were taken for more than text.
const hostile = `<img src=x onerror="throw 1"></script><script>throw 2</script>`

func TestChartsOfRealFigures(t *testing.T) {
	t.Parallel()
	clerk := persona.NewClerk(t)
	clerk.Allow(t, "", `sale.order: {allow: [read]}, res.partner: {allow: [read]}, account.move: {allow: [read]},
		account.move.line: {allow: [read]}, account.account: {allow: [read]},
		account.partial.reconcile: {allow: [read]}`)
	sell(t, clerk)
	c := startChat(t, clerk.App)
	own := []any{[]any{"user_id", "=", clerk.User.ID}}
	dollars := append([]any{[]any{"currency_id.name", "=", "USD"}}, own...)
	orders := func(domain []any, groupBy, aggregates string) gt.Args {
		return gt.Args{"model": "sale.order", "domain": domain, "groupby": groupBy, "aggregates": aggregates}
	}
	monthly := orders(dollars, "date_order:month", "amount_untaxed:sum")

	c.run("bars", func(t *testing.T) {
		got := c.call("bars", "aggregate_records", orders(dollars, "partner_id", "amount_untaxed:sum,__count"))
		gt.Contains(t, got.Text, "Sales Order by Customer", hostile+" 3,000.00", "Mill (#", "−500.00", "3,700.50 USD")
		gt.Same(t, sorted(c.each(".bars rect", `e.classList + " " + Math.round(parseFloat(e.getAttribute("width")))`)),
			"negative 14|tone-0 34|tone-0 86")
		gt.Contains(t, c.press("", "#figure-1").Text, hostile+" 2")
		gt.Contains(t, c.press("table", "#shape-1").Text, "Customer Untaxed Amount Count", "Total 3,700.50 4")
	})
	c.run("a month without orders is zero in a sum, and a gap in an average", func(t *testing.T) {
		gt.Contains(t, c.call("line", "aggregate_records", monthly).Text, "counts as zero")
		gt.Same(t, []int{c.count("polyline"), c.count("circle")}, []int{1, 5})
		c.Evaluate(`all(".plot")[0].focus(), ""`)
		c.Type(strings.Repeat(kb.ArrowRight, 3))
		gt.Contains(t, c.after("readout", "").Text, "Mar 2024 Untaxed Amount 0.00")

		c.call("gaps", "aggregate_records", with(monthly, "aggregates", "amount_untaxed:avg"))
		gt.Same(t, []int{c.count("polyline"), c.count("circle")}, []int{2, 4})
	})
	c.run("what is left out is never drawn as zero", func(t *testing.T) {
		gt.Contains(t, c.call("partial", "aggregate_records", with(monthly, "limit", 3)).Text, "only rows 1 to 3")
		gt.Same(t, c.count("circle"), 3)
		gt.Contains(t, c.call("", "aggregate_records", with(monthly, "offset", 1)).Text, "only rows 2 to 4")
		gt.Same(t, c.count("circle"), 3)
		c.call("", "aggregate_records", with(monthly, "having", "amount_untaxed:sum > 1100"))
		gt.Same(t, c.count("circle"), 2)
	})
	c.run("comparison", func(t *testing.T) {
		spring := append([]any{
			[]any{"date_order", ">=", "2024-04-01"}, []any{"date_order", "<", "2024-07-01"},
		}, dollars...)
		args := with(orders(spring, "date_order:month", "amount_untaxed:sum"), "compare_to", "previous period")
		gt.Contains(t, c.call("compared", "aggregate_records", args).Text, "−76.7% from 3,000.00", "Mar 31, 2024")
		gt.Same(t, []int{c.count(".series.tone-0 rect"), c.count(".series.compared rect")}, []int{2, 2})
	})
	c.run("each currency has its own axis", func(t *testing.T) {
		for _, groupBy := range []string{"partner_id", "partner_id,currency_id"} {
			got := c.call("currencies", "aggregate_records", orders(own, groupBy, "amount_untaxed:sum"))
			gt.Contains(t, got.Text, "3,700.50 USD", "70.00 EUR")
			gt.Same(t, sorted(c.each("section", `e.firstChild.innerText + " " + e.querySelectorAll("rect").length`)),
				"Untaxed Amount EUR 1|Untaxed Amount USD 3")
		}
		c.call("", "aggregate_records", orders(own, "currency_id", "amount_untaxed:sum"))
		gt.Same(t, []int{c.count("svg"), c.count("tbody tr")}, []int{0, 2})
	})
	c.run("the app chooses", func(t *testing.T) {
		c.call("columns", "aggregate_records", with(monthly, "chart", "Bar chart"))
		gt.Same(t, []int{c.count("polyline"), c.count(".series rect")}, []int{0, 4})
		gt.Contains(t, c.call("", "aggregate_records", with(monthly, "chart", "table")).Text, "Feb 2024 2,000.00")
		gt.Same(t, c.call("", "aggregate_records", with(monthly, "chart", "none")).Height, 0)
		gt.Contains(t, c.call("", "aggregate_records", orders(dollars, "state", "__count")).Text, "Quotation 4")
		gt.Contains(t, c.call("error", "aggregate_records", with(monthly, "chart", "radar")).Text,
			"No figures.", "radar")
	})
	c.run("reports", func(t *testing.T) {
		unlock := odootest.LockInvoices(t)
		customer := clerk.Admin.Create(t, "res.partner", gt.Args{"name": hostile + clerk.User.Login})
		clerk.NewInvoice(t, customer)
		unlock()
		got := c.call("aged", "get_report", gt.Args{"report": "aged_receivable", "limit": 100})
		gt.Contains(t, got.Text, "Aged receivable", "Not due", "Over 90 days")
		if c.count("#fold-bars-0") > 0 {
			got = c.press("", "#fold-bars-0")
		}
		gt.Contains(t, got.Text, hostile+clerk.User.Login)
		gt.Contains(t, c.each(".step-0 title", "e.textContent"), "Not due: 100.00")

		got = c.call("balance-sheet", "get_report", gt.Args{"report": "balance_sheet", "compare_to": "previous year"})
		assets := gt.Decode[struct{ Totals map[string]float64 }](t, got.resultText(t)).Totals["assets"]
		gt.Contains(t, strings.ReplaceAll(c.each(".sum", `e.innerText.replace(/\s+/g, " ")`), ",", ""),
			fmt.Sprintf("Assets %.2f ", assets))
	})
	c.run("the person's numbers", func(t *testing.T) {
		french := clerk.Gateway.Odoo.NewUser(t, "sales_team.group_sale_manager")
		clerk.Admin.Write(t, "res.users", french.ID, gt.Args{"lang": "fr_FR"})
		got := startChat(t, clerk.Gateway.Connect(t, french)).
			call("french", "aggregate_records", with(monthly, "chart", "table"))
		gt.Contains(t, got.Text, "févr. 2024 2 000,00", "3 700,50 USD")
	})
}

// sell gives the clerk orders in dollars in four of five months, and one in euros. Two customers share a name.
func sell(t *testing.T, clerk *persona.Clerk) {
	t.Helper()
	contact := func(name string) int64 { return clerk.Admin.Create(t, "res.partner", gt.Args{"name": name}) }
	attacker, mill, otherMill := contact("\u202e"+hostile), contact("Mill"), contact("Mill")
	product := clerk.NewService(t, gt.Unique("Advice"))
	for _, order := range []struct {
		customer        int64
		month, currency string
		price           float64
	}{
		{attacker, "01", "USD", 1000},
		{attacker, "02", "USD", 2000},
		{mill, "04", "USD", 1200.5},
		{otherMill, "05", "USD", -500},
		{mill, "05", "EUR", 70},
	} {
		pricelist := clerk.Admin.Create(t, "product.pricelist", gt.Args{
			"name": gt.Unique("Prices"), "active": false,
			"currency_id": clerk.Gateway.Odoo.Ref(t, "base."+order.currency),
		})
		clerk.Admin.Create(t, "sale.order", gt.Args{
			"partner_id": order.customer, "user_id": clerk.User.ID, "pricelist_id": pricelist,
			"date_order": "2024-" + order.month + "-15 12:00:00",
			"order_line": []any{[]any{0, 0, gt.Args{"product_id": product, "price_unit": order.price}}},
		})
	}
}

func sorted(joined string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(joined, "|")), "|")
}

// made is a scene with a table that no Odoo had to give.
func made(hints gt.Args, columns string, rows [][]any, more gt.Args) gt.Args {
	answer := gt.Args{"columns": strings.Fields(columns), "rows": rows, "has_more": false}
	maps.Copy(answer, more)
	return scene("aggregate_records", hints, answer)
}

func TestChartsOfAwkwardFigures(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, salesPolicy)
	c := startChat(t, g.Connect(t, g.Odoo.NewUser(t)))
	hints := gt.Args{"lang": "en-US", "title": hostile, "headings": gt.Args{
		"who":  gt.Args{"label": "Customer", "kind": "group", "options": gt.Args{"a": "Alpha"}},
		"what": gt.Args{"label": "Product", "kind": "group"},
		"day":  gt.Args{"label": "Date", "kind": "group", "granularity": "day"},
		"sum":  gt.Args{"label": "Total", "kind": "amount", "additive": true},
		"any":  gt.Args{"label": "Total", "kind": "amount", "additive": true, "mixed": true},
	}}
	generate := func(count int, row func(i int) []any) (rows [][]any) {
		for i := range count {
			rows = append(rows, row(i))
		}
		return rows
	}

	c.run("many rows with long names", func(t *testing.T) {
		rows := generate(500, func(i int) []any {
			name := fmt.Sprint("No. ", i, " ", strings.Repeat("Gesellschaft", i%12))
			return []any{[]any{i, name}, (i - 200) * 1234567}
		})
		got := c.show("many", made(hints, "who sum", rows, gt.Args{"currency": "JPY", "note": hostile}))
		gt.Contains(t, got.Text, "The largest 12 of 500 rows", "No. 499", "369,135,533 ")
		c.press("", "#fold-bars-0")
		gt.Same(t, c.count(".bars li"), 500)
		gt.Contains(t, c.show("", made(with(hints, "ordered", true), "who sum", rows, nil)).Text,
			"The first 12", "No. 0 ")
	})
	c.run("two groupings", func(t *testing.T) {
		got := c.show("series", made(hints, "day who sum", generate(8*30, func(i int) []any {
			day, who := i/8, i%8
			return []any{fmt.Sprintf("2026-04-%02d", day+1), fmt.Sprint("Customer ", who), who * (100 + day*3)}
		}), nil))
		gt.Contains(t, got.Text, "The 6 largest of 8", "Customer 7")
		gt.Lacks(t, got.Text, "Customer 1")
		gt.Contains(t, c.press("", ".plot").Text, "Apr 1")

		c.show("sections", made(hints, "who what sum", generate(6, func(i int) []any {
			return []any{[]any{"a", "constructor", nil}[i/2], []any{true, false}[i%2], i * 10}
		}), nil))
		gt.Same(t, c.each(".name", "e.innerText"), "Alpha|Yes|No|constructor|Yes|No|None|Yes|No")
	})
	c.run("what cannot be drawn is a table", func(t *testing.T) {
		for name, scene := range map[string]gt.Args{
			"unknown currencies":   made(with(hints, "chart", "bar"), "who any", [][]any{{"a", 1}, {"b", 2}}, nil),
			"three groupings":      made(hints, "who what day sum", [][]any{{"a", "b", "2026-01-01", 1}}, nil),
			"a host without _meta": made(nil, "partner_id amount_total:sum", [][]any{{[]any{1, "A"}, 1.5}}, nil),
		} {
			if c.show("", scene); c.count("svg") > 0 || c.count("tbody tr") == 0 {
				t.Errorf("%s: not a table", name)
			}
		}
	})
	c.run("edges", func(t *testing.T) {
		for want, rows := range map[string][][]any{
			"nothing to show":      {},
			"What has no date (5.": {{"2026-01-01", 0}, {"2026-01-03", 0}, {nil, 5}},
			"Jan 1, 1026":          {{"1026-01-01", 1}, {"2026-01-01", 2}},
			"0.004":                {{"2026-01-01", 0.001}, {"2026-01-02", -0.002}, {"2026-01-03", 0.004}},
			"None –":               {{nil, nil}},
		} {
			gt.Contains(t, c.show("", made(hints, "day sum", rows, nil)).Text, want)
		}
		gt.Contains(t, c.show("", scene("aggregate_records", hints, "cut short")).Text, "cannot be shown")
	})
	c.run("the host changes its mind", func(t *testing.T) {
		c.show("", made(with(hints, "lang", "not a tag"), "who sum", [][]any{{"a", 1234.5}}, nil))
		light := c.each("article", "getComputedStyle(e).backgroundColor")
		got := c.after("", `bridge().setHostContext({theme: "dark", locale: "de-DE"})`)
		if gt.Contains(t, got.Text, "1.234,50"); c.each("article", "getComputedStyle(e).backgroundColor") == light {
			t.Error("the view stays light")
		}
		c.after("", `bridge().setHostContext({styles: {variables: {"--color-text-primary": "rgb(1, 2, 3)"}}})`)
		gt.Same(t, c.each("h1", "getComputedStyle(e).color"), "rgb(1, 2, 3)")
		gt.Contains(t, c.after("", `bridge().sendToolCancelled({})`).Text, "cancelled")
	})
}
