package catalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

var (
	agedReceivable = ofLedger(Report{
		Name: "aged_receivable", Title: "report.aged_receivable", Sequence: 40, Covers: LastDay, Shape: Stacked,
		Help: "What each customer owes, by how many days it is overdue, net of credit notes and payments",
		Phrases: phrases("owe, owe us, debtor, receivable, unpaid|overdue|outstanding|open|late invoice, " +
			"customer|client pay|paid|payer|paying late|behind|not|hasn't|haven't, who paid not|hasn't, " +
			"invoice past due, aged|aging|ageing debt|balance|report"),
		Aliases: list("receivable receivables ar_aging accounts_receivable"),
		GroupBy: list("partner invoice"), Build: receivable.build,
	})
	agedPayable = ofLedger(Report{
		Name: "aged_payable", Title: "report.aged_payable", Sequence: 50, Covers: LastDay, Shape: Stacked,
		Help: "What is owed to each vendor, by how many days it is overdue, net of credit notes and payments",
		Phrases: phrases("we|i owe, owe vendor|supplier, payable, creditor, " +
			"unpaid|overdue|outstanding|open|due|pay bill, " +
			"unpaid|overdue|outstanding|open|due|pay vendor|supplier invoice, " +
			"we pay vendor|supplier need|have|must|should"),
		Aliases: list("payable payables ap_aging accounts_payable"),
		GroupBy: list("partner invoice"), Build: payable.build,
	})
)

// debtAccounts are the accounts of customers, or those of vendors.
type debtAccounts struct {
	// kind is their type, and formerKind that up to Odoo 15.
	kind, formerKind string
	// sign makes a debt positive.
	sign float64
}

var (
	receivable = debtAccounts{"asset_receivable", "receivable", 1}
	payable    = debtAccounts{"liability_payable", "payable", -1}
)

// condition is that the account at a path is one of them.
func (d debtAccounts) condition(ctx context.Context, env ReportEnv, path string) domain.Node {
	if hasAccountTypes(ctx, env) {
		return fieldIs(path+".account_type", d.kind)
	}
	return fieldIs(path+".internal_type", d.formerKind)
}

var (
	// ageColumns are 30 days apart, but for the first and the last.
	ageColumns = []Column{
		{"not_due", "report.not_due", Money},
		{"1-30", "report.days_1_30", Money},
		{"31-60", "report.days_31_60", Money},
		{"61-90", "report.days_61_90", Money},
		{"90+", "report.days_over_90", Money},
	}
	totalColumn = Column{"total", "report.total", Money}
)

func ageColumn(due string, on time.Time) Column {
	for i, column := range ageColumns[:len(ageColumns)-1] {
		if due >= isoDay(on.AddDate(0, 0, -30*i)) {
			return column
		}
	}
	return ageColumns[len(ageColumns)-1]
}

// build starts from what is open now, and takes back the matches that had not been made by the report's day.
func (d debtAccounts) build(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	keys, by := []Column{partnerColumn}, list("partner_id")
	if r.GroupBy == "invoice" {
		keys, by = append(keys, Column{"move_id", "report.document", Key}), append(by, "move_id")
	}
	figures := append(slices.Clone(ageColumns), totalColumn)
	t := newTable(totalColumn, append(keys, figures...), figures)
	onAccounts, day := d.condition(ctx, env, "account_id"), r.Period.Last

	var open []Values
	var reading parallel.Group
	reading.Go(func() (err error) {
		open, err = env.Sums(ctx, journalItemModel, r.posted(onAccounts, differs("amount_residual", 0.0)),
			slices.Concat(by, list("date:day date_maturity:day")), "amount_residual")
		return err
	})
	reopened, err := d.matchedLater(ctx, env, r, by)
	if fault.Is(err, fault.Denied) && !day.Before(r.Today.Last) {
		t.note("report.later_matches")
		err = nil
	}
	if err := cmp.Or(reading.Wait(), err); err != nil {
		return nil, err
	}
	for _, item := range slices.Concat(open, reopened) {
		if item.text("date:day") <= isoDay(day) {
			amount := d.sign * item.number("amount_residual")
			age := ageColumn(cmp.Or(item.text("date_maturity:day"), item.text("date:day")), day)
			t.Add(Values{
				"partner_id": item["partner_id"], "move_id": item["move_id"], age.Name: amount, totalColumn.Name: amount,
			})
		}
	}
	t.dropZeros()
	t.addUp()
	t.Order = func(a, b Values) int {
		return cmp.Or(largestFirst(totalColumn, partnerColumn)(a, b), byName(keys[len(keys)-1], a, b))
	}
	t.DrillDown = r.posted(onAccounts, onOrBefore("date", day))
	return t, nil
}

// matchedLater returns what journal items have lost since the report's day, shaped as the groups of open ones. From
// Odoo 19 an item can also be matched with a draft, which is not in the books.
func (d debtAccounts) matchedLater(ctx context.Context, env ReportEnv, r ReportRequest, by []string) ([]Values, error) {
	const debit, credit = "debit_move_id", "credit_move_id"
	later := domain.Or{
		onOrAfter("max_date", r.Period.Last.AddDate(0, 0, 1)),
		fieldIs(debit+".parent_state", "draft"), fieldIs(credit+".parent_state", "draft"),
	}
	var existed domain.Or
	for _, side := range []string{debit, credit} {
		existed = append(existed,
			domain.And{onOrBefore(side+".date", r.Period.Last), fieldIs(side+".company_id", r.Company)})
	}
	matches, err := env.Search(ctx, "account.partial.reconcile",
		domain.And{later, existed, d.condition(ctx, env, debit+".account_id")}, debit, credit, "amount")
	if err != nil {
		return nil, err
	}
	found, err := env.Read(ctx, journalItemModel, refsIn(matches, debit, credit),
		slices.Concat(by, list("date date_maturity parent_state company_id"))...)
	items := byID(found)
	var reopened []Values
	for _, match := range matches {
		for side, sign := range map[string]float64{debit: 1, credit: -1} {
			if item := items[match.ref(side)]; item.text("parent_state") == "posted" && item.ref("company_id") == r.Company {
				item = item.renamed(map[string]string{"date": "date:day", "date_maturity": "date_maturity:day"})
				item["amount_residual"], reopened = sign*match.number("amount"), append(reopened, item)
			}
		}
	}
	return reopened, err
}
