package gatewaytest

import (
	"os"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/store"
)

// RestoreElsewhere runs another gateway on what a backup of this one's store restores to.
func (g *Gateway) RestoreElsewhere(t *testing.T, backup string) *Gateway {
	t.Helper()
	file, err := os.Open(backup) //nolint:gosec // the test's own file
	Must(t, err)
	defer file.Close()
	db, err := store.OpenExclusive(t.Context(), store.Location{Data: t.TempDir()})
	Must(t, err)
	t.Cleanup(func() { Must(t, db.Close()) })
	_, err = db.Restore(t.Context(), file, store.RestoreOptions{Source: g.Store})
	Must(t, err)
	return Start(t, "", func(s *server.Options, _ *odoo.Options) { s.Store, s.Data = db, g.Data })
}
