package catalog

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/locale"
)

// This file chooses a vendor's price by Odoo's rules, which no method offers to a client. It does no I/O.

// vendorOf returns the contact of a vendor's price, with what has been read of it.
func vendorOf(seller Values) Values { return seller.linked("partner_id") }

// sellersOf returns the prices of a product in Odoo's order, or nil.
func (r *replenishment) sellersOf(product Values) (sellers []Values) {
	template := cmp.Or(product.ref("product_tmpl_id"), product.id()) // a planned template stands for its variant
	for _, seller := range r.sellers {
		isOwn := seller.ref(ProductField) == product.id() ||
			!seller.has(ProductField) && seller.ref("product_tmpl_id") == template
		if !isOwn || vendorOf(seller)["active"] == false {
			continue
		}
		if seller.firstRef("product_uom_id product_uom") == 0 { // an earlier step is yet to make it
			seller["product_uom"] = []any{float64(product.firstRef("uom_po_id uom_id")), ""}
		}
		sellers = append(sellers, seller)
	}
	return sellers
}

func isValidOn(seller Values, day string) bool {
	return seller.text("date_start") <= day && (!seller.has("date_end") || day <= seller.text("date_end"))
}

// bestOf returns the lowest price of the first vendor who sells a quantity, in the product's own unit, on a day.
func (r *replenishment) bestOf(sellers []Values, own unit, quantity float64, day string) (best Values) {
	cost := func(seller Values) float64 {
		price := seller.number("price")
		if r.action.Major >= 17 {
			price *= 1 - seller.number("discount")/100
		}
		if r.action.Major >= 19 {
			price = own.as(r.unitOf(seller), price) / r.rate(seller.ref(CurrencyField))
		}
		return price
	}
	for _, seller := range sellers {
		unit := r.unitOf(seller)
		switch {
		case !isValidOn(seller, day) || unit.roundUp(own.as(unit, quantity)) < seller.number("min_qty"):
		case best == nil, seller.ref("partner_id") == best.ref("partner_id") && cost(seller) < cost(best):
			best = seller
		}
	}
	return best
}

func (r *replenishment) rate(currency int64) float64 {
	return cmp.Or(withID(r.currencies, currency).number("rate"), 1)
}

// chooseSeller takes the price of the vendor that was given, or of the reordering rule's, or else of the first.
func (r *replenishment) chooseSeller(buy *purchase, rules []Values) (p Prediction) {
	all, own := r.sellersOf(buy.product), r.units[buy.product.ref("uom_id")]
	sellers, vendor := all, r.action.Form.ref("vendor")
	for _, rule := range rules {
		vendor = cmp.Or(vendor, withID(all, rule.ref("supplier_id")).ref("partner_id"))
	}
	if vendor != 0 {
		sellers = linkedTo(all, "partner_id", vendor)
	}
	if buy.seller = r.bestOf(sellers, own, buy.needed, r.action.Today); buy.seller == nil {
		return r.whyNoSeller(buy, all, sellers)
	}
	buy.unit = r.unitOf(buy.seller)
	buy.quantity = buy.unit.roundUp(own.as(buy.unit, buy.needed))
	if buy.direct = !r.mayUseDialog; !r.takesVendor { // the dialog then goes by the day of arrival
		chosen := r.bestOf(all, own, buy.needed, r.afterDays(buy.seller.number("delay")).Format(time.DateOnly))
		buy.direct = buy.direct || chosen.id() != buy.seller.id()
	}
	switch {
	case !buy.direct || r.mayCreate:
	case r.mayUseDialog:
		p.Refusal = locale.New("warehouse.vendor_by_buyer")
	default:
		p.Refusal = locale.New("warehouse.may_not_replenish")
	}
	return p
}

// whyNoSeller refuses what Odoo would order at no price.
func (r *replenishment) whyNoSeller(buy *purchase, all, sellers []Values) Prediction {
	name, own, least := buy.product.name(), r.units[buy.product.ref("uom_id")], math.Inf(1)
	for _, seller := range sellers {
		if isValidOn(seller, r.action.Today) {
			least = min(least, own.roundUp(r.unitOf(seller).as(own, seller.number("min_qty"))))
		}
	}
	switch {
	case len(sellers) == 0:
		why := locale.New("warehouse.not_its_vendor", name, choices(linkedRecords(all, "partner_id")))
		return Prediction{Refusal: why, DrawsOn: fieldsOf(sellerModel, "partner_id name")}
	case math.IsInf(least, 1):
		why := locale.New("warehouse.no_valid_price", name)
		return Prediction{Refusal: why, DrawsOn: fieldsOf(sellerModel, "date_start date_end")}
	}
	why := locale.New("warehouse.below_minimum", name, own.show(least))
	return Prediction{Refusal: why, DrawsOn: fieldsOf(sellerModel, "min_qty")}
}

// arrival is when the goods come if they are ordered today. Odoo works back from it to the order's date, on which the
// price must be valid.
func (r *replenishment) arrival(buy *purchase) time.Time {
	return r.afterDays(buy.seller.number("delay") + r.company.number("po_lead"))
}

// afterDays returns noon in UTC, which is the same day in nearly every time zone.
func (r *replenishment) afterDays(days float64) time.Time {
	today, _ := time.Parse(time.DateOnly, r.action.Today) // the gateway has written it
	return today.AddDate(0, 0, int(days)).Add(12 * time.Hour)
}

// price works out the line of the order. One that is joined keeps its discount, and is priced as of its order's date.
func (r *replenishment) price(buy *purchase) Prediction {
	seller, own := buy.seller, r.units[buy.product.ref("uom_id")]
	if buy.order != nil {
		day, _, _ := strings.Cut(buy.order.text("date_order"), " ")
		if buy.quantity += buy.line.number("product_qty"); buy.line == nil {
			day = max(day, r.action.Today)
		}
		sellers := linkedTo(r.sellersOf(buy.product), "partner_id", seller.ref("partner_id"))
		sellers = slices.DeleteFunc(sellers, func(s Values) bool {
			return r.unitOf(s) != buy.unit && r.unitOf(s) != own
		})
		if seller = r.bestOf(sellers, own, buy.unit.as(own, buy.quantity), day); seller == nil {
			why := locale.New("warehouse.no_price_on_order", buy.order.name(), buy.product.name())
			return Prediction{Refusal: why, DrawsOn: fieldsOf(purchaseModel, "name date_order")}
		}
	}
	buy.price, buy.discount = buy.unit.as(r.unitOf(seller), seller.number("price")), seller.number("discount")
	if buy.line != nil {
		buy.discount = buy.line.number("discount")
	}
	if percent := r.taxTakenOut(buy); percent != 0 {
		buy.price = locale.RoundAmount(buy.price/(1+percent/100), r.company.currency())
	}
	if from := seller.ref(CurrencyField); from != buy.currency.id() {
		converted := buy.price * r.rate(buy.currency.id()) / r.rate(from)
		buy.price = locale.RoundAmount(converted, buy.currency.text("display_name"))
	}
	return Prediction{}
}

// taxTakenOut is the percentage of the taxes that a price includes, and that the vendor's fiscal position replaces.
func (r *replenishment) taxTakenOut(buy *purchase) (percent float64) {
	for _, id := range buy.product.ids("supplier_taxes_id") {
		tax := withID(r.includedTaxes, id)
		if buy.terms.has("fiscal_position_id") && tax.text("amount_type") == "percent" &&
			!slices.Contains(buy.taxes, id) {
			percent += tax.number("amount")
		}
	}
	return percent
}

func (r *replenishment) hasTaxInPrice(buy *purchase) bool {
	taxes := buy.taxes
	if buy.terms == nil {
		taxes = buy.product.ids("supplier_taxes_id")
	}
	return slices.ContainsFunc(taxes, func(id int64) bool { return withID(r.includedTaxes, id) != nil })
}

// mayJoinPlanned reports whether Odoo may add a purchase to the order of an earlier step, and whether it surely will.
func (r *replenishment) mayJoinPlanned(buy *purchase) (may, will bool) {
	if !r.joins || buy.direct || buy.order != nil {
		return false, false
	}
	will = len(linkedTo(r.plannedOrders, "partner_id", buy.seller.ref("partner_id"))) > 0
	return will || len(linkedTo(r.plannedOrders, "partner_id", 0)) > 0, will
}

// currencyOf returns that of a new order: from Odoo 19 the price's own, and before that the vendor's or the company's.
func (r *replenishment) currencyOf(seller Values) Values {
	id := cmp.Or(vendorOf(seller).ref("property_purchase_currency_id"), r.company.ref(CurrencyField))
	if r.action.Major >= 19 {
		id = seller.ref(CurrencyField)
	}
	return withID(r.currencies, id)
}
