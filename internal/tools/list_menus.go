package tools

import (
	"context"
	"strings"

	"odoo-mcpd/internal/records"
)

// menusPerSearch keeps a search to its best matches.
const menusPerSearch = 25

type listMenusArguments struct {
	Query  string `arg:"query"`
	Offset int    `arg:"offset"`
}

var listMenus = define(Tool{
	Name: "list_menus", Title: "List menus",
	Description: "Find something in the person's Odoo menus.",
	withheld:    needsModels,
}, func(ctx context.Context, call *Call, args listMenusArguments) (*table, error) {
	reader, err := call.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	menus, err := reader.Menus(ctx, args.Query)
	if err != nil {
		return nil, err
	}
	var notes []string
	if len(menus) == 0 {
		notes = []string{"No menu matches. Menus are in the person's language; call without a query to see them all."}
	}
	page := &records.Page{Columns: []string{"menu", "url"}}
	if menus = menus[min(args.Offset, len(menus)):]; args.Query != "" && len(menus) > menusPerSearch {
		menus, page.HasMore = menus[:menusPerSearch], true
	}
	for _, menu := range menus {
		page.Rows = append(page.Rows, []any{strings.Join(menu.Path, " / "), menu.URL})
	}
	return tableOf(page, args.Offset, notes)
})
