package admin

import (
	"errors"
	"fmt"
	"slices"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
)

var connectionsPage = page("connections")

// maxListed bounds a table. The search finds the rest.
const maxListed = 200

type connectionRow struct {
	identity.Checked
}

// AuthMethod says how the app authenticates.
func (c connectionRow) AuthMethod() string {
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
func (r *request) connections() ([]connectionRow, error) {
	all, err := r.Identity.AllConnections(r.ctx())
	var rows []connectionRow
	for _, connection := range all {
		row := connectionRow{identity.Checked{Connection: connection}}
		if suggest.Matches(r.value("q"), row.Login, row.App, row.AuthMethod()) {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func listConnections(r *request) error { return r.connectionList(nil) }

func (r *request) connectionList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	rows, err := r.connections()
	if err != nil {
		return err
	}
	unlisted := max(0, len(rows)-maxListed)
	if rows, err = r.checkConnections(rows[:len(rows)-unlisted]); err != nil {
		return err
	}
	return connectionsPage.Render(r.w, p.status, r.frame, "Connections", struct {
		problem
		Rows             []connectionRow
		Total            int
		Query, WriteMode string
	}{p, rows, len(rows) + unlisted, r.value("q"), r.config.ModeInForce()})
}

// checkConnections gives rows their state, and drops those that turn out to have ended.
func (r *request) checkConnections(rows []connectionRow) ([]connectionRow, error) {
	connections := make([]identity.Connection, len(rows))
	for i, row := range rows {
		connections[i] = row.Connection
	}
	checked, err := r.Identity.Check(r.ctx(), r.caller, connections)
	rows = nil
	for _, connection := range checked {
		rows = append(rows, connectionRow{connection})
	}
	return rows, err
}

func revokeConnections(r *request) error {
	rows, err := r.connections()
	if err != nil {
		return err
	}
	if r.value("all") == "" {
		rows = slices.DeleteFunc(rows, func(row connectionRow) bool {
			return !slices.Contains(r.values("ids"), row.ID)
		})
	}
	if len(rows) == 0 {
		return r.connectionList(fault.New(fault.Invalid, "admin.no_connection_ticked"))
	}
	if !r.confirmed() {
		return r.confirmRevoking(rows)
	}
	var lines []string
	for _, row := range rows {
		if err = r.Identity.End(r.ctx(), row.ID); err != nil {
			break
		}
		lines = append(lines, "Revoked "+row.String())
	}
	if err := errors.Join(err, r.logAction(lines...)); err != nil {
		return err
	}
	return r.redirect("/connections", "Revoked %s.", web.Count(len(rows), "connection"))
}

func (r *request) confirmRevoking(rows []connectionRow) error {
	c := confirmation{
		Question: "Revoke " + web.Count(len(rows), "connection") + "?", Button: "Revoke", Back: "/connections",
		Consequence: "Access ends at once. People can connect again; to prevent that, block them.",
	}
	for _, row := range rows {
		c.Items = append(c.Items, row.String())
	}
	return r.confirm(c)
}
