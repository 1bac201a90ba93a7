package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/odoo/domain"
)

var profitAndLoss = ofLedger(Report{
	Name: "profit_and_loss", Title: "report.profit_and_loss", Sequence: 10,
	Help: "Income, expenses and profit", Aliases: list("p&l p_and_l pnl pl profit_loss income_statement"),
	Phrases: phrases("profit, loss, p&l, pnl, income, income statement, expense, revenue, turnover, earn, " +
		"spend|spent, make|made|lose|lost money, we profitable, bottom line, overhead, " +
		"our|biggest|total costs, sale by|per month|quarter, monthly|quarterly sale, " +
		"how business|company do|doing|perform"),
	GroupBy: list("account month quarter partner journal"), Build: buildProfitAndLoss,
})

var (
	incomeColumn  = Column{"income", "report.income", Money}
	expenseColumn = Column{"expense", "report.expense", Money}
	profitColumn  = Column{"profit", "report.profit", Money}
)

func buildProfitAndLoss(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	totals := []Column{incomeColumn, expenseColumn, profitColumn}
	t := newTable(amountColumn, []Column{sectionColumn, typeColumn, codeColumn, accountColumn, amountColumn}, totals)
	var more []string
	key, overTime := periodColumns[r.GroupBy]
	if !overTime {
		key = map[string]Column{"partner": partnerColumn, "journal": {"journal_id", "report.journal", Key}}[r.GroupBy]
	}
	if key.Name != "" {
		t, more = newTable(profitColumn, append([]Column{key}, totals...), totals), []string{key.Name}
	}
	ledger, err := sumLedger(ctx, env, more, r.posted(r.inPeriod()))
	if err != nil {
		return nil, err
	}
	if overTime {
		t.addPeriods(r)
	}
	t.checkBalance(ledger.groups[0], r.Currency)
	for _, group := range ledger.groups[0] {
		if a := ledger.account(group); a.isResult() {
			profit, amount := -balanceOf(group), balanceOf(group)
			if a.group == incomeColumn.Name {
				amount = profit
			}
			t.Add(a.with(Values{
				key.Name: group[key.Name], sectionColumn.Name: a.group,
				amountColumn.Name: amount, a.group: amount, profitColumn.Name: profit,
			}))
			t.addToTotal(a.group, amount)
			t.addToTotal(profitColumn.Name, profit)
		}
	}
	switch {
	case key.Name == "":
		t.dropZeros()
		t.bySectionAndCode(ledger.chart, totals...)
	case !overTime:
		t.dropZeros()
		t.Order = largestFirst(profitColumn, key)
	}
	t.DrillDown = r.posted(r.inPeriod(), onAccountsOf("income", "expense"))
	return t, nil
}

func onAccountsOf(groups ...string) domain.Node {
	return fieldIn("account_id.internal_group", groups...)
}

var balanceSheet = ofLedger(Report{
	Name: "balance_sheet", Title: "report.balance_sheet", Sequence: 20, Covers: LastDay, Shape: Tabular,
	Help: "Assets, liabilities and equity",
	Phrases: phrases("balance sheet, asset, liability, equity, net|company|business worth, " +
		"financial position"),
	GroupBy: list("account"), Build: buildBalanceSheet,
})

var (
	assetsColumn      = Column{"assets", "report.assets", Money}
	liabilitiesColumn = Column{"liabilities", "report.liabilities", Money}
	equityColumn      = Column{"equity", "report.equity", Money}
)

func buildBalanceSheet(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	sections := []Column{assetsColumn, liabilitiesColumn, equityColumn}
	t := newTable(amountColumn, []Column{sectionColumn, typeColumn, codeColumn, accountColumn, amountColumn}, sections)
	t.DrillDown = r.posted(onOrBefore("date", r.Period.Last))
	ledger, err := sumLedger(ctx, env, nil, t.DrillDown)
	if err != nil {
		return nil, err
	}
	t.checkBalance(ledger.groups[0], r.Currency)
	for _, group := range ledger.groups[0] {
		a, section, amount := ledger.account(group), equityColumn, -balanceOf(group)
		switch {
		case a.group == "asset":
			section, amount = assetsColumn, -amount
		case a.group == "liability":
			section = liabilitiesColumn
		case a.isResult():
			earnings := noAccount("report.unallocated")
			a.row = Values{typeColumn.Name: earnings[1], accountColumn.Name: earnings}
		case a.group != "equity":
			continue
		}
		t.Add(a.with(Values{sectionColumn.Name: section.Name, amountColumn.Name: amount}))
		t.addToTotal(section.Name, amount)
	}
	t.dropZeros()
	t.bySectionAndCode(ledger.chart, sections...)
	return t, nil
}

var trialBalance = ofLedger(Report{
	Name: "trial_balance", Title: "report.trial_balance", Sequence: 30, Shape: Tabular,
	Help:    "Each account's opening balance, debit, credit and closing balance",
	Phrases: phrases("trial balance, account balance, general ledger, debit credit account"),
	GroupBy: list("account"), Build: buildTrialBalance,
})

var (
	openingColumn = Column{"opening", "report.opening", Money}
	closingColumn = Column{"closing", "report.closing", Money}
	debitColumn   = Column{"debit", "report.debit", Money}
	creditColumn  = Column{"credit", "report.credit", Money}
)

// buildTrialBalance starts income and expense anew with each fiscal year, as a closing entry would.
func buildTrialBalance(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	t := newTable(closingColumn,
		[]Column{codeColumn, accountColumn, openingColumn, debitColumn, creditColumn, closingColumn},
		[]Column{debitColumn, creditColumn})
	t.DrillDown, t.Order = r.posted(r.inPeriod()), byCode
	wheres := []domain.Node{t.DrillDown, r.posted(r.beforePeriod())}
	if yearStart := r.YearEnd.Around(r.Period.First).First; yearStart.Before(r.Period.First) {
		wheres = append(wheres, r.posted(onOrAfter("date", yearStart), r.beforePeriod()))
	}
	ledger, err := sumLedger(ctx, env, nil, wheres...)
	if err != nil {
		return nil, err
	}
	t.checkBalance(slices.Concat(ledger.groups[:2]...), r.Currency)
	earlierYears := account{row: Values{accountColumn.Name: noAccount("report.earlier_earnings")}}
	open := func(a account, balance float64) {
		t.Add(a.with(Values{openingColumn.Name: balance, closingColumn.Name: balance}))
	}
	for _, group := range ledger.groups[0] {
		t.Add(ledger.account(group).with(Values{
			debitColumn.Name: group["debit"], creditColumn.Name: group["credit"], closingColumn.Name: balanceOf(group),
		}))
	}
	for _, group := range ledger.groups[1] {
		if a := ledger.account(group); a.isResult() {
			open(earlierYears, balanceOf(group))
		} else {
			open(a, balanceOf(group))
		}
	}
	for _, group := range slices.Concat(ledger.groups[2:]...) {
		if a := ledger.account(group); a.isResult() {
			open(a, balanceOf(group))
			open(earlierYears, -balanceOf(group))
		}
	}
	t.dropZeros()
	t.addUp()
	t.note("report.debit_positive")
	return t, nil
}
