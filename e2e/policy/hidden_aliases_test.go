package policy

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestHiddenFieldsStayHiddenUnderOtherNames(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Allowing(`res.partner: {allow: [read], hide: [partner_latitude, message_ids]},
  mail.message: {allow: [read]}, ir.attachment: {allow: [read], hide: [datas]}`))
	admin, user := g.Odoo.Admin(), g.Odoo.NewUser(t, "base.group_user")
	key := gt.NewKey(t, user)
	contact := admin.Create(t, "res.partner", gt.Args{"name": gt.Unique("Placed"), "partner_latitude": 12.345})
	app := g.App(key)

	t.Run("an alias that Odoo reads as a field", func(t *testing.T) {
		list := func(values string) string { return "<value><array><data>" + values + "</data></array></value>" }
		text := func(s string) string { return "<value><string>" + s + "</string></value>" }
		number := func(n int64) string { return fmt.Sprintf("<value><int>%d</int></value>", n) }
		sum := func(aggregate string) string {
			call := "<methodCall><methodName>execute_kw</methodName><params>"
			for _, param := range []string{
				text(g.Odoo.DB), number(user.ID), text(key), text("res.partner"), text("read_group"),
				list(list(list(text("id")+text("=")+number(contact))) + list(text(aggregate)) + list("")),
			} {
				call += "<param>" + param + "</param>"
			}
			return app.At(g.URL+"/mcp/xmlrpc/object").With("Content-Type", "text/xml").Send(t, http.MethodPost,
				call+"</params></methodCall>").Body
		}
		gt.Contains(t, sum("total:sum(id)"), "total", fmt.Sprint(contact))
		gt.Lacks(t, sum("partner_latitude.x:sum(id)"), "12.345")
	})
	t.Run("a closed chatter, as records", func(t *testing.T) {
		message := admin.Create(t, "mail.message", gt.Args{
			"model": "res.partner", "res_id": contact, "message_type": "comment", "body": "confidential",
		})
		gt.Lacks(t, app.Call(t, "search_records", gt.Args{
			"model": "mail.message", "domain": []any{[]any{"id", "=", message}}, "fields": "body",
		}), "confidential")
	})
	t.Run("a closed attachment, in its other forms", func(t *testing.T) {
		file := admin.Create(t, "ir.attachment", gt.Args{
			"name": "a.txt", "res_model": "res.partner", "res_id": contact,
			"datas": base64.StdEncoding.EncodeToString([]byte("confidential")),
		})
		for _, field := range []string{"index_content", "raw", "db_datas"} {
			app.Fails(t, "get_record", gt.Args{"model": "ir.attachment", "record_id": file, "fields": field},
				"records.hidden_field", field)
		}
	})
}
