package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

var stockOnHand = Report{
	Name: "stock_on_hand", Title: "report.stock_on_hand", Sequence: 90, Covers: LastDay, Shape: Tabular,
	Help: "The quantity on hand, reserved and free of each product, and its value",
	Phrases: phrases("stock|inventory value|worth|level, valuation, on hand, most stock, " +
		"many|much|have in stock|warehouse, stock|inventory by|per location|warehouse, " +
		"money|cash tied stock|inventory"),
	Aliases: list("stock inventory stock_valuation inventory_valuation"),
	GroupBy: list("product location"), Build: buildStockOnHand,
}

var (
	onHandColumn   = Column{"on_hand", "report.on_hand", Quantity}
	valueColumn    = Column{"value", "report.value", Money}
	unitColumn     = Column{"unit", "report.unit", Detail}
	productsColumn = Column{"products", "report.products", Quantity}
)

func (r ReportRequest) inStock() domain.Node {
	return domain.And{fieldIs("company_id", r.Company), fieldIs("location_id.usage", "internal")}
}

// isTrackedProduct is the condition that Odoo counts the stock of the product that a prefix leads to.
func isTrackedProduct(ctx context.Context, env ReportEnv, prefix string) domain.Node {
	if env.Has(ctx, variantModel, "is_storable") { // from Odoo 18
		return fieldIs(prefix+"is_storable", true)
	}
	return fieldIs(prefix+"type", "product")
}

func buildStockOnHand(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	if r.Period.Last.Before(r.Today.Last) {
		return buildPastStock(ctx, env, r)
	}
	keys, by := []Column{productColumn}, list("product_id owner_id")
	if r.GroupBy == "location" {
		keys, by = []Column{{"location_id", "report.location", Key}, productColumn}, append(by, "location_id")
	}
	reserved, free := Column{"reserved", "report.reserved", Quantity}, Column{"free", "report.free", Quantity}
	t := newTable(onHandColumn, append(keys, unitColumn, onHandColumn, reserved, free), []Column{productsColumn})
	t.DrillDown = r.inStock()
	quants, err := env.Sums(ctx, quantModel, t.DrillDown, by, "quantity", "reserved_quantity")
	if err != nil {
		return nil, err
	}
	ids := refsIn(quants, ProductField)
	found, err := env.Read(ctx, variantModel, ids, "uom_id", "standard_price")
	if fault.Is(err, fault.Denied) {
		t.note("report.no_value")
		found, err = env.Read(ctx, variantModel, ids, "uom_id")
	} else {
		t.Columns, t.Totals = append(t.Columns, valueColumn), append(t.Totals, Sum{Column: valueColumn})
		t.Figure = valueColumn.Name
		t.note("report.todays_value")
	}
	products, withoutCost := byID(found), newTable(onHandColumn, []Column{productColumn, onHandColumn}, nil)
	for _, quant := range quants {
		product, quantity := products[quant.ref(ProductField)], quant.number("quantity")
		row := stockRow(quant[ProductField], product, quantity)
		maps.Copy(row, Values{
			"location_id": quant["location_id"], reserved.Name: quant["reserved_quantity"],
			free.Name: quantity - quant.number("reserved_quantity"),
		})
		if cost, shown := product["standard_price"].(float64); shown && !quant.has("owner_id") {
			if row[valueColumn.Name] = quantity * cost; cost == 0 {
				withoutCost.Add(row)
			}
		}
		t.Add(row)
	}
	t.finishStock()
	t.nameWithoutCost(withoutCost, "report.value_without_cost")
	return t, err
}

// buildPastStock leaves it to Odoo to take back the moves since then.
func buildPastStock(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	if r.GroupBy != "product" {
		return nil, fault.New(fault.Invalid, "report.past_stock_by_product")
	}
	t := newTable(onHandColumn, []Column{productColumn, unitColumn, onHandColumn}, []Column{productsColumn})
	// By itself Odoo counts only warehouses, and so not a van or a subcontractor. It adds what lies within a location.
	outermost, err := env.Search(ctx, "stock.location", domain.And{
		fieldIs("company_id", r.Company), fieldIs("usage", "internal"),
		domain.Or{unset("location_id"), differs("location_id.usage", "internal")},
	}, "id")
	if err != nil {
		return nil, err
	}
	then := env.EndOf(r.Period, "to_date").With("location", slices.Sorted(maps.Keys(byID(outermost))))
	products, err := then.Search(ctx, variantModel, isTrackedProduct(ctx, env, ""),
		"display_name", "uom_id", "qty_available")
	for _, product := range products {
		t.Add(stockRow([]any{product["id"], product["display_name"]}, product, product.number("qty_available")))
	}
	t.finishStock()
	t.note("report.no_past_value")
	return t, err
}

func stockRow(link any, product Values, quantity float64) Values {
	_, unit := product.link("uom_id")
	return Values{ProductField: link, unitColumn.Name: unit, onHandColumn.Name: quantity}
}

func (t *Table) finishStock() {
	t.dropZeros()
	t.addUp()
	t.addToTotal(productsColumn.Name, float64(len(refsIn(t.Rows, ProductField))))
	t.Order = func(a, b Values) int {
		return cmp.Or(largestFirst(Column{Name: t.Figure}, productColumn)(a, b), byName(t.Columns[0], a, b))
	}
}

var stockForecast = Report{
	Name: "stock_forecast", Title: "report.stock_forecast", Sequence: 100, Covers: UntilLastDay, Shape: Tabular,
	Help: "What is on hand, coming in and going out of each product, and when it runs out",
	Phrases: phrases("run out|short, run out of stock, sell out, shortage, stockout, " +
		"short|enough|forecast|projected stock|inventory"),
	GroupBy: list("product"), Build: buildStockForecast,
}

var (
	incomingColumn = Column{"incoming", "report.incoming", Quantity}
	outgoingColumn = Column{"outgoing", "report.outgoing", Quantity}
	forecastColumn = Column{"forecast", "report.forecast", Quantity}
	runsOutColumn  = Column{"runs_out", "report.runs_out", Detail}
)

func buildStockForecast(ctx context.Context, env ReportEnv, r ReportRequest) (*Table, error) {
	runningOut := Column{"running_out", "report.running_out", Quantity}
	t := newTable(forecastColumn,
		[]Column{productColumn, onHandColumn, incomingColumn, outgoingColumn, forecastColumn, runsOutColumn},
		[]Column{productsColumn, runningOut})
	planned, arrives, leaves := plannedMoves(ctx, env, r)
	t.DrillDown = domain.And{planned, domain.Or{arrives, leaves}}
	var quants []Values
	var reading parallel.Group
	reading.Go(func() (err error) {
		quants, err = env.Sums(ctx, quantModel, r.inStock(), list("product_id"), "quantity")
		return err
	})
	moves, err := parallel.Map(ctx, 2, []domain.Node{arrives, leaves}, func(way domain.Node) ([]Values, error) {
		return env.Sums(ctx, "stock.move", domain.And{planned, way}, list("product_id date:day"), "product_qty")
	})
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return nil, err
	}
	t.forecast(quants, moves[0], moves[1], isoDay(r.Today.Last))
	t.addToTotal(productsColumn.Name, float64(len(t.Rows)))
	for _, row := range t.Rows {
		if row.has(runsOutColumn.Name) {
			t.addToTotal(runningOut.Name, 1)
		}
	}
	t.Order = func(a, b Values) int {
		const never = "9999"
		return cmp.Or(cmp.Compare(cmp.Or(a.text(runsOutColumn.Name), never), cmp.Or(b.text(runsOutColumn.Name), never)),
			largestFirst(forecastColumn, productColumn)(b, a))
	}
	t.note("report.confirmed_moves")
	return t, nil
}

// forecast goes through the days. What is late counts as today's, and a day's receipts come before its deliveries.
func (t *Table) forecast(quants, incoming, outgoing []Values, today string) {
	for _, quant := range quants {
		t.Add(Values{
			ProductField: quant[ProductField], onHandColumn.Name: quant["quantity"], forecastColumn.Name: quant["quantity"],
		})
	}
	var changes []Values
	for i, moves := range [][]Values{incoming, outgoing} {
		for _, move := range moves {
			quantity := move.number("product_qty")
			change := Values{ProductField: move[ProductField], "day": max(move.text("date:day"), today)}
			if change[incomingColumn.Name], change[forecastColumn.Name] = quantity, quantity; i > 0 {
				change[incomingColumn.Name], change[outgoingColumn.Name], change[forecastColumn.Name] = 0.0, quantity, -quantity
			}
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b Values) int { return cmp.Compare(a.text("day"), b.text("day")) })
	for _, row := range t.Rows {
		if row.number(onHandColumn.Name) < -negligible {
			row[runsOutColumn.Name] = today
		}
	}
	for _, change := range changes {
		row := t.Add(change)
		isOut := change.number(outgoingColumn.Name) > 0 && row.number(forecastColumn.Name) < negligible
		if isOut && !row.has(runsOutColumn.Name) {
			row[runsOutColumn.Name] = change["day"]
		}
	}
	t.dropZeros()
}

// plannedMoves selects the moves that are confirmed and not done, and among them those into stock and out of it.
func plannedMoves(ctx context.Context, env ReportEnv, r ReportRequest) (planned domain.And, arrives, leaves domain.Node) {
	planned = domain.And{
		fieldIs("company_id", r.Company), fieldNotIn("state", "draft", "done", "cancel"),
		isTrackedProduct(ctx, env, "product_id."),
	}
	if !r.Period.Last.IsZero() {
		planned = append(planned, onOrBefore("date", r.Period.Last))
	}
	// From Odoo 18, only the first step of a delivery exists beforehand, and it names the final location.
	ends := func(usage func(path string, value any) domain.Node) domain.Node {
		next := usage("location_dest_id.usage", "internal")
		if !env.Has(ctx, "stock.move", "location_final_id") {
			return next
		}
		return domain.Or{usage("location_final_id.usage", "internal"), domain.And{unset("location_final_id"), next}}
	}
	return planned, domain.And{differs("location_id.usage", "internal"), ends(fieldIs)},
		domain.And{fieldIs("location_id.usage", "internal"), ends(differs)}
}
