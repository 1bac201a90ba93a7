package operating

import (
	"net/http"
	"os"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

func TestCommandLine(t *testing.T) {
	t.Parallel()
	o, p := odootest.Open(t), gt.Program{Path: binary}.Fresh(t)
	gt.Contains(t, p.Run(t, true, "", "version"), "odoo-mcpd")
	gt.Contains(t, p.Run(t, false, "", "serve", "--odoo", "odoo.example.com"), "https://")
	app := new(gt.Gateway).App(gt.NewKey(t, o.NewUser(t)))

	t.Run("a running server obeys config apply", func(t *testing.T) {
		app := app.At(p.Serve(t, "--odoo", o.URL+"/web/login").Endpoint)
		app.Request(t, "ping", nil).ExpectError(t, http.StatusNotFound, "gateway.switched_off")
		p.Run(t, true, gt.ReadPolicy, "config", "apply", "-")
		app.Call(t, "search_records", gt.Args{"model": "res.partner"})

		exported := p.Run(t, true, "", "config", "export")
		gt.Contains(t, p.Run(t, false, "settings: {enabled: false, max_limt: 5}", "config", "apply", "-"),
			"nothing was changed", `"max_limit"`)
		gt.Same(t, p.Run(t, true, "", "config", "export"), exported)
		p.Run(t, true, exported, "config", "apply", "-")
		gt.Same(t, p.Run(t, true, "", "config", "export"), exported)
	})

	t.Run("several databases", func(t *testing.T) {
		several, second := os.Getenv("ODOO_TEST_MULTIDB_URL"), o.DB+"_localhost"
		gt.Contains(t, p.Run(t, false, "", "serve", "--odoo", several), "--db", second)
		gt.Contains(t, p.Run(t, false, "", "serve", "--odoo", several, "--db", "typo"), `no database "typo"`, second)
		serve := func(db string) *gt.App {
			fresh := p.Fresh(t)
			fresh.Run(t, true, gt.ReadPolicy, "config", "apply", "-")
			return app.At(fresh.Serve(t, "--odoo", several, "--db", db).Endpoint)
		}
		gt.Lacks(t, serve(o.DB).Call(t, "get_current_context", nil), "Second Database")
		serve(second).Request(t, "ping", nil).ExpectError(t, http.StatusUnauthorized,
			"odoo.credential_rejected") // the key is of the first
	})
}
