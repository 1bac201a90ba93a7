package signin

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// restoreElsewhere runs a gateway on what a backup of g's store restores to.
func restoreElsewhere(t *testing.T, g *gt.Gateway, backup string) *gt.Gateway {
	t.Helper()
	file, err := os.Open(backup)
	gt.Must(t, err)
	defer file.Close()
	db, err := store.OpenExclusive(t.Context(), store.Location{Data: t.TempDir()})
	gt.Must(t, err)
	t.Cleanup(func() { gt.Must(t, db.Close()) })
	_, err = db.Restore(t.Context(), file, store.RestoreOptions{Source: g.Store})
	gt.Must(t, err)
	return gt.Start(t, "", func(s *server.Options, _ *odoo.Options) { s.Store, s.Data = db, g.Data })
}

func TestRestoreTellsTheTruth(t *testing.T) {
	t.Parallel()
	g, user := startWithUser(t)
	b := g.SignIn(t, user)
	app, revoked, odooKey := b.Connect(t, false), g.App(b.MakeKey(t, "leaked", "read")),
		g.App(gt.NewKey(t, user))
	odooKey.ExpectStatus(t, http.StatusOK)
	change, city := proposeMove(t, g, app)
	ask, id := gt.Args{"proposal_id": change.ID}, connectionID(t, g, app)
	backup := filepath.Join(t.TempDir(), "backup.db")
	gt.Must(t, g.Store.Backup(t.Context(), backup))

	moved := restoreElsewhere(t, g, backup)
	gt.Contains(t, app.At(moved.URL+"/mcp").Call(t, "get_proposal", ask), `"status":"pending"`)
	b.Get(t, moved.URL+gt.AppsPath).Expect(t, http.StatusOK, "Test app")

	b.Get(t, change.ApproveURL).Submit(t, "Approve", nil)
	gt.Same(t, city(), "Lyon")
	b.Get(t, gt.KeysPath).Submit(t, "Disconnect", nil)
	restored := restoreElsewhere(t, g, backup)
	app, revoked, odooKey = app.At(restored.URL+"/mcp"), revoked.At(restored.URL+"/mcp"),
		odooKey.At(restored.URL+"/mcp")
	gt.ExpectPaused(t, app, revoked, odooKey)
	// A console session may have been signed out since, too.
	b.Get(t, restored.URL+gt.AppsPath).Expect(t, http.StatusSeeOther)

	b = restored.SignIn(t, user)
	b.Post(t, gt.AppsPath+"/"+id+"/resume", nil).Expect(t, http.StatusOK, "Resumed Test app")
	answer := app.Call(t, "get_proposal", ask)
	gt.Contains(t, answer, `"status":"unknown"`, "restored from a backup", "To check, read res.partner")
	gt.Lacks(t, answer, "nothing changed")
	page := b.Get(t, "/mcp/console/approvals/"+change.ID).Expect(t, http.StatusOK, "Unknown", "restored from a backup")
	gt.Lacks(t, page.Body, `value="approve"`)
	gt.ExpectPaused(t, revoked, odooKey)

	// An Odoo API key goes on as itself, and so still ends with the key.
	b.Get(t, gt.AppsPath).Submit(t, "Resume", nil).Expect(t, http.StatusOK, "Resumed Odoo API key")
	user.WipeSessions(t)
	odooKey.ExpectStatus(t, http.StatusOK, user.Login)
}
