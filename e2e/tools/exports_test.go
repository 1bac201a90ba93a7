package tools

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestExportsAreWholeOrSayWhyNot(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(
		t, gt.Allowing("res.partner: {allow: [read]}, mail.message: {allow: [read]}, res.users: {allow: [read]}, "+
			"ir.cron: {allow: [read]}"), tap.Upstream(t),
	)
	admin := g.Odoo.Admin()
	app := g.Connect(t, g.Odoo.NewUser(t, "base.group_user"))
	contact := admin.Create(t, "res.partner", gt.Args{"name": gt.Unique("Exported")})

	t.Run("messages are whole, though Odoo cuts before it checks access", func(t *testing.T) {
		open := admin.Create(t, "mail.message", gt.Args{
			"model": "res.partner", "res_id": contact, "message_type": "comment", "body": "open",
		})
		closed := admin.Create(t, "mail.message", gt.Args{
			"model": "ir.cron", "res_id": admin.Search(t, "ir.cron", nil)[0], "message_type": "comment",
		})
		// With this limit, one closed message stands for a hundred thousand.
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // a broken request fails in Odoo
			r.Body = io.NopCloser(
				bytes.NewReader(bytes.Replace(body, []byte(`"limit":100001`), []byte(`"limit":     1`), 1)),
			)
			tap.Odoo.ServeHTTP(w, r)
		})
		defer tap.Inject(nil)
		link := app.Link(t, "export_records", gt.Args{
			"model": "mail.message", "domain": gt.IDIn(open, closed), "fields": "res_id", "order": "id desc",
			"format": "csv",
		})
		gt.Same(t, link.Open(t, app).Body, fmt.Sprintf("\ufeffid,res_id\n%d,%d\n", open, contact))
	})

	args := gt.Args{"model": "res.partner", "domain": gt.IDIn(contact), "fields": "create_uid.login", "format": "csv"}
	failAfter := func(model string, reads int64) {
		var seen atomic.Int64
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, model+"/search_read") && seen.Add(1) > reads {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			tap.Odoo.ServeHTTP(w, r)
		})
	}
	t.Run("a failure on the first rows is explained", func(t *testing.T) {
		link := app.Link(t, "export_records", args)
		failAfter("res.partner", 1)
		defer tap.Inject(nil)
		link.Open(t, app).ExpectError(t, http.StatusServiceUnavailable, "odoo.unavailable")
	})
	t.Run("a link is tried before it is handed out", func(t *testing.T) {
		failAfter("res.users", 0)
		defer tap.Inject(nil)
		app.Fails(t, "export_records", args, "odoo.unavailable")
	})
}
