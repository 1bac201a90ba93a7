package reports

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// scene is a gateway with the presets for reading, in front of the books.
type scene struct {
	witness
	gateway *gt.Gateway
	tap     *gt.Tap
	app     *gt.App
}

// The books take seconds to make, so all tests share them.
func TestBooks(t *testing.T) {
	b := newBooks(t)
	b.addStock()
	b.addBusiness()
	s := scene{witness: newWitness(t, b), tap: gt.NewTap(t)}
	s.gateway = gt.Start(t, gt.Open, s.tap.Upstream(t))
	s.gateway.SignIn(t, b.odoo.Admin()).AddPresets(t, policy.LookUp)
	s.app = s.gateway.Connect(t, b.bookkeeper)
	t.Run("statements", s.statements)
	t.Run("ageing", s.ageing)
	t.Run("cash and tax", s.cashAndTax)
	t.Run("margin", s.margin)
	t.Run("stock", s.stock)
	t.Run("comparison", s.comparison)
	t.Run("drilling down", s.drillingDown)
	t.Run("input", s.input)
	t.Run("calls", s.calls)
	t.Run("spreadsheets", s.spreadsheets)
	t.Run("overviews", s.overviews)
	t.Run("stock outside a warehouse", s.stockOutside) // it adds stock
	t.Run("rights and policy", s.rightsAndPolicy)      // it changes the policy
}

type report struct {
	gt.Table
	Company    string
	Period     struct{ Start, End string }
	ComparedTo struct{ Start, End string } `json:"compared_to"`
	Subtotals  [][]any
	Totals     map[string]any
	DrillDown  struct {
		Model  string
		Domain []any
		By     []string `json:"add_row_value_of"`
	} `json:"drill_down"`
}

func (s scene) report(t *testing.T, name, period string, more ...any) report {
	t.Helper()
	args := gt.Args{"report": name, "period": period}
	for pair := range slices.Chunk(more, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return gt.Decode[report](t, s.app.Call(t, "get_report", args))
}

func (r report) at(row []any, column string) any { return row[slices.Index(r.Columns, column)] }

// figures has some columns by a key, which for a link is its id.
func (r report) figures(key, columns string) figures {
	found := figures{}
	for _, row := range r.Rows {
		name := r.at(row, key)
		if link, isLink := name.([]any); isLink {
			name = link[0]
		}
		var numbers []any
		for column := range strings.FieldsSeq(columns) {
			numbers = append(numbers, r.at(row, column))
		}
		found.add(fmt.Sprint(cmp.Or(name, "")), numbers)
	}
	return found
}

func (r report) totals(names string) figures {
	var numbers []any
	for name := range strings.FieldsSeq(names) {
		numbers = append(numbers, r.Totals[name])
	}
	found := figures{}
	found.add("", numbers)
	return found
}

func (s scene) statements(t *testing.T) {
	const profit = "income expense profit"
	for period, days := range map[string][]any{
		"fiscal year 2025": {"2024-07-01", "2025-06-30"}, "FY2026": {"2025-07-01", "2026-06-30"},
		"2025": {"2025-01-01", "2025-12-31"},
	} {
		r := s.report(t, "profit_and_loss", period)
		gt.Same(t, []any{r.Period.Start, r.Period.End, r.Company, r.Currency}, append(days, s.name, "EUR"))
		gt.Same(t, r.figures("account_id", "amount"), s.query(t, resultAccountsSQL, days...))
		gt.Same(t, r.totals(profit), s.query(t, fmt.Sprintf(profitSQL, "''::text"), days...))
	}
	for by, key := range map[string][2]string{
		"month": {"date:month", "to_char(date, 'YYYY-MM')"}, "quarter": {"date:quarter", `to_char(date, 'YYYY-"Q"Q')`},
		"partner": {"partner_id", "partner_id"}, "journal": {"journal_id", "journal_id"},
	} {
		gt.Same(t, s.report(t, "profit_and_loss", "2025", "group_by", by).figures(key[0], profit),
			s.query(t, fmt.Sprintf(profitSQL, key[1]), "2025-01-01", "2025-12-31"))
	}
	gt.Same(t, len(s.report(t, "profit_and_loss", "2025", "group_by", "month").Rows), 12)
	july := s.report(t, "profit_and_loss", "2025-07")
	gt.SameJSON(t, july.Rows, `[["income","Income","700",[%d,"sales"],199.3],["expense","Expenses","610",[%d,"rent"],800]]`,
		s.ids["sales"], s.ids["rent"])
	gt.SameJSON(t, july.Subtotals, `[["income","Income",null,null,199.3],["expense","Expenses",null,null,800]]`)

	for _, day := range []string{"2025-06-30", "2025-09-22", inDays(0)} {
		r := s.report(t, "balance_sheet", day)
		gt.Same(t, r.figures("account_id", "amount"), s.query(t, balanceSheetSQL, day))
		gt.Same(t, r.totals("assets liabilities equity"), s.query(t, balanceTotalsSQL, day))
		gt.Same(t, fmt.Sprintf("%.2f", r.Totals["assets"]),
			fmt.Sprintf("%.2f", r.Totals["liabilities"].(float64)+r.Totals["equity"].(float64)))
	}
	for period, days := range map[string][]any{
		"fiscal year 2026": {"2025-07-01", "2026-06-30", "2025-07-01"}, "2025-08": {"2025-08-01", "2025-08-31", "2025-07-01"},
	} {
		r := s.report(t, "trial_balance", period)
		gt.Same(t, r.figures("account_id", "opening debit credit closing"), s.query(t, trialBalanceSQL, days...))
		gt.Same(t, r.totals("debit credit"),
			s.query(t, `SELECT '', sum(debit), sum(credit) FROM item WHERE date BETWEEN $1 AND $2`, days[:2]...))
	}
}

func (s scene) ageing(t *testing.T) {
	const ages = "not_due 1-30 31-60 61-90 90+ total"
	// On the first three days, the oldest invoice is 30, 31 and 90 days overdue.
	for _, day := range []string{"2025-05-09", "2025-05-10", "2025-07-08", "2025-08-31", "2025-09-20", inDays(0)} {
		r := s.report(t, "aged_receivable", day)
		gt.Same(t, r.figures("partner_id", ages), s.query(t, fmt.Sprintf(agedSQL, "partner_id"), day, "receivable", 1))
		gt.Same(t, r.totals(ages), s.query(t, fmt.Sprintf(agedSQL, "''::text"), day, "receivable", 1))
	}
	for _, day := range []string{"2025-08-31", inDays(0)} {
		gt.Same(t, s.report(t, "aged_payable", day).figures("partner_id", ages),
			s.query(t, fmt.Sprintf(agedSQL, "partner_id"), day, "payable", -1))
		gt.Same(t, s.report(t, "aged_receivable", day, "group_by", "invoice").figures("move_id", ages),
			s.query(t, fmt.Sprintf(agedSQL, "move_id"), day, "receivable", 1))
	}
	whole, first := s.report(t, "aged_receivable", ""), s.report(t, "aged_receivable", "", "limit", 1)
	gt.Same(t, []any{first.Rows, first.HasMore, first.Totals}, []any{whole.Rows[:1], true, whole.Totals})
	gt.Same(t, s.report(t, "aged_receivable", "", "offset", first.NextOffset).Rows, whole.Rows[1:])
}

func (s scene) cashAndTax(t *testing.T) {
	const flow = "opening money_in money_out closing"
	r := s.report(t, "cash", "q3 2025")
	gt.Same(t, r.figures("account_id", flow), s.query(t, cashSQL, "2025-07-01", "2025-09-30", s.ids["outstanding"]))
	gt.Same(t, r.totals(flow+" outstanding"), figures{"": " 5000.00 400.00 800.00 4600.00 -255.00"})
	byMonth := s.report(t, "cash", "q3 2025", "group_by", "month")
	gt.SameJSON(t, byMonth.Rows,
		`[["2025-07",5000,0,800,4200,400],["2025-08",4200,400,0,4600,45],["2025-09",4600,0,0,4600,-255]]`)
	gt.Same(t, byMonth.Totals, r.Totals)

	for _, days := range [][]any{{"2025-01-01", "2025-08-31"}, {"2025-01-01", "2025-12-31"}} {
		r = s.report(t, "tax", fmt.Sprint(days[0], " to ", days[1]))
		gt.Same(t, r.figures("tax_line_id", "base amount"), s.query(t, taxSQL, append(days, s.ids["on payment"])...))
	}
	gt.Same(t, r.figures("tax_line_id", "base amount")[fmt.Sprint(s.ids["on payment"])], " 250.00 25.00")
	gt.Same(t, r.totals("sales_tax purchase_tax net"), figures{"": " 201.94 68.97 132.97"})
}

func (s scene) margin(t *testing.T) {
	const columns = "revenue revenue_without_cost cost margin"
	args := []any{"2025-01-01", "2025-12-31", s.ids["desk"], s.ids["screw"], s.odoo.Ref(t, "uom.product_uom_dozen")}
	for by, key := range map[string][2]string{
		"product": {"product_id", "product_id"}, "customer": {"partner_id", "partner_id"},
		"month": {"date:month", "to_char(date, 'YYYY-MM')"},
	} {
		r := s.report(t, "margin", "2025", "group_by", by)
		gt.Same(t, r.figures(key[0], columns), s.query(t, fmt.Sprintf(marginSQL, key[1]), args...))
		gt.Same(t, r.totals(columns), s.query(t, fmt.Sprintf(marginSQL, "''::text"), args...))
		gt.Contains(t, r.Note, "margin: lamp.")
	}
}

func (s scene) stock(t *testing.T) {
	r := s.report(t, "stock_on_hand", "")
	gt.Same(t, r.figures("product_id", "on_hand"), s.query(t, fmt.Sprintf(stockSQL, ""), s.company, inDays(0)))
	gt.Same(t, r.totals("products value"), figures{"": " 3.00 751.00"})
	gt.Same(t, r.at(r.Rows[0], "free"), 12-r.at(r.Rows[0], "reserved").(float64))
	gt.Contains(t, r.Note, "no value: lamp.")
	gt.Same(t, s.report(t, "stock_on_hand", "", "group_by", "location").Totals, r.Totals)
	gt.Same(t, s.report(t, "stock_on_hand", "10 days ago").figures("product_id", "on_hand"),
		s.query(t, fmt.Sprintf(stockSQL, ""), s.company, inDays(-10)))
	gt.Same(t, s.report(t, "stock_on_hand", "", "compare_to", "10 days ago").figures("product_id", "on_hand_difference"),
		figures{fmt.Sprint(s.ids["desk"]): " 3.00", fmt.Sprint(s.ids["screw"]): " 100.00"})

	r = s.report(t, "stock_forecast", "")
	gt.Same(t, r.figures("product_id", "on_hand incoming outgoing forecast"),
		s.query(t, fmt.Sprintf(stockSQL, plannedSQL), s.company, inDays(0)))
	gt.SameJSON(t, r.Rows, `[[[%d,"desk"],12,10,15,7,%q],[[%d,"lamp"],4,0,4,0,%q],[[%d,"screw"],100,0,0,100,null]]`,
		s.ids["desk"], inDays(4), s.ids["lamp"], inDays(6), s.ids["screw"])
	gt.Same(t, s.report(t, "stock_forecast", "next 3 days").totals("products running_out"), figures{"": " 3.00 0.00"})
}

func (s scene) stockOutside(t *testing.T) {
	s.t = t
	van := s.create("", "stock.location", gt.Args{"name": "Van", "usage": "internal", "location_id": false})
	values := gt.Args{
		"product_id": s.ids["screw"], "product_uom_qty": 7, "product_uom": s.odoo.Ref(t, "uom.product_uom_unit"),
		"location_id": s.odoo.Ref(t, "stock.stock_location_suppliers"), "location_dest_id": van,
	}
	if s.odoo.Major < 19 {
		values["name"] = "screw"
	}
	s.receive(s.create("", "stock.picking", gt.Args{
		"picking_type_id": s.search("stock.picking.type", []any{"code", "=", "incoming"})[0],
		"location_id":     values["location_id"], "location_dest_id": van,
		upTo(s.books, 15, "move_lines", "move_ids"): lines(values),
	}), 7, -3)
	r := s.report(t, "stock_on_hand", "", "compare_to", "yesterday")
	gt.Same(t, r.figures("product_id", "on_hand on_hand_compared")[fmt.Sprint(s.ids["screw"])], " 107.00 107.00")
	gt.Same(t, s.report(t, "stock_on_hand", "4 days ago").figures("product_id", "on_hand")[fmt.Sprint(s.ids["screw"])],
		" 100.00")
}

func (s scene) comparison(t *testing.T) {
	r := s.report(t, "profit_and_loss", "2025-07", "compare_to", "previous period")
	gt.Same(t, r.ComparedTo.Start+" "+r.ComparedTo.End, "2025-06-01 2025-06-30")
	gt.Same(t, r.figures("account_id", "amount"), s.query(t, resultAccountsSQL, "2025-07-01", "2025-07-31"))
	gt.Same(t, r.figures("account_id", "amount_compared"), s.query(t, resultAccountsSQL, "2025-06-01", "2025-06-30"))
	gt.Same(t, r.totals("profit profit_compared profit_difference profit_percent"),
		figures{"": " -600.70 -1193.00 592.30 49.60"})

	r = s.report(t, "profit_and_loss", "q3 2025", "compare_to", "q2 2025", "group_by", "month")
	gt.Same(t, r.figures("date:month", "profit_compared"), figures{"2025-09": " -1193.00"})
	gt.Lacks(t, r.Note, "not over")
	r = s.report(t, "profit_and_loss", inDays(-3)+" to "+inDays(3), "compare_to", "previous year")
	gt.Contains(t, r.Note, "not over")
	gt.Contains(t, s.report(t, "aged_receivable", inDays(60)).Note, "has not come yet")
	gt.Lacks(t, s.report(t, "aged_receivable", "").Note, "has not come yet")
	r = s.report(t, "aged_receivable", "2025-09-30", "compare_to", "a month earlier")
	gt.Same(t, r.figures("partner_id", "total_compared"),
		s.report(t, "aged_receivable", "2025-08-31").figures("partner_id", "total"))
}

func (s scene) drillingDown(t *testing.T) {
	for name, figure := range map[string]string{
		"profit_and_loss": "amount", "balance_sheet": "amount", "aged_receivable": "total", "tax": "amount",
		"margin": "revenue",
	} {
		r := s.report(t, name, "2025-01-01 to 2025-08-31")
		row, where := r.Rows[0], r.DrillDown.Domain
		for _, field := range r.DrillDown.By {
			where = append(where, []any{field, "=", r.at(row, field).([]any)[0]})
		}
		sum := s.app.Table(t, "aggregate_records",
			gt.Args{"model": r.DrillDown.Model, "domain": where, "aggregates": "balance:sum"}).Rows[0][0].(float64)
		gt.Same(t, max(sum, -sum), r.at(row, figure))
	}
}

func (s scene) input(t *testing.T) {
	want := s.report(t, "profit_and_loss", "2025", "group_by", "partner").Rows
	for name, by := range map[string]string{"Profit & Loss": "Customers", "P&L": "partner_id", "income-statement": "by partner"} {
		gt.Same(t, s.report(t, name, "2025", "group_by", by, "company", strings.ToLower(s.name)).Rows, want)
	}
	gt.Same(t, s.report(t, "Aged Receivables", "as of 31 August 2025").Period.End, "2025-08-31")
	gt.Contains(t, s.report(t, "profit_and_loss", "last year").Note, "30 June", "San Francisco")
	gt.Same(t, s.report(t, "profit_and_loss", "").Period.Start[4:], "-07-01")
	other := s.report(t, "balance_sheet", "", "company", "San Francisco")
	gt.Same(t, other.Currency, "USD")
	gt.Lacks(t, gt.JSON(t, other.Rows), `"capital"`)

	s.app.Fails(t, "get_report", gt.Args{"report": "ebitda"}, "report.unknown", "profit_and_loss")
	s.app.Fails(t, "get_report", gt.Args{"report": "tax", "group_by": "city"}, "report.unknown_grouping")
	s.app.Fails(t, "get_report", gt.Args{"report": "tax", "period": "01/02/2025"}, "dates.unclear")
	s.app.Fails(t, "get_report", gt.Args{"report": "tax", "company": "Chicago"}, "records.unknown_company")
	s.app.Fails(t, "get_report", gt.Args{"report": "stock_forecast", "period": "2025"}, "report.looks_ahead")
}

// By default Odoo gets two calls at a time. The group check and the company take the first round trip, and four calls
// fit into the other two.
func (s scene) calls(t *testing.T) {
	for name := range strings.FieldsSeq(`profit_and_loss balance_sheet trial_balance aged_receivable aged_payable cash
		tax margin stock_on_hand stock_forecast`) {
		period := map[bool]string{false: "2025-08"}[strings.HasPrefix(name, "stock")]
		fewest := int64(100)
		for range 2 { // one may renew the profile or a schema
			before := s.tap.Requests.Load()
			s.report(t, name, period)
			fewest = min(fewest, s.tap.Requests.Load()-before)
		}
		if fewest > 6 {
			t.Errorf("%s takes %d calls", name, fewest)
		}
	}
}

func (s scene) spreadsheets(t *testing.T) {
	sheet := func(args gt.Args) (lines []string) {
		answer := s.app.Link(t, "export_records", gt.With(args, "format", "csv")).Open(t, s.app).Expect(t, http.StatusOK)
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(answer.Body, "\ufeff"))).ReadAll()
		gt.Must(t, err)
		for _, row := range rows {
			lines = append(lines, strings.TrimRight(strings.Join(row, "|"), "|"))
		}
		return lines
	}
	gt.Same(t, sheet(gt.Args{"report": "profit_and_loss", "period": "2025-07", "company": s.company}), []string{
		"Section|Type|Code|Account|Amount",
		"Income|Income|700|sales|199.3", "Income|Income||Total Income|199.3",
		"Expenses|Expenses|610|rent|800", "Expenses|Expenses||Total Expenses|800", "",
		"Income|199.3", "Expenses|800", "Profit|-600.7", "",
		"Profit and loss|" + s.name, "Currency|EUR", "Period|2025-07-01 – 2025-07-31",
	})
	for name := range strings.FieldsSeq("balance_sheet trial_balance aged_payable cash tax margin stock_forecast") {
		s.app.Link(t, "export_records", gt.Args{"report": name, "format": "xlsx"}).Open(t, s.app).Expect(t, http.StatusOK)
	}
	bills := sheet(gt.Args{
		"model": "account.move", "fields": "partner_id.name,payment_state", "labels": true,
		"domain": []any{[]any{"move_type", "=", "in_refund"}, []any{"company_id", "=", s.company}},
	})
	gt.Same(t, bills[0], "ID|Partner/Name|Payment Status")
	gt.Contains(t, bills[1], "vendor|Not Paid")
	s.app.Fails(t, "export_records", gt.Args{"report": "tax", "model": "account.move", "format": "csv"},
		"report.model_or_report")
}

func (s scene) rightsAndPolicy(t *testing.T) {
	s.t = t
	seller := s.gateway.Connect(t, s.odoo.NewUser(t, "sales_team.group_sale_salesman_all_leads"))
	open := func(rules string) {
		s.gateway.Apply(t, gt.Open+`
access_groups:
  - {name: Books, members: {odoo_groups: [base.group_user]}, models: {account.account: {allow: [read]},
     account.move: {allow: [read]}, uom.uom: {allow: [read]}, stock.quant: {allow: [read]},
     stock.location: {allow: [read]}, `+rules+`}}`)
	}
	const items, products = "account.move.line: {allow: [read]}, ", "product.product: {allow: [read]}"
	today, profit := s.report(t, "aged_receivable", "").Totals, s.report(t, "profit_and_loss", "2025").Totals
	ask := func(name, period string) gt.Args { return gt.Args{"report": name, "period": period} }

	open(items + products)
	seller.Fails(t, "get_report", ask("aged_receivable", ""), "report.needs_invoicing")
	gt.Same(t, s.report(t, "aged_receivable", "").Totals, today)
	s.app.Fails(t, "get_report", ask("aged_receivable", "2025-08"), "records.model_closed", "account.partial.reconcile")
	refusal, failed := s.app.Try(t, "get_report", ask("tax", ""))
	gt.Same(t, failed && strings.Contains(refusal, "add account.tax"), true)

	open(items + "product.product: {allow: [read], hide: [standard_price]}")
	s.app.Fails(t, "get_report", ask("margin", "2025"), "records.hidden_field", "standard_price")
	stock := s.app.Call(t, "get_report", ask("stock_on_hand", ""))
	gt.Lacks(t, stock, `"value"`, "726", "lamp.")
	gt.Contains(t, stock, "desk", "cost is hidden")
	gt.Same(t, s.report(t, "profit_and_loss", "2025").Totals, profit)
	s.post(s.create("", "account.move", gt.Args{"journal_id": s.ids["general"], "date": "2025-11-11", "line_ids": lines(
		gt.Args{"account_id": s.ids["goods"], "product_id": s.ids["desk"], "debit": 60.5},
		gt.Args{"account_id": s.ids["capital"], "product_id": s.ids["desk"], "credit": 60.5},
	)}))
	s.app.Fails(t, "get_report", ask("profit_and_loss", "2025"), "report.excluded")
	gt.Same(t, s.report(t, "aged_receivable", "").Totals, today)

	open("account.move.line: {allow: [read], hide: [debit]}, res.partner: {allow: [read]}, " + products)
	s.app.Fails(t, "get_report", ask("balance_sheet", ""), "records.hidden_field")
	s.app.Fails(t, "export_records", gt.Args{"report": "aged_payable", "format": "csv"}, "records.hidden_field")
	gt.Lacks(t, s.app.Call(t, "get_overview", gt.Args{"contact": s.ids["north"]}), "owed", "amount_residual", "145.2")

	open(items + "res.partner: {allow: [read], hide: [commercial_partner_id]}")
	gt.Contains(t, s.app.Call(t, "get_overview", gt.Args{"contact": s.ids["north's buyer"]}), "this contact alone")

	open(products)
	s.app.Fails(t, "get_report", ask("cash", ""), "records.model_closed", "account.move.line")
}
