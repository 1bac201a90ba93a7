// Package odoosetup is what administration reads and makes in Odoo: groups, members, a menu entry, and
// the lists of models, reports and server actions. It touches no business data, and acts with the
// administrator's own session. Everything that it makes has an external id, so making it again is harmless.
package odoosetup

import (
	"context"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Client calls Odoo as one administrator.
type Client struct {
	conn *odoo.Conn
	user *odoo.Profile
}

// New returns a client that acts as the user of a connection.
func New(handle odoo.Handle, user *odoo.Profile) Client {
	return Client{odoo.Open[*odoo.Conn](handle), user}
}

func (c Client) context() odoo.Context { return odoo.Context{Lang: c.user.Lang} }

func (c Client) fields() odoo.GroupFields { return c.conn.Server().Version.GroupFields() }

// explainDenied rewords Odoo's refusal, since a member of "MCP Administrator" may well meet one.
func explainDenied(err error, action locale.Code) error {
	if fault.Is(err, fault.OdooDenied) {
		return fault.New(fault.OdooDenied, "admin.setup_denied", locale.New(action)).Because(err)
	}
	return err
}

// load creates or updates the record with an external id.
// values are pairs of a field and its text, as in an import file.
func (c Client) load(ctx context.Context, model, externalID string, values ...[2]string) (int64, error) {
	fields, row := []string{"id"}, []string{externalID}
	for _, value := range values {
		fields, row = append(fields, value[0]), append(row, value[1])
	}
	var result odoo.Record
	err := c.conn.Call(ctx, odoo.Call{
		Model: model, Method: "load", Args: []odoo.Arg{
			{Name: "fields", Value: fields}, {Name: "data", Value: [][]string{row}},
		},
	}, &result)
	if err != nil {
		return 0, err
	}
	if ids := result.IDs("ids"); len(ids) == 1 {
		return ids[0], nil
	}
	// An import reports every failure, a lack of rights too, as a message.
	if entitled, err := c.conn.HasGroup(ctx, odoo.SettingsGroup); err != nil {
		return 0, err
	} else if !entitled {
		return 0, fault.New(fault.OdooDenied, "admin.not_settings_admin", c.user.Login)
	}
	var reason any
	if messages, _ := result["messages"].([]any); len(messages) > 0 {
		first, _ := messages[0].(map[string]any)
		reason = first["message"]
	}
	return 0, fault.New(fault.OdooRefused, "admin.create_refused", externalID, reason)
}
