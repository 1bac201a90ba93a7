package signin

import (
	"net/http"
	"path/filepath"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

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

	moved := g.RestoreElsewhere(t, backup)
	gt.Contains(t, app.At(moved.URL+"/mcp").Call(t, "get_proposal", ask), `"status":"pending"`)
	b.Get(t, moved.URL+gt.AppsPath).Expect(t, http.StatusOK, "Test app")

	b.Get(t, change.ApproveURL).Submit(t, "Approve", nil)
	gt.Same(t, city(), "Lyon")
	b.Get(t, gt.KeysPath).Submit(t, "Disconnect", nil)
	restored := g.RestoreElsewhere(t, backup)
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
