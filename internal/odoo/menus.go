package odoo

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Menu is an entry of the user's menus that opens something.
type Menu struct {
	// Path is the names from the app down to the entry.
	Path []string
	URL  string
}

// Menus lists the entries that the web client shows to the user, in its order.
func (c *Conn) Menus(ctx context.Context, in Context) ([]Menu, error) {
	var loaded Record
	if err := c.Call(ctx, Call{Model: "ir.ui.menu", Method: "load_menus", Args: []Arg{{"debug", false}}, Context: in},
		&loaded); err != nil {
		return nil, err
	}
	// Odoo 14 answers with the root of a tree. Later versions answer with every entry by id, and name children by id.
	root := loaded
	if flat := objectOf(loaded["root"]); flat != nil {
		root = flat
	}
	var menus []Menu
	var walk func(parent Record, path []string)
	walk = func(parent Record, path []string) {
		children, _ := parent["children"].([]any)
		for _, child := range children {
			if id, byID := child.(float64); byID {
				child = loaded[strconv.FormatInt(int64(id), 10)]
			}
			entry := objectOf(child)
			inner := append(slices.Clip(path), entry.Text("name"))
			if action := actionOf(entry); action != 0 {
				menus = append(menus, Menu{inner, c.client.URL() + c.server.Version.menuPath(entry.ID(), action)})
			}
			walk(entry, inner)
		}
	}
	walk(root, nil)
	return menus, nil
}

func actionOf(entry Record) int64 {
	if id, ok := entry["action_id"].(float64); ok {
		return int64(id)
	}
	_, digits, _ := strings.Cut(entry.Text("action"), ",") // such as "ir.actions.act_window,12"
	id, _ := strconv.ParseInt(digits, 10, 64)              // 0 if there is none
	return id
}
