package admin

import (
	"errors"
	"fmt"
	"slices"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

var connectionsPage = page("connections")

// maxListed bounds a table. The search finds the rest.
const maxListed = 200

type connectionRow struct {
	identity.Checked
}

// Way says how the app proves itself.
func (c connectionRow) Way() string {
	return map[identity.Kind]string{
		identity.OAuth: "Signed in", identity.PersonalKey: "Personal key", identity.OdooKey: "Odoo API key",
	}[c.Kind]
}

func (c connectionRow) String() string {
	if c.Device == "" {
		return fmt.Sprintf("%s of %s", c.App, c.Login)
	}
	return fmt.Sprintf("%s of %s (%s)", c.App, c.Login, c.Device)
}

// connections lists the connections that match the search.
func (v *visit) connections() ([]connectionRow, error) {
	all, err := v.Identity.AllConnections(v.ctx())
	var rows []connectionRow
	for _, connection := range all {
		if row := (connectionRow{identity.Checked{Connection: connection}}); mentions(v.text("q"), row.Login, row.App,
			row.Way()) {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func listConnections(v *visit) error { return v.connectionList(nil) }

func (v *visit) connectionList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	rows, err := v.connections()
	if err != nil {
		return err
	}
	unlisted := max(0, len(rows)-maxListed)
	if rows, err = v.checkConnections(rows[:len(rows)-unlisted]); err != nil {
		return err
	}
	return connectionsPage.Render(v.w, p.status, v.frame, "Connections", struct {
		problem
		Rows             []connectionRow
		Total            int
		Query, WriteMode string
	}{p, rows, len(rows) + unlisted, v.text("q"), v.config.ModeInForce()})
}

// checkConnections gives rows their state, and drops those that turn out to have ended.
func (v *visit) checkConnections(rows []connectionRow) ([]connectionRow, error) {
	connections := make([]identity.Connection, len(rows))
	for i, row := range rows {
		connections[i] = row.Connection
	}
	checked, err := v.Identity.Check(v.ctx(), v.caller, connections)
	rows = nil
	for _, connection := range checked {
		rows = append(rows, connectionRow{connection})
	}
	return rows, err
}

func revokeConnections(v *visit) error {
	rows, err := v.connections()
	if err != nil {
		return err
	}
	if v.text("all") == "" {
		rows = slices.DeleteFunc(rows, func(row connectionRow) bool {
			return !slices.Contains(v.ticked("ids"), row.ID)
		})
	}
	if len(rows) == 0 {
		return v.connectionList(fault.New(fault.Invalid, "admin.no_connection_ticked"))
	}
	if !v.confirmed() {
		return v.confirmRevoking(rows)
	}
	var lines []string
	for _, row := range rows {
		if err = v.Identity.End(v.ctx(), row.ID); err != nil {
			break
		}
		lines = append(lines, "Revoked "+row.String())
	}
	if err := errors.Join(err, v.logAct(lines...)); err != nil {
		return err
	}
	return v.done("/connections", "Revoked %s.", web.Count(len(rows), "connection"))
}

func (v *visit) confirmRevoking(rows []connectionRow) error {
	c := confirmation{
		Question: "Revoke " + web.Count(len(rows), "connection") + "?", Button: "Revoke", Back: "/connections",
		Consequence: "Access ends at once. People can connect again; to prevent that, block them.",
	}
	for _, row := range rows {
		c.Items = append(c.Items, row.String())
	}
	return v.confirm(c)
}
