package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

var countStock = &BusinessAction{
	Method: "count_stock", Label: "Count stock",
	Help: "Sets how much of a product is on hand in one location, and books the difference.",
	Phrases: phrases("count stock, stock count, inventory adjustment, adjust stock, correct stock, update quantity, " +
		"set quantity hand, stocktake"),
	Parameters: []Parameter{
		{
			Name: "quantity", Aliases: list("counted inventory_quantity"), Type: Float, Required: true,
			Help: "What was counted, in the product's own unit",
		},
		{
			Name: "location", Aliases: list("location_id"), Type: Link, Relations: []string{locationModel},
			Help: "By default the one place where the product is kept, or else the warehouse's stock location",
		},
		{Name: "lot", Aliases: lotAliases, Type: Char, Help: "The lot or serial number of a tracked product"},
	},
	Requires: "qty_available", Single: true, Summarizes: true,
	// Odoo 14 lets only managers apply a count, and only they may delete one.
	Rights:  []Right{inventoryUser, {"stock.inventory", "unlink"}},
	Fits:    isStocked,
	Button:  Button{Title: "warehouse.count", Reads: list("type is_storable"), Effects: preparedEffects},
	Prepare: prepareCount,
}

// stockCount is a count of one product, or of one of its lots, in one location.
type stockCount struct {
	product, location Values
	unit              unit
	// lot has no id if it is new.
	lot      lot
	quantity float64
	company  int64
	// isHidden is true if the app may not know what is on hand, and isHiddenFromPage if not even the page may show it.
	isHidden, isHiddenFromPage bool
	// quants are all the stock that the company has of the product or the lot.
	quants []Values
}

func prepareCount(ctx context.Context, env Env, a Action) (Prediction, error) {
	products, why, err := readVariants(ctx, env, a, "company_id")
	if err != nil || !why.IsZero() {
		return Prediction{Refusal: why}, err
	}
	c := &stockCount{
		product: products[0], lot: lot{name: strings.TrimSpace(a.Form.text("lot"))},
		quantity: a.Form.number("quantity"),
	}
	c.isHidden = env.Hides(ctx, quantOnHand, productOnHand)
	warehouses, err := c.read(ctx, env, a)
	if err != nil {
		return Prediction{}, err
	}
	if why = c.check(a); !why.IsZero() {
		return Prediction{Refusal: why}, nil
	} else if p := c.locate(warehouses); !p.Refusal.IsZero() {
		return p, nil
	}
	if a.Major <= 17 {
		if isManager, err := env.HasGroup(ctx, "stock.group_stock_manager"); err != nil || !isManager {
			return refusal("warehouse.count_by_manager"), err
		}
	}
	// Other counts leave this stock as it is, but transfers may not.
	mayMove := isStockUnsettled(env) && len(slices.DeleteFunc(pendingRecords(env, a), isProduct)) > 0
	c.isHiddenFromPage = env.HidesFromPage(ctx, quantOnHand, productOnHand)
	return c.predict(a, mayMove), nil
}

// read fills in all that the count rests on, and returns the company's warehouses.
func (c *stockCount) read(ctx context.Context, env Env, a Action) (warehouses []Values, err error) {
	c.company = cmp.Or(c.product.ref("company_id"), a.Company)
	if id := a.Form.ref("location"); id != 0 {
		found, err := env.Read(ctx, locationModel, []int64{id}, "usage", "company_id")
		if err != nil {
			return nil, err
		}
		if c.location = withID(found, id); c.location.has("company_id") {
			c.company = c.location.ref("company_id")
		}
	}
	var calls parallel.Group
	calls.Go(func() error {
		units, err := readUnits(ctx, env)
		c.unit = units[c.product.ref("uom_id")]
		return err
	})
	calls.Go(func() (err error) {
		warehouses, err = readWarehouses(ctx, env, c.company)
		return err
	})
	calls.Go(func() error { return c.readQuants(ctx, env) })
	if err := calls.Wait(); err != nil {
		return nil, err
	}
	locations := pathLink{c.quants, "location_id", locationModel, list("location_id.parent_path")}
	return warehouses, readPaths(ctx, env, locations)
}

func (c *stockCount) readQuants(ctx context.Context, env Env) (err error) {
	where := domain.And{
		fieldIs("product_id", c.product.id()), fieldIs("company_id", c.company),
		fieldIn("location_id.usage", "internal", "transit"),
	}
	if c.lot.name != "" {
		lots, err := readLots(ctx, env, []int64{c.product.id()}, []string{c.lot.name}, c.company)
		if err != nil {
			return err
		} else if c.lot = findLot(lots, c.product.id(), c.lot.name, false); c.lot.id == 0 {
			return nil
		}
		where = append(where, fieldIs("lot_id", c.lot.id))
	}
	c.quants, err = env.Search(ctx, Search{Model: quantModel, Where: where, Order: "id"},
		list("location_id lot_id package_id owner_id quantity reserved_quantity inventory_quantity_set")...)
	return err
}

// check refuses what no stock could make right. Of a product that a plan is yet to make, not all may be known.
func (c *stockCount) check(a Action) (why locale.Message) {
	name, tracking := c.product.text("display_name"), c.product.text("tracking")
	switch {
	case !isStocked(c.product) && c.product.id() > 0:
		return locale.New("warehouse.not_stocked", name)
	case c.quantity < 0:
		return locale.New("warehouse.negative_quantity")
	case !c.unit.fits(c.quantity):
		return locale.New("warehouse.too_precise", name, c.unit.show(c.unit.rounding))
	case isTracked(tracking) && c.lot.name == "" && !c.hasStockWithoutLot():
		return locale.New("warehouse.count_needs_lot", name)
	case !isTracked(tracking) && c.lot.name != "" && !a.Planned:
		return locale.New("warehouse.has_no_lots", name)
	case tracking == "serial" && c.lot.name != "" && c.quantity != 0 && c.quantity != 1:
		return locale.New("warehouse.serial_is_one", c.lot.name)
	case c.location.has("usage") && !slices.Contains(list("internal transit"), c.location.text("usage")):
		return locale.New("warehouse.location_holds_no_stock", c.location.text("display_name"))
	}
	return why
}

// hasStockWithoutLot reports whether the count writes off stock from before the product was tracked.
func (c *stockCount) hasStockWithoutLot() bool {
	return c.quantity == 0 && slices.ContainsFunc(c.quants, func(quant Values) bool {
		return !quant.has("lot_id") && quant.number("quantity") != 0
	})
}

// locate chooses the location unless one was given. To count at the stock location what lies on one of its shelves
// would double it.
func (c *stockCount) locate(warehouses []Values) (p Prediction) {
	if c.location != nil {
		return p
	}
	stocks := linkedRecords(warehouses, "lot_stock_id")
	candidates := linkedRecords(slices.DeleteFunc(slices.Clone(c.quants), func(quant Values) bool {
		return quant.number("quantity") == 0 || !slices.ContainsFunc(stocks, func(stock Values) bool {
			return isWithin(quant.linked("location_id"), stock.id())
		})
	}), "location_id")
	if candidates == nil {
		candidates = stocks
	} else {
		p.DrawsOn = fieldsOf(quantModel, "location_id")
	}
	switch len(candidates) {
	case 0:
		p.Refusal = locale.New("warehouse.no_warehouse")
	case 1:
		c.location = candidates[0]
	default:
		p.Refusal = locale.New("warehouse.which_location", choices(candidates))
	}
	return p
}
