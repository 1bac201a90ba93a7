package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

var lotAliases = list("lot_name lot_id serial serial_number")

// lot is a lot or a serial number. One that Odoo does not have yet has only its name.
type lot struct {
	id   int64
	name string
}

// lotOf returns the lot of a quant or of a move's line.
func lotOf(record Values) lot {
	if id, name := record.link("lot_id"); id != 0 {
		return lot{int64(id), name}
	}
	return lot{name: record.text("lot_name")}
}

func (l lot) is(other lot) bool { return l.id != 0 && l.id == other.id || l.name == other.name }

// link is the value of a lot_id.
func (l lot) link() any {
	if l.id == 0 {
		return false
	}
	return l.id
}

// newLabel points out a lot that will be made, since its name may be a slip.
func (l lot) newLabel() (message locale.Message) {
	if l.id == 0 && l.name != "" {
		return locale.New("warehouse.new_lot")
	}
	return message
}

// readLots finds the lots of some products that some names may mean.
func readLots(ctx context.Context, env Env, products []int64, names []string, company int64) ([]Values, error) {
	if names == nil {
		return nil, nil
	}
	var spellings []string
	var ids []int64
	for _, name := range names {
		spellings = append(spellings, name, strings.ToUpper(name), strings.ToLower(name))
		if id, err := strconv.ParseInt(name, 10, 32); err == nil {
			ids = append(ids, id)
		}
	}
	return env.Search(ctx, Search{Model: lotModel(ctx, env), Where: domain.And{
		fieldIn("product_id", products...), ofCompanyOrNone(company),
		domain.Or{fieldIn("name", spellings...), fieldIn("id", ids...)},
	}}, "name", "product_id", "product_qty")
}

// findLot returns the lot of a product that has a name, in any case, or else a new one.
// A number is taken for an id only if the lot must exist, since it could be a new lot's name.
func findLot(lots []Values, product int64, name string, mustExist bool) lot {
	for _, matches := range []func(Values) bool{
		func(found Values) bool { return found.text("name") == name },
		func(found Values) bool { return strings.EqualFold(found.text("name"), name) },
		func(found Values) bool { return mustExist && strconv.FormatInt(found.id(), 10) == name },
	} {
		at := slices.IndexFunc(lots, func(found Values) bool {
			return found.ref(ProductField) == product && matches(found)
		})
		if at >= 0 {
			return lot{lots[at].id(), lots[at].text("name")}
		}
	}
	return lot{name: name}
}
