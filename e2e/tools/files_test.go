// Package tools tests the tools for files, messages, reports, documentation and the web, against a real Odoo.
package tools

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/persona"
)

const readPolicy = gt.Open + `
access_groups:
  - name: Readers
    members: {odoo_groups: [base.group_user]}
    models:
      res.partner: {allow: [read]}
      sale.order: {allow: [read], reports: [sale.report_saleorder, sale.no_such_report]}
      sale.order.line: {allow: [read]}
      account.move: {allow: [read]}
      account.move.line: {allow: [read]}
      product.product: {allow: [read]}
      not.installed: {allow: [read]}
`

// policyHiding is readPolicy with fields of a model hidden.
func policyHiding(model, fields string) string {
	return strings.Replace(readPolicy, model+": {", model+": {hide: ["+fields+"], ", 1)
}

type fileText struct {
	Text, Note, URL string
	HasMore         bool `json:"has_more"`
	NextOffset      int  `json:"next_offset"`
}

type resourceContent struct {
	Result struct {
		Contents []struct{ URI, MIMEType, Text, Blob string }
	}
	Error struct {
		Code    int
		Message string
		Data    struct{ URI string }
	}
}

func readResource(t *testing.T, app *gt.App, uri string) resourceContent {
	t.Helper()
	return gt.Decode[resourceContent](t, app.Request(t, "resources/read", gt.Args{"uri": uri}).Body)
}

func TestAttachments(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, readPolicy)
	partner := r.NewContact(t, "files", gt.Args{"image_1920": gt.PixelPNG})
	read := func(id int64, offset int) fileText {
		t.Helper()
		return gt.Decode[fileText](t,
			r.Call(t, "read_attachment", gt.Args{"attachment_id": id, "offset": offset}))
	}

	table := r.NewAttachment(t, "res.partner", partner, "prices.csv", "name;price\r\nM\xfcller;1,50\r\n")
	gt.Same(t, read(table, 0).Text, "name,price\nMüller,\"1,50\"\n")
	gt.Contains(t, read(table, 0).Note, "windows-1252")
	gt.Contains(t, r.Call(t, "get_record", gt.Args{"model": "res.partner", "record_id": partner}),
		fmt.Sprintf(
			`"attachments":[{"id":%d,"name":"prices.csv","mimetype":"text/csv","size":25,`+
				`"uri":"odoo://attachment/%[1]d"}]`, table,
		))
	gt.Lacks(t, r.Call(t, "get_record", gt.Args{"model": "res.partner", "record_id": partner, "fields": "name"}),
		"attachments")

	long := strings.Repeat("șir lung de text\n", 3000)
	id := r.NewAttachment(t, "res.partner", partner, "long.txt", long+"https://x.example/?access_token=abc123")
	first := read(id, 0)
	last := read(id, first.NextOffset)
	gt.Same(t, []any{
		first.HasMore, last.HasMore, first.Text + last.Text,
	}, []any{true, false, long + "https://x.example/?access_token=hidden"})
	r.Fails(t, "read_attachment", gt.Args{"attachment_id": id, "offset": 1e6}, "tools.offset_past_end")

	pixel, err := base64.StdEncoding.DecodeString(gt.PixelPNG)
	gt.Must(t, err)
	picture := r.NewAttachment(t, "res.partner", partner, "photo", string(pixel))
	r.Request(t, "tools/call", gt.Args{
		"name": "read_attachment", "arguments": gt.Args{"attachment_id": picture},
	}).Expect(t, http.StatusOK, `"type":"image"`, `"image/png"`, gt.PixelPNG)
	link := r.Admin.Create(t, "ir.attachment", gt.Args{
		"res_model": "res.partner", "res_id": partner, "name": "site", "type": "url", "url": "https://x.example/a",
	})
	gt.Same(t, read(link, 0).URL, "https://x.example/a")
	huge := r.NewAttachment(t, "res.partner", partner, "huge.bin", strings.Repeat("\x00", 20<<20+1))
	r.Fails(t, "read_attachment", gt.Args{"attachment_id": huge}, "records.file_too_large", "20")

	// Odoo lets the user read these; policy does not.
	lead := r.Admin.Create(t, "crm.lead", gt.Args{"name": r.Tag, "user_id": r.User.ID})
	r.Fails(t, "read_attachment", gt.Args{"attachment_id": r.NewAttachment(t, "crm.lead", lead, "a.txt", "x")},
		"records.model_closed", "crm.lead")
	r.Fails(t, "read_attachment", gt.Args{
		"attachment_id": r.User.Create(t, "ir.attachment", gt.Args{"name": "loose", "datas": "eA=="}),
	}, "records.attachment_unowned")
	if r.Gateway.Odoo.Major > 14 { // 14 itself shows no attachment that is a field's value
		value := gt.Args{
			"attachment_id": r.Admin.Search(t, "ir.attachment", []any{
				[]any{
					"res_model", "=", "res.partner",
				}, []any{"res_id", "=", partner}, []any{"res_field", "=", "image_1920"},
			})[0],
		}
		r.Request(t, "tools/call", gt.Args{"name": "read_attachment", "arguments": value}).Expect(t, http.StatusOK,
			gt.PixelPNG)
		r.Gateway.Apply(t, policyHiding("res.partner", "image_1920"))
		r.Fails(t, "read_attachment", value, "records.hidden_field", "image_1920")
	}

	// A public attachment does not open a record that Odoo keeps from the user.
	foreign := r.Admin.Create(t, "sale.order", gt.Args{"partner_id": partner, "user_id": r.Admin.ID})
	public := r.NewAttachment(t, "sale.order", foreign, "terms.txt", "x")
	r.Admin.Write(t, "ir.attachment", public, gt.Args{"public": true})
	r.Fails(t, "read_attachment", gt.Args{"attachment_id": public}, "records.no_such_record")
	gt.Lacks(t, r.Fails(t, "get_record", gt.Args{"model": "sale.order", "record_id": foreign},
		"records.no_such_record"), "terms.txt")
}

func TestOtherToolsAreClosedToPortalUsers(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open+`
access_groups:
  - {name: Customers, portal: true, members: {odoo_groups: [base.group_portal]},
     models: {res.partner: {allow: [read]}, account.move: {allow: [read]}}}
skills: [{name: mine, description: d, instructions: i, groups: [Customers]}]`)
	g.Apply(t, "settings: {portal: true}")
	user, admin := g.Odoo.NewUser(t, "base.group_portal"), g.Odoo.Admin()
	r := &persona.Salesperson{App: g.Connect(t, user), Admin: admin}
	partner := int64(admin.Read(t, "res.users", user.ID, "partner_id")["partner_id"].([]any)[0].(float64))
	file := r.NewAttachment(t, "res.partner", partner, "internal.txt", "x")

	gt.Lacks(t, r.Call(t, "get_record", gt.Args{"model": "res.partner", "record_id": partner}), "attachments")
	localetest.Want(t, readResource(t, r.App, fmt.Sprint("odoo://attachment/", file)).Error.Message,
		"tools.resources_internal_only")
	r.Request(t, "prompts/list", nil).Expect(t, http.StatusOK, `"prompts":[]`)
	gt.Lacks(t, strings.Join(r.Tools(t), " "), "attach", "messages", "export", "skill", "docs", "date", "menus",
		"resource")
}

func TestResources(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, policyHiding("res.partner", "vat"))
	partner := r.NewContact(t, "resource", gt.Args{"image_1920": gt.PixelPNG, "city": "Cluj"})
	note := r.NewAttachment(t, "res.partner", partner, "note.txt", "salut")
	domain := url.QueryEscape(gt.JSON(t, gt.IDIn(partner)))

	r.Request(t, "resources/list", nil).Expect(t, http.StatusOK, "odoo://res.partner/fields")
	r.Request(t, "resources/templates/list", nil).Expect(t, http.StatusOK, "odoo://attachment/{id}")
	gt.Contains(t, r.Call(t, "list_resource_templates", nil), "odoo://record/{model}/{id}/{field}")
	for uri, want := range map[string]string{
		fmt.Sprintf("odoo://record/res.partner/%d/image_1920", partner): "image/png " + gt.PixelPNG,
		fmt.Sprintf("odoo://res.partner/record/%d/image_1920", partner): "image/png " + gt.PixelPNG,
		fmt.Sprintf("odoo://attachment/%d", note):                       "text/plain salut",
		fmt.Sprintf("odoo://res.partner/record/%d", partner):            r.Tag + " resource",
		fmt.Sprintf("odoo://res.partner/record/%d/city", partner):       `"city":"Cluj"}`,
		"odoo://res.partner/search?fields=city&domain=" + domain:        fmt.Sprintf(`"rows":[[%d,"Cluj"]]`, partner),
		"odoo://res.partner/count?domain=" + domain:                     `application/json {"count":1}`,
		"odoo://res.partner/fields":                                     "country_id",
	} {
		answer := readResource(t, r.App, uri)
		if len(answer.Result.Contents) != 1 {
			t.Fatalf("%s: %s", uri, answer.Error.Message)
		}
		content := answer.Result.Contents[0]
		gt.Same(t, content.URI, uri)
		gt.Contains(t, content.MIMEType+" "+content.Text+content.Blob, want)
	}
	gt.Same(t, r.Gateway.Log(t)[0].Event, "resource_retrieval")

	for uri, code := range map[string]locale.Code{
		"test://nothing":                                          "tools.no_such_resource",
		"odoo://attachment/999999999":                             "records.no_such_attachment",
		"odoo://crm.lead/search":                                  "records.model_closed",
		"odoo://res.partner/search?domian=[]":                     "tools.unknown_argument",
		fmt.Sprintf("odoo://res.partner/record/%d/vat", partner):  "records.hidden_field",
		fmt.Sprintf("odoo://record/res.partner/%d/city", partner): "records.not_a_file_field",
		fmt.Sprintf("odoo://record/ir.attachment/%d/datas", note): "records.model_closed",
	} {
		failure := readResource(t, r.App, uri).Error
		gt.Same(t, []any{failure.Code, failure.Data.URI}, []any{-32602, uri})
		localetest.Want(t, failure.Message, code)
	}
	localetest.Want(t, readResource(t, r.App, "odoo://res.partner/search?domian=[]").Error.Message,
		"tools.unknown_argument", `"domain"`)

	r.Gateway.Apply(t, "access_groups: []")
	r.Request(t, "resources/list", nil).Expect(t, http.StatusOK, `"resources":[]`)
	const noModel = "tools.no_readable_model"
	for tool, code := range map[string]locale.Code{
		"list_resource_templates": noModel, "list_menus": noModel, "search_docs": noModel, "read_attachment": noModel,
		"get_messages": noModel, "export_records": noModel, "list_skills": "tools.no_skills",
	} {
		gt.Lacks(t, strings.Join(r.Tools(t), " "), tool)
		r.Fails(t, tool, nil, code)
	}
}
