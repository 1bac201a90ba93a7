package odoosetup

import (
	"context"
	"fmt"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

const (
	menuName   = "AI apps"
	menuID     = "odoo_mcpd.menu_console"
	menuAction = "odoo_mcpd.action_console"
)

// HasMenu reports whether Odoo has the menu entry that opens the console.
func (c Client) HasMenu(ctx context.Context) (bool, error) {
	id, err := c.conn.Ref(ctx, menuID)
	return id != 0, err
}

// AddMenu creates or updates the menu entry that opens an address.
// It shows to administrators and to the members of userGroup.
func (c Client) AddMenu(ctx context.Context, address, userGroup string) error {
	groups := []string{odoo.SettingsGroup}
	for _, group := range []string{userGroup, AdminGroup.ExternalID} {
		if id, err := c.GroupID(ctx, group); err != nil {
			return err
		} else if id != 0 {
			groups = append(groups, group)
		}
	}
	action, err := c.load(ctx, "ir.actions.act_url", menuAction,
		[2]string{"name", menuName}, [2]string{"url", address}, [2]string{"target", "new"})
	if err != nil {
		return explainDenied(err, "admin.to_add_menu")
	}
	menu, err := c.load(ctx, "ir.ui.menu", menuID,
		[2]string{"name", menuName}, [2]string{"sequence", "400"},
		[2]string{c.fields().OfMenu + "/id", strings.Join(groups, ",")})
	if err != nil {
		return err
	}
	// An import cannot set a reference on every version.
	return c.conn.Call(ctx, odoo.Call{
		Model: "ir.ui.menu", Method: "write", IDs: []int64{menu},
		Args: []odoo.Arg{{Name: "vals", Value: map[string]any{"action": fmt.Sprintf("ir.actions.act_url,%d", action)}}},
	}, nil)
}

// RemoveMenu deletes what AddMenu made.
func (c Client) RemoveMenu(ctx context.Context) error {
	for _, made := range [][2]string{{"ir.ui.menu", menuID}, {"ir.actions.act_url", menuAction}} {
		id, err := c.conn.Ref(ctx, made[1])
		if err == nil && id != 0 {
			err = c.conn.Call(ctx, odoo.Call{Model: made[0], Method: "unlink", IDs: []int64{id}}, nil)
		}
		if err != nil && !fault.Is(err, fault.NotFound) {
			return explainDenied(err, "admin.to_remove_menu")
		}
	}
	return nil
}
