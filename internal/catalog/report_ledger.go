package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

// This file has what the reports of Invoicing share.

const (
	journalItemModel = "account.move.line"
	accountModel     = "account.account"
)

// seesAllItems is a field that Odoo shows only to the groups that see every journal item. Salespeople and buyers see
// the items of some invoices, and none of payments.
var seesAllItems = Field{contactModel, "total_invoiced"}

// ofLedger refuses a report to those for whom its totals would be partial.
func ofLedger(report Report) Report {
	build := report.Build
	report.Build = func(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
		if !env.Has(ctx, seesAllItems.Model, seesAllItems.Name) {
			return nil, fault.New(fault.OdooDenied, "report.needs_invoicing")
		}
		return build(ctx, env, r)
	}
	return report
}

// posted selects the company's posted journal items that meet some conditions.
func (r ReportRequest) posted(conditions ...domain.Node) domain.And {
	return append(domain.And{fieldIs("parent_state", "posted"), fieldIs("company_id", r.Company)}, conditions...)
}

func (r ReportRequest) inPeriod() domain.Node {
	return domain.And{onOrAfter("date", r.Period.First), onOrBefore("date", r.Period.Last)}
}

func (r ReportRequest) beforePeriod() domain.Node {
	return onOrBefore("date", r.Period.First.AddDate(0, 0, -1))
}

var (
	sectionColumn = Column{"section", "report.section", Heading}
	typeColumn    = Column{"type", "report.type", Heading}
	codeColumn    = Column{"code", "report.code", Detail}
	accountColumn = Column{"account_id", "report.account", Key}
	partnerColumn = Column{"partner_id", "report.partner", Key}
	amountColumn  = Column{"amount", "report.amount", Money}
)

// account is an account of the chart.
type account struct {
	// row has its type, its code and its link.
	row Values
	// group is Odoo's: asset, liability, equity, income, expense, or one for what is off the balance sheet.
	group                     string
	isCash, isOwed, isMatched bool
}

// isResult reports whether the account belongs to the profit and loss.
func (a account) isResult() bool { return a.group == "income" || a.group == "expense" }

// with returns the account's row with more values.
func (a account) with(values Values) Values {
	for name, value := range a.row {
		values[name] = value
	}
	return values
}

// readChart returns all the company's accounts, so that the call need not wait to learn which have entries.
func readChart(ctx context.Context, env ReportEnv) (map[int64]account, error) {
	fields := list("code name internal_group reconcile user_type_id internal_type")
	if hasAccountTypes(ctx, env) {
		fields = list("code name internal_group reconcile account_type")
	}
	found, err := env.Search(ctx, accountModel, domain.And{}, fields...)
	chart := make(map[int64]account, len(found))
	for _, values := range found {
		kind := cmp.Or(values.text("account_type"), values.text("internal_type"))
		_, label := values.link("user_type_id")
		chart[values.id()] = account{
			row: Values{
				typeColumn.Name: cmp.Or(label, env.OptionLabel(ctx, Field{accountModel, "account_type"}, kind)),
				codeColumn.Name: values["code"], accountColumn.Name: []any{values["id"], values["name"]},
			},
			group: values.text("internal_group"), isMatched: values.has("reconcile"),
			isCash: slices.Contains(list("asset_cash liability_credit_card liquidity"), kind),
			isOwed: slices.Contains(list("asset_receivable liability_payable receivable payable"), kind),
		}
	}
	return chart, err
}

// hasAccountTypes is true from Odoo 16. Until then, the types were records.
func hasAccountTypes(ctx context.Context, env ReportEnv) bool {
	return env.Has(ctx, accountModel, "account_type")
}

// ledgerSums are the sums of some journal items by account, and the chart of those accounts.
type ledgerSums struct {
	chart map[int64]account
	// groups has the sums for each of the conditions that were asked for.
	groups [][]Values
}

// sumLedger adds up debit and credit by account and by some more fields, once for each condition.
func sumLedger(ctx context.Context, env ReportEnv, more []string, wheres ...domain.Node) (l ledgerSums, err error) {
	var reading parallel.Group
	reading.Go(func() (err error) {
		l.chart, err = readChart(ctx, env)
		return err
	})
	l.groups, err = sumByAccount(ctx, env, more, wheres)
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return l, err
	}
	for _, group := range slices.Concat(l.groups...) {
		if _, known := l.chart[group.ref(accountColumn.Name)]; !known {
			return l, fault.New(fault.OdooDenied, "report.account_closed")
		}
	}
	return l, nil
}

func sumByAccount(ctx context.Context, env ReportEnv, more []string, wheres []domain.Node) ([][]Values, error) {
	return parallel.Map(ctx, len(wheres), wheres, func(where domain.Node) ([]Values, error) {
		where = domain.And{where, differs(accountColumn.Name, false)} // sections and notes have no account
		return env.Sums(ctx, journalItemModel, where, append(list("account_id"), more...), "debit", "credit")
	})
}

func (l ledgerSums) account(group Values) account { return l.chart[group.ref(accountColumn.Name)] }

func balanceOf(group Values) float64 { return group.number("debit") - group.number("credit") }

// checkBalance says so if whole entries do not add up to zero. A record rule then keeps some of their items back.
func (t *Table) checkBalance(groups []Values, currency string) {
	var sum float64
	for _, group := range groups {
		sum += balanceOf(group)
	}
	if sum = locale.RoundAmount(sum, currency); sum != 0 {
		t.note("report.unbalanced", locale.Amount(sum, currency))
	}
}

// bySectionAndCode keeps the accounts of one type together, where the first of them would stand.
func (t *Table) bySectionAndCode(chart map[int64]account, sections ...Column) {
	t.Sections = sections
	firstCodes := map[string]string{}
	for _, a := range chart {
		kind, code := a.row.text(typeColumn.Name), a.row.text(codeColumn.Name)
		if first, seen := firstCodes[kind]; code != "" && (!seen || code < first) {
			firstCodes[kind] = code
		}
	}
	section := func(row Values) int {
		return slices.IndexFunc(sections, func(c Column) bool { return c.Name == row[sectionColumn.Name] })
	}
	t.Order = func(a, b Values) int {
		typeA, typeB := a.text(typeColumn.Name), b.text(typeColumn.Name)
		return cmp.Or(cmp.Compare(section(a), section(b)),
			cmp.Compare(cmp.Or(firstCodes[typeA], lastCode), cmp.Or(firstCodes[typeB], lastCode)),
			cmp.Compare(typeA, typeB), byCode(a, b))
	}
}

// lastCode stands in for the code of a row that is no account.
const lastCode = "\uffff"

func byCode(a, b Values) int {
	return cmp.Or(cmp.Compare(cmp.Or(a.text(codeColumn.Name), lastCode), cmp.Or(b.text(codeColumn.Name), lastCode)),
		byName(accountColumn, a, b))
}

// noAccount stands in the place of an account, in a row that sums up several.
func noAccount(name locale.Code) []any { return []any{nil, name.Format()} }
