package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

const (
	replenishDialog   = "product.replenish"
	purchaseModel     = "purchase.order"
	purchaseLineModel = "purchase.order.line"
	sellerModel       = "product.supplierinfo"
	reorderingModel   = "stock.warehouse.orderpoint"
)

var replenish = &BusinessAction{
	Method: "replenish", Label: "Replenish",
	Help:    "Puts each product on a draft request for quotation, with its own vendor and price.",
	Phrases: phrases("replenish, reorder, restock, order more, buy more, order from vendor, order from supplier"),
	Parameters: []Parameter{
		{
			Name: "quantity", Aliases: list("qty product_qty"), Type: Float,
			Help: "In the product's own unit. By default, what its reordering rule or else the forecast lacks",
		},
		{
			Name: "vendor", Aliases: list("supplier partner_id vendor_id"),
			Type: Link, Relations: []string{contactModel},
			Help: "By default, the first of the product's vendors who sells that much",
		},
		{Name: "warehouse", Aliases: list("warehouse_id"), Type: Link, Relations: []string{warehouseModel}},
	},
	Requires: "qty_available", Summarizes: true,
	Rights:  []Right{{transferModel, "unlink"}, {reorderingModel, "read"}}, // as Inventory and Purchase both give
	Fits:    func(product Values) bool { return product.text("type") != "service" },
	Button:  Button{Title: "warehouse.replenish", Reads: list("type"), Makes: purchaseModel},
	Prepare: prepareReplenishment,
}

// replenishment is what replenish knows of some products.
type replenishment struct {
	action Action
	units  map[int64]unit
	// buyRules say how each of the warehouses buys, and reorderingRules how much.
	warehouses, buyRules, reorderingRules []Values
	sellers                               []Values
	currencies                            []Values
	// includedTaxes are those of the products' taxes that their prices include.
	includedTaxes []Values
	company       Values
	// openLines are those on which the products are asked for already, in orders that are not confirmed.
	openLines []Values
	// pending are the records of the earlier steps of a plan, and plannedOrders the purchase orders that those make.
	pending       []Ref
	plannedOrders []Values
	// hidesPrices is true if no page may show them.
	hidesPrices bool

	mayUseDialog, mayRead, mayCreate bool
	// takesVendor is true if the dialog can be told the vendor, and joins if it adds to a request that exists.
	takesVendor, joins bool
}

// purchase is what is ordered of one product.
type purchase struct {
	product, warehouse, rule, seller Values
	// needed is in the product's own unit, and why says where it comes from unless it was given.
	needed float64
	why    locale.Code
	// The rest describes the line of the order afterwards. It has had some of the quantity if line is set.
	unit                      unit
	quantity, price, discount float64
	currency                  Values
	// terms and taxes are those of a new order, if the person may open its form.
	terms Values
	taxes []int64
	// order and line are those that it joins, if any. With is an earlier purchase whose new order it joins.
	order, line Values
	with        *purchase
	// direct is true if the order is made without the dialog, which would choose another vendor.
	direct bool
}

func prepareReplenishment(ctx context.Context, env Env, a Action) (Prediction, error) {
	if !env.Has(ctx, reorderingModel, "supplier_id") {
		return refusal("warehouse.no_purchase"), nil
	} else if _, given := a.Form["quantity"]; given && a.Form.number("quantity") <= 0 {
		return refusal("warehouse.quantity_not_positive"), nil
	} else if given && env.Hides(ctx, Field{sellerModel, "min_qty"}) {
		return refusal("warehouse.minimum_hidden"), nil
	}
	products, why, err := readVariants(ctx, env, a, list("product_tmpl_id uom_po_id supplier_taxes_id company_id")...)
	if err != nil || !why.IsZero() {
		return Prediction{Refusal: why}, err
	}
	r := &replenishment{action: a, pending: pendingRecords(env, a)}
	r.hidesPrices = env.HidesFromPage(ctx, Field{sellerModel, "price"}, Field{purchaseLineModel, PriceField})
	if err := r.read(ctx, env, products); err != nil {
		return Prediction{}, err
	}
	var purchases []*purchase
	for _, product := range products {
		buy := &purchase{product: product}
		p, err := r.plan(ctx, env, buy, purchases)
		if r.mayPassLater(p.Refusal) {
			return r.unknownPrediction(products), err
		} else if err != nil || !p.Refusal.IsZero() {
			return p, err
		}
		purchases = append(purchases, buy)
	}
	return r.show(purchases), nil
}

// mayPassLater reports whether a refusal may no longer hold once the earlier steps of a plan have run.
func (r *replenishment) mayPassLater(why locale.Message) bool {
	return why.Has("warehouse.no_vendor") && slices.ContainsFunc(r.pending, isProduct) ||
		why.Has("warehouse.nothing_lacking") && len(r.pending) > 0
}

// plan fills in a purchase. The prediction that it returns is empty unless it is a refusal.
func (r *replenishment) plan(ctx context.Context, env Env, buy *purchase, earlier []*purchase) (Prediction, error) {
	rules := linkedTo(r.reorderingRules, ProductField, buy.product.id())
	rules = slices.DeleteFunc(rules, func(rule Values) bool { return rule.number("qty_to_order") <= 0 })
	if why := r.chooseWarehouse(buy, rules); !why.IsZero() {
		return Prediction{Refusal: why}, nil
	}
	rules = linkedTo(rules, "warehouse_id", buy.warehouse.id())
	if r.sellersOf(buy.product) == nil {
		return Prediction{Refusal: locale.New("warehouse.no_vendor", buy.product.name())}, nil
	}
	if err := r.findNeed(ctx, env, buy, rules); err != nil {
		return Prediction{}, err
	}
	switch own := r.units[buy.product.ref("uom_id")]; {
	case buy.needed < negligible:
		why := locale.New("warehouse.nothing_lacking", buy.product.name())
		return Prediction{Refusal: why, DrawsOn: fieldsOf(variantModel, "virtual_available")}, nil
	case buy.why == "" && !own.fits(buy.needed):
		return Prediction{Refusal: locale.New("warehouse.too_precise", buy.product.name(), own.show(own.rounding))}, nil
	}
	if p := r.chooseSeller(buy, rules); !p.Refusal.IsZero() {
		return p, nil
	}
	if err := r.findOrder(ctx, env, buy, earlier); err != nil {
		return Prediction{}, err
	}
	if err := r.readTerms(ctx, env, buy); err != nil {
		return Prediction{}, err
	}
	return r.price(buy), nil
}

// chooseWarehouse takes the one that was given, or that of a rule which asks for the product, or the company's first.
func (r *replenishment) chooseWarehouse(buy *purchase, rules []Values) (why locale.Message) {
	id := r.action.Form.ref("warehouse")
	for _, rule := range rules {
		id = cmp.Or(id, rule.ref("warehouse_id"))
	}
	for _, warehouse := range r.warehouses {
		id = cmp.Or(id, warehouse.id())
	}
	buy.warehouse = withID(r.warehouses, id)
	buyRules := linkedTo(r.buyRules, "warehouse_id", id)
	switch kind := buy.product.text("type"); {
	case kind == "service" || kind == "combo":
		return locale.New("warehouse.not_goods", buy.product.name())
	case buy.product.has("company_id") && buy.product.ref("company_id") != r.action.Company:
		return locale.New("warehouse.of_other_company", buy.product.name())
	case buy.warehouse == nil:
		return locale.New("warehouse.no_warehouse")
	case len(buyRules) == 0:
		return locale.New("warehouse.does_not_buy", buy.warehouse.name())
	}
	buy.rule = buyRules[0]
	return why
}

// findNeed works out the quantity. The forecast does not count requests for quotation, which a reordering rule does.
func (r *replenishment) findNeed(ctx context.Context, env Env, buy *purchase, rules []Values) error {
	if buy.needed = r.action.Form.number("quantity"); buy.needed > 0 {
		return nil
	}
	for _, rule := range rules {
		buy.needed, buy.why = buy.needed+rule.number("qty_to_order"), "warehouse.by_rule"
	}
	if buy.needed > 0 || !isStocked(buy.product) {
		return nil
	}
	there := env.With(Values{"warehouse": buy.warehouse.id(), "warehouse_id": buy.warehouse.id()}) // renamed in Odoo 18
	found, err := there.Read(ctx, variantModel, []int64{buy.product.id()}, "virtual_available")
	own := r.units[buy.product.ref("uom_id")]
	lacking := -withID(found, buy.product.id()).number("virtual_available")
	for _, line := range linkedTo(r.openLines, ProductField, buy.product.id()) {
		if line.linked("order_id").ref("picking_type_id") == buy.rule.ref("picking_type_id") {
			lacking -= r.unitOf(line).as(own, line.number("product_qty"))
		}
	}
	buy.needed, buy.why = own.round(lacking), "warehouse.by_forecast"
	return err
}

// unitOf returns the unit of an order's line or of a vendor's price.
func (r *replenishment) unitOf(record Values) unit {
	return r.units[record.firstRef("product_uom_id product_uom")]
}
