package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file is what the business actions of Inventory have in common.

const (
	variantModel   = "product.product"
	locationModel  = "stock.location"
	warehouseModel = "stock.warehouse"
	quantModel     = "stock.quant"
)

// inventoryUser is a right that only Inventory's users have. Salespeople may write transfers too, but have no button.
var inventoryUser = Right{askBackorder.Dialog, "create"}

var quantOnHand, productOnHand = Field{quantModel, "quantity"}, Field{variantModel, "qty_available"}

// variantFields say how a product's stock is kept.
var variantFields = list("type is_storable tracking uom_id")

// isStocked reports whether Odoo tracks how much there is of a product.
func isStocked(product Values) bool {
	return product.has("is_storable") || product.text("type") == "product" // the latter up to Odoo 17
}

// lotModel is the name that this Odoo has for lots and serial numbers.
func lotModel(ctx context.Context, env Env) string {
	if env.Has(ctx, "stock.lot", "") {
		return "stock.lot"
	}
	return "stock.production.lot" // up to Odoo 15
}

// readVariants reads the variants that an action on products or on their templates is about.
// A template that an earlier step is yet to make stands for its variant.
func readVariants(ctx context.Context, env Env, a Action, fields ...string) ([]Values, locale.Message, error) {
	var ids []int64
	for _, record := range a.Records {
		ids = append(ids, record.id())
	}
	fields = slices.Concat(variantFields, fields)
	products, err := env.Read(ctx, a.Model, ids, append(fields, "product_variant_ids")...)
	if err != nil || a.Model == variantModel {
		return products, locale.Message{}, err
	}
	ids = nil
	for _, template := range products {
		ids = append(ids, template.ids("product_variant_ids")...)
	}
	all, err := env.Read(ctx, variantModel, ids, append(fields, "product_tmpl_id")...)
	if err != nil {
		return nil, locale.Message{}, err
	}
	for i, template := range products {
		switch variants, name := linkedTo(all, "product_tmpl_id", template.id()), template.name(); {
		case len(variants) == 1:
			products[i] = variants[0]
		case len(variants) > 1:
			return nil, locale.New("warehouse.several_variants", name, choices(variants)), nil
		case template.id() > 0:
			return nil, locale.New("warehouse.no_variant", name), nil
		}
	}
	return products, locale.Message{}, nil
}

// readWarehouses returns those of a company. The first is the one that Odoo's dialogs propose.
func readWarehouses(ctx context.Context, env Env, company int64) ([]Values, error) {
	search := Search{Model: warehouseModel, Where: fieldIs("company_id", company)}
	return env.Search(ctx, search, "lot_stock_id", "in_type_id", "out_type_id")
}

func ofCompanyOrNone(company int64) domain.Node {
	return domain.Or{fieldIs("company_id", company), unset("company_id")}
}

// isWithin reports whether a location, which has its parent_path, is another one or lies in it.
func isWithin(location Values, other int64) bool {
	return slices.Contains(strings.Split(location.text("parent_path"), "/"), strconv.FormatInt(other, 10))
}

func isProduct(record Ref) bool {
	return record.Model == variantModel || record.Model == "product.template"
}

// isStockUnsettled reports whether an earlier step of a plan may change what is in stock.
func isStockUnsettled(env Env) bool {
	_, unsettled := env.Planned(Ref{Model: quantModel})
	return unsettled
}

// productRow tells the app what an entry is about. The page has that as the entry's name.
func productRow(product Values, from ...Field) []Row {
	if product.id() < 0 { // its name may turn out otherwise
		return nil
	}
	return []Row{linkRow(ProductField, "warehouse.product", variantModel, product, from...)}
}

func isZero(id int64) bool { return id == 0 }
