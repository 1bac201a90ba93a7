package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

var taxReport = ofLedger(Report{
	Name: "tax", Title: "report.tax", Sequence: 70, Shape: Tabular,
	Help: "The base and the amount of each tax on sales and on purchases",
	Phrases: phrases("vat|gst, tax report|return|collected|due|paid|declaration, sale tax, vat|gst|tax owe, " +
		"vat|gst|tax we|i owe"),
	Aliases: list("vat taxes"),
	GroupBy: list("tax"), Build: buildTax,
})

var (
	taxColumn         = Column{"tax_line_id", "report.tax", Key}
	baseColumn        = Column{"base", "report.base", Money}
	salesTaxColumn    = Column{"sales_tax", "report.sales_tax", Money}
	purchaseTaxColumn = Column{"purchase_tax", "report.purchase_tax", Money}
	netTaxColumn      = Column{"net", "report.net_tax", Money}
)

func buildTax(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	t := newTable(amountColumn, []Column{sectionColumn, taxColumn, baseColumn, amountColumn},
		[]Column{salesTaxColumn, purchaseTaxColumn, netTaxColumn})
	t.DrillDown = r.posted(r.inPeriod(), differs(taxColumn.Name, false), isExigible(ctx, env, taxColumn.Name))
	var taxes, amounts, bases []Values
	var reading parallel.Group
	reading.Go(func() (err error) {
		taxes, err = env.Search(ctx, "account.tax", domain.And{}, "name", "type_tax_use", "children_tax_ids")
		return err
	})
	reading.Go(func() (err error) {
		amounts, err = env.Sums(ctx, journalItemModel, t.DrillDown, []string{taxColumn.Name}, "balance")
		return err
	})
	reading.Go(func() (err error) {
		bases, err = sumBases(ctx, env, r.posted(r.inPeriod(), differs("tax_ids", false), isExigible(ctx, env, "tax_ids")))
		return err
	})
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	known := byID(taxes)
	add := func(group Values, link string, column Column) (section string, amount float64) {
		tax := known[group.ref(link)]
		if section, amount = salesTaxColumn.Name, -group.number("balance"); isOnPurchases(tax, taxes) {
			section, amount = purchaseTaxColumn.Name, -amount
		}
		t.Add(Values{sectionColumn.Name: section, taxColumn.Name: []any{tax["id"], tax["name"]}, column.Name: amount})
		return section, amount
	}
	for _, group := range bases {
		add(group, "tax_ids", baseColumn)
	}
	for _, group := range amounts {
		t.addToTotal(add(group, taxColumn.Name, amountColumn))
		t.addToTotal(netTaxColumn.Name, -group.number("balance"))
	}
	t.dropZeros()
	t.Sections = []Column{salesTaxColumn, purchaseTaxColumn}
	t.Order = func(a, b Values) int {
		return cmp.Or(cmp.Compare(b.text(sectionColumn.Name), a.text(sectionColumn.Name)), byName(taxColumn, a, b))
	}
	t.note("report.no_tax_return")
	return t, nil
}

// isOnPurchases goes by its group for a tax that is only used in one.
func isOnPurchases(tax Values, all []Values) bool {
	return tax.text("type_tax_use") == "purchase" || tax.text("type_tax_use") == "none" &&
		slices.ContainsFunc(all, func(group Values) bool {
			return group.text("type_tax_use") == "purchase" && slices.Contains(group.ids("children_tax_ids"), tax.id())
		})
}

// isExigible counts a tax that is due on payment in the entry that the payment makes, and not in the invoice too.
func isExigible(ctx context.Context, env ReportEnv, taxes string) domain.Node {
	if env.Has(ctx, journalItemModel, "tax_exigible") { // Odoo 14
		return fieldIs("tax_exigible", true)
	}
	return domain.Or{
		fieldIs(taxes+".tax_exigibility", "on_invoice"), fieldIs("move_id.always_tax_exigible", true),
		differs("move_id.tax_cash_basis_rec_id", false),
	}
}

// sumBases gives the balance of the items that each tax is on. Odoo 14 cannot group by a list, so it gives each item.
func sumBases(ctx context.Context, env ReportEnv, where domain.Node) (bases []Values, _ error) {
	if env.CanGroup(ctx, journalItemModel, "tax_ids") {
		return env.Sums(ctx, journalItemModel, where, list("tax_ids"), "balance")
	}
	items, err := env.Search(ctx, journalItemModel, where, "tax_ids", "balance")
	for _, item := range items {
		for _, tax := range item.ids("tax_ids") {
			bases = append(bases, Values{"tax_ids": []any{float64(tax), ""}, "balance": item["balance"]})
		}
	}
	return bases, err
}
