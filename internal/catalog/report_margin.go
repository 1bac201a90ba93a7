package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

var marginReport = ofLedger(Report{
	Name: "margin", Title: "report.margin", Sequence: 80,
	Help: "Invoiced revenue, cost and margin, net of credit notes",
	Phrases: phrases("margin, markup, profitable, profitability, gross profit, profit margin, " +
		"profit|money|loss product|category, cost goods sold, cogs, sell|sold below cost"),
	GroupBy: list("product category partner month quarter"), Build: buildMargin,
})

var (
	productColumn     = Column{ProductField, "report.product", Key}
	revenueColumn     = Column{"revenue", "report.revenue", Money}
	costColumn        = Column{"cost", "report.cost", Money}
	marginColumn      = Column{"margin", "report.margin", Money}
	marginRateColumn  = Column{"margin_rate", "report.margin_rate", Percentage}
	withoutCostColumn = Column{"revenue_without_cost", "report.without_cost", Money}
)

// buildMargin sums journal items. Odoo's invoice analysis has the same figures, but shows a bookkeeper who is also a
// salesperson only their own invoices.
func buildMargin(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	key, overTime := periodColumns[r.GroupBy]
	by := list("product_id product_uom_id")
	switch r.GroupBy {
	case "product":
		key = productColumn
	case "category":
		key = Column{"product_id.categ_id", "report.category", Key}
	default:
		key = cmp.Or(key, partnerColumn)
		by = append(by, key.Name)
	}
	figures := []Column{revenueColumn, withoutCostColumn, costColumn, marginColumn}
	t := newTable(marginColumn, slices.Concat([]Column{key}, figures, []Column{marginRateColumn}), figures)
	t.DrillDown = invoicedSales(ctx, env, r, "out_invoice", "out_receipt", "out_refund")
	sales, err := readSales(ctx, env, r, by)
	if err != nil {
		return nil, err
	}
	if overTime {
		t.addPeriods(r)
	}
	withoutCost := newTable(revenueColumn, []Column{productColumn, revenueColumn}, nil)
	for _, sale := range sales {
		revenue := -sale.number("balance")
		row := Values{key.Name: sale[key.Name], revenueColumn.Name: revenue}
		if cost, known := sale[costColumn.Name].(float64); known {
			row[costColumn.Name], row[marginColumn.Name] = cost, revenue-cost
		} else {
			row[withoutCostColumn.Name] = revenue
			withoutCost.Add(Values{ProductField: sale[ProductField], revenueColumn.Name: revenue})
		}
		t.Add(row)
	}
	if !overTime {
		t.dropZeros()
		t.Order = largestFirst(marginColumn, key)
	}
	t.addUp()
	for _, row := range t.Rows {
		if costed := row.number(revenueColumn.Name) - row.number(withoutCostColumn.Name); costed > negligible {
			row[marginRateColumn.Name] = 100 * row.number(marginColumn.Name) / costed
		}
	}
	t.note("report.todays_cost")
	t.nameWithoutCost(withoutCost, "report.margin_without_cost")
	return t, nil
}

// invoicedSales selects the lines of the period's documents of some kinds.
func invoicedSales(ctx context.Context, env ReportEnv, r ReportRequest, kinds ...string) domain.Node {
	isLine := fieldIs(SectionField, "product")
	if env.Has(ctx, journalItemModel, "exclude_from_invoice_tab") { // up to Odoo 15
		isLine = domain.And{unset("exclude_from_invoice_tab"), unset(SectionField)}
	}
	return r.posted(r.inPeriod(), fieldIn("move_id.move_type", kinds...), isLine)
}

// readSales returns groups of invoice lines, each with its product's category and, if the product has one, its cost.
func readSales(ctx context.Context, env ReportEnv, r ReportRequest, by []string) (sales []Values, _ error) {
	// A credit note's quantities are positive too.
	kinds, signs := [][]string{list("out_invoice out_receipt"), list("out_refund")}, []float64{1, -1}
	groups, err := parallel.Map(ctx, len(kinds), kinds, func(some []string) ([]Values, error) {
		return env.Sums(ctx, journalItemModel, invoicedSales(ctx, env, r, some...), by, "balance", "quantity")
	})
	if err != nil {
		return nil, err
	}
	var units []Values
	var reading parallel.Group
	reading.Go(func() (err error) {
		units, err = env.Search(ctx, unitModel, domain.And{}, "factor")
		return err
	})
	found, err := env.Read(ctx, variantModel, refsIn(slices.Concat(groups...), ProductField),
		"standard_price", "uom_id", "categ_id")
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return nil, err
	}
	products, sizes := byID(found), unitsOf(units, env.Has(ctx, unitModel, unitSizeField))
	for i, some := range groups {
		for _, group := range some {
			product, sale := products[group.ref(ProductField)], group.renamed(nil)
			if sale["product_id.categ_id"] = product["categ_id"]; product.number("standard_price") != 0 {
				sold := sizes[group.ref("product_uom_id")].as(sizes[product.ref("uom_id")], group.number("quantity"))
				sale[costColumn.Name] = signs[i] * sold * product.number("standard_price")
			}
			sales = append(sales, sale)
		}
	}
	return sales, nil
}

// nameWithoutCost notes the products in a table, those with the largest figure first.
func (t *Table) nameWithoutCost(products *Table, note locale.Code) {
	products.dropZeros()
	slices.SortFunc(products.Rows, largestFirst(Column{Name: products.Figure}, productColumn))
	var names []locale.Message
	for _, row := range products.Rows {
		if _, name := row.link(ProductField); name != "" {
			names = append(names, locale.Text(name))
		} else {
			names = append(names, locale.New("notes.no_product"))
		}
	}
	if names != nil {
		t.note(note, firstFew(names))
	}
}
