package catalog

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/odoo/domain"
)

var cashReport = ofLedger(Report{
	Name: "cash", Title: "report.cash", Sequence: 60,
	Help:    "Bank and cash balances, the money in and out, and the payments that are on no bank statement yet",
	Phrases: phrases("cash, bank balance, money|much|left bank, liquidity, money came|come|went in|out"),
	Aliases: list("cash_flow cashflow bank"),
	GroupBy: list("account month quarter"), Build: buildCash,
})

var (
	moneyInColumn     = Column{"money_in", "report.money_in", Money}
	moneyOutColumn    = Column{"money_out", "report.money_out", Money}
	bankColumn        = Column{"bank_and_cash", "report.bank_and_cash", Money}
	outstandingColumn = Column{"outstanding", "report.outstanding", Money}
)

// buildCash keeps the outstanding accounts apart. Odoo books a payment there until a bank statement confirms it, and a
// company that enters no statements has all its money in them.
func buildCash(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	accounts, err := readCashAccounts(ctx, env, r)
	if err != nil {
		return nil, err
	}
	flow := []Column{openingColumn, moneyInColumn, moneyOutColumn, closingColumn}
	totals := append(slices.Clone(flow), outstandingColumn)
	t := newTable(closingColumn, append([]Column{sectionColumn, codeColumn, accountColumn}, flow...), totals)
	var more []string
	period, overTime := periodColumns[r.GroupBy]
	if overTime {
		t, more = newTable(closingColumn, append([]Column{period}, totals...), totals), []string{period.Name}
	}
	onAccounts := fieldIn(accountColumn.Name, slices.Sorted(maps.Keys(accounts))...)
	t.DrillDown = r.posted(r.inPeriod(), onAccounts)
	groups, err := sumByAccount(ctx, env, more, []domain.Node{r.posted(r.beforePeriod(), onAccounts), t.DrillDown})
	if err != nil {
		return nil, err
	}
	if overTime {
		t.addPeriods(r)
	}
	for i, some := range groups {
		for _, group := range some {
			row := Values{period.Name: group[period.Name], closingColumn.Name: balanceOf(group)}
			if i > 0 {
				row[moneyInColumn.Name], row[moneyOutColumn.Name] = group["debit"], group["credit"]
			} else if row[openingColumn.Name] = balanceOf(group); overTime {
				row[period.Name] = t.Rows[0][period.Name]
			}
			t.addCash(accounts[group.ref(accountColumn.Name)], row, overTime)
		}
	}
	if overTime {
		t.carryForward()
	} else {
		t.dropZeros()
		t.bySectionAndCode(nil, bankColumn, outstandingColumn)
	}
	if !isNegligible(t.Totals[len(flow)].Value) {
		t.note("report.outstanding_apart")
	}
	return t, nil
}

// addCash counts of an outstanding account only its balance, since its money also passes through the bank.
func (t *Table) addCash(a account, row Values, overTime bool) {
	counted := row
	if row[sectionColumn.Name] = bankColumn.Name; !a.isCash {
		row[sectionColumn.Name] = outstandingColumn.Name
		counted = Values{outstandingColumn.Name: row[closingColumn.Name]}
	}
	for _, total := range t.Totals {
		t.addToTotal(total.Name, counted.number(total.Name))
	}
	if key := t.Columns[0].Name; overTime {
		counted[key] = row[key]
		t.Add(counted)
	} else {
		maps.Copy(row, Values{codeColumn.Name: a.row[codeColumn.Name], accountColumn.Name: a.row[accountColumn.Name]})
		t.Add(row)
	}
}

// carryForward opens each period with what the one before it closed with.
func (t *Table) carryForward() {
	for i, row := range t.Rows[1:] {
		row[openingColumn.Name] = t.Rows[i][closingColumn.Name]
		for _, balance := range []Column{closingColumn, outstandingColumn} {
			row[balance.Name] = row.number(balance.Name) + t.Rows[i].number(balance.Name)
		}
	}
}

// readCashAccounts returns those for bank and cash, and those on which payments wait.
func readCashAccounts(ctx context.Context, env ReportEnv, r ReportRequest) (map[int64]account, error) {
	ledger, err := sumLedger(ctx, env, nil, r.posted(differs("payment_id", false)))
	if err != nil {
		return nil, err
	}
	ofPayments := refsIn(ledger.groups[0], accountColumn.Name)
	maps.DeleteFunc(ledger.chart, func(id int64, a account) bool {
		isOutstanding := a.isMatched && !a.isOwed && !a.isResult() && slices.Contains(ofPayments, id)
		return !a.isCash && !isOutstanding
	})
	return ledger.chart, nil
}
