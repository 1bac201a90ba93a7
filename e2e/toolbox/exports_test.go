package toolbox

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

func TestExports(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(
		t, allowing("res.partner: {allow: [read]}, mail.message: {allow: [read]}, res.users: {allow: [read]}, "+
			"ir.cron: {allow: [read]}"), tap.Upstream(t),
	)
	admin := g.Odoo.Admin()
	app, contact := g.Connect(t, g.Odoo.NewUser(t, "base.group_user")), newContact(t, admin)

	t.Run("of messages are whole, though Odoo cuts before it checks access", func(t *testing.T) {
		open := newMessage(t, admin, contact, "open")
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
		link := exportLink(t, app, gt.Args{
			"model": "mail.message", "domain": []any{
				[]any{"id", "in", []int64{open, closed}},
			}, "fields": "res_id", "order": "id desc",
		})
		gt.Same(t, download(t, link).Body, fmt.Sprintf("\ufeffid,res_id\n%d,%d\n", open, contact))
	})

	args := gt.Args{"model": "res.partner", "domain": []any{[]any{"id", "=", contact}}, "fields": "create_uid.login"}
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
	t.Run("explain a failure on the first rows", func(t *testing.T) {
		link := exportLink(t, app, args)
		failAfter("res.partner", 1)
		defer tap.Inject(nil)
		download(t, link).Expect(t, http.StatusServiceUnavailable, "Odoo")
	})
	t.Run("try their links before they are handed out", func(t *testing.T) {
		failAfter("res.users", 0)
		defer tap.Inject(nil)
		app.Fails(t, "export_records", args, "odoo.unavailable")
	})
}
