package catalog

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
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
	search := Search{Model: warehouseModel, Where: is("company_id", company)}
	return env.Search(ctx, search, "lot_stock_id", "in_type_id", "out_type_id")
}

// choices names some records with their ids, for a refusal that asks for one of them.
func choices(records []Values) locale.Message {
	var names []locale.Message
	for _, record := range records {
		names = append(names, locale.New("warehouse.choice", record.text("display_name"), record.id()))
	}
	return firstFew(names)
}

func firstFew(names []locale.Message) locale.Message {
	const most = 10
	if len(names) > most {
		return locale.New("warehouse.and_more", locale.Join(", ", names[:most]...), len(names)-most)
	}
	return locale.Join(", ", names...)
}

// linkedRecords returns the different records in a many2one of some records, each with its id and its name.
func linkedRecords(records []Values, field string) (linked []Values) {
	for _, record := range records {
		id, name := record.link(field)
		if id != 0 && withID(linked, int64(id)) == nil {
			linked = append(linked, Values{"id": id, "display_name": name})
		}
	}
	return linked
}

// linkedIDs returns the different ids in a many2one of some records.
func linkedIDs(records []Values, field string) []int64 {
	return idsOfValues(linkedRecords(records, field))
}

// withID returns nil if none of the records has the id.
func withID(records []Values, id int64) Values {
	if at := slices.IndexFunc(records, func(record Values) bool { return record.id() == id }); at >= 0 {
		return records[at]
	}
	return nil
}

// pathLink is a many2one of some records, with its model. Those of the paths that start with it are to be read.
type pathLink struct {
	records     []Values
	name, model string
	paths       []string
}

// readPaths gives records the values at the end of some paths, as Button.Reads would.
func readPaths(ctx context.Context, env Env, links ...pathLink) error {
	found, err := parallel.Map(ctx, len(links), links, func(link pathLink) ([]Values, error) {
		var fields []string
		for _, path := range link.paths {
			if field, follows := strings.CutPrefix(path, link.name+"."); follows {
				fields = append(fields, field)
			}
		}
		return env.Read(ctx, link.model, linkedIDs(link.records, link.name), fields...)
	})
	if err != nil {
		return err
	}
	for i, link := range links {
		for _, record := range link.records {
			for field, value := range withID(found[i], record.ref(link.name)) {
				record[link.name+"."+field] = []any{value}
			}
		}
	}
	return nil
}

// linked returns the record at the end of a many2one, with what has been read of it by paths.
func (v Values) linked(link string) Values {
	id, name := v.link(link)
	record := Values{"id": id, "display_name": name}
	for path := range v {
		if field, follows := strings.CutPrefix(path, link+"."); follows && len(v.all(path)) == 1 {
			record[field] = v.all(path)[0]
		}
	}
	return record
}

// firstRef returns the id in a many2one that has had several names.
func (v Values) firstRef(fields string) (id int64) {
	for _, field := range list(fields) {
		id = cmp.Or(id, v.ref(field))
	}
	return id
}

// linkRow shows a record, and leads to it.
func linkRow(name string, label locale.Code, model string, record Values, from ...Field) Row {
	return Row{
		Name: name, Label: locale.New(label), Value: record.name(),
		Record: Ref{model, record.id()}, From: from,
	}
}

func is(path string, value any) domain.Node {
	return domain.Condition{Path: path, Operator: domain.Equal, Value: value}
}

func among[T int64 | string](path string, operator domain.Operator, values ...T) domain.Node {
	all := make([]any, len(values))
	for i, value := range values {
		all[i] = value
	}
	return domain.Condition{Path: path, Operator: operator, Value: all}
}

// createRecord is the call that makes one record.
func createRecord(model string, values, context Values) Call {
	return Call{Model: model, Method: "create", Args: []Arg{{"vals_list", []any{values}}}, Context: context}
}

func writeRecord(model string, id int64, values, context Values) Call {
	return Call{Model: model, Method: "write", IDs: []int64{id}, Args: []Arg{{"vals", values}}, Context: context}
}

func ofCompanyOrNone(company int64) domain.Node {
	return domain.Or{is("company_id", company), is("company_id", false)}
}

// isWithin reports whether a location, which has its parent_path, is another one or lies in it.
func isWithin(location Values, other int64) bool {
	return slices.Contains(strings.Split(location.text("parent_path"), "/"), strconv.FormatInt(other, 10))
}

// pendingRecords are those that the earlier steps of a plan are yet to make or to act on.
func pendingRecords(env Env, a Action) []Ref {
	return slices.DeleteFunc(slices.Clone(a.Earlier), func(record Ref) bool {
		planned, _ := env.Planned(record)
		return !planned
	})
}

func isProduct(record Ref) bool {
	return record.Model == variantModel || record.Model == "product.template"
}

// idsAmong returns the ids of those records that are of a model.
func idsAmong(records []Ref, model string) (ids []int64) {
	for _, record := range records {
		if record.Model == model {
			ids = append(ids, record.ID)
		}
	}
	return ids
}

// isHiddenFromApp reports whether a rule hides one of some fields of models that the app may read.
// The app could guess such a value by which of its own values are refused, or warned of.
func isHiddenFromApp(ctx context.Context, env Env, fields ...Field) bool {
	return slices.ContainsFunc(fields, func(field Field) bool {
		return !env.AppMaySee(ctx, field) && env.AppMaySee(ctx, Field{field.Model, "id"})
	})
}

// isHiddenByRule reports whether a rule names one of some fields, so that not even a page shows it.
func isHiddenByRule(ctx context.Context, env Env, fields ...Field) bool {
	return slices.ContainsFunc(fields, func(field Field) bool {
		all, err := env.Fields(ctx, field.Model)
		return err != nil || slices.ContainsFunc(all, func(info FieldInfo) bool {
			return info.Name == field.Name && info.Hidden
		})
	})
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

// linkedTo returns the records whose many2one has an id.
func linkedTo(records []Values, field string, id int64) []Values {
	return slices.DeleteFunc(slices.Clone(records), func(record Values) bool { return record.ref(field) != id })
}
