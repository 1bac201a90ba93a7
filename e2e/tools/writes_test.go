package tools

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

const writePolicy = gt.Open + `
access_groups:
  - name: Editors
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, web]
    models:
      res.partner: {allow: [read, write]}
      sale.order: {allow: [read]}
`

type proposal struct {
	Status     string
	ApproveURL string `json:"approve_url"`
}

func propose(t *testing.T, r *persona.Salesperson, tool string, args gt.Args) (pagePath string) {
	t.Helper()
	change := gt.Decode[proposal](t, r.Call(t, tool, args))
	gt.Same(t, change.Status, "pending")
	return strings.TrimPrefix(change.ApproveURL, r.Gateway.URL)
}

func TestAttachFile(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, writePolicy)
	g := r.Gateway
	g.Odoo.AddToGroup(t, r.User, "base.group_partner_manager")
	partner := r.NewContact(t, "attach", gt.Args{})
	attached := func() (files []string) {
		for _, id := range r.Admin.Search(t, "ir.attachment", []any{
			[]any{"res_model", "=", "res.partner"}, []any{"res_id", "=", partner},
		}) {
			file := r.Admin.Read(t, "ir.attachment", id, "name", "datas")
			content, err := base64.StdEncoding.DecodeString(file["datas"].(string))
			gt.Must(t, err)
			files = append(files, file["name"].(string)+": "+string(content))
		}
		return files
	}
	args := gt.Args{
		"model": "res.partner", "record_id": partner, "filename": "C:\\tmp\\a\u202e.txt",
		"content_base64": "data:text/plain;base64,c2Fs\ndXQ",
	}
	page := propose(t, r, "attach_file", args)
	gt.Same(t, attached(), nil)
	g.SignIn(t, r.User).Get(t, page).Submit(t, "Approve", nil)
	gt.Same(t, attached(), []string{"a.txt: salut"})

	upload := filepath.Join(t.TempDir(), "scan.txt")
	gt.Must(t, os.WriteFile(upload, []byte("chosen"), 0o600))
	b := browsertest.Start(t)
	b.Open(g.URL + propose(t, r, "attach_file", gt.Args{
		"model": "res.partner", "record_id": partner, "filename": "contract.txt",
	}))
	b.Fill("login", r.User.Login)
	b.Fill("password", r.User.Password)
	b.Click("Sign in")
	b.Upload("file", upload)
	b.Screenshot("attach")
	b.Click("Approve")
	gt.Same(t, attached(), []string{"contract.txt: chosen", "a.txt: salut"})

	r.Fails(t, "attach_file", gt.Args{
		"model": "res.partner", "record_id": partner, "filename": "a", "content_base64": "plain words",
	}, "tools.bad_base64")
	r.Fails(t, "attach_file", gt.Args{"model": "res.partner", "record_id": partner, "filename": "folder/"},
		"tools.bad_filename")
	r.Fails(t, "attach_file", gt.Args{
		"model": "sale.order", "record_id": r.NewOrder(t, gt.Args{"partner_id": partner}, 0), "filename": "a",
	}, "changes.operation_not_allowed", "write", "sale.order")
	g.ConnectReadOnly(t, r.User).Fails(t, "attach_file", args, "tools.read_only_connection")
}

func TestFetchFileToField(t *testing.T) {
	t.Parallel()
	pixel, err := base64.StdEncoding.DecodeString(gt.PixelPNG)
	gt.Must(t, err)
	var fetches atomic.Int64
	internet := gt.NewInternet()
	internet.HandleFunc("pictures.example/logo.png", func(w http.ResponseWriter, _ *http.Request) {
		if fetches.Add(1) == 1 {
			_, _ = w.Write(pixel)
		} else {
			_, _ = w.Write([]byte("something else by now"))
		}
	})
	r := persona.NewSalesperson(t, writePolicy, internet.Option)
	g := r.Gateway
	g.Odoo.AddToGroup(t, r.User, "base.group_partner_manager")
	partner := r.NewContact(t, "fetch", gt.Args{})
	args := func(model, field string) gt.Args {
		return gt.Args{"model": model, "record_id": partner, "field": field, "url": "https://pictures.example/logo.png"}
	}

	person := g.SignIn(t, r.User)
	page := person.Get(t, propose(t, r, "fetch_file_to_field", args("res.partner", "image_1920"))).Expect(t,
		http.StatusOK, "pictures.example/logo.png")
	preview := regexp.MustCompile(`<img[^>]* src="(/mcp/console/approvals/[^"]+)"`).FindStringSubmatch(page.Body)
	if preview == nil {
		t.Fatalf("the page has no preview: %s", page.Body)
	}
	gt.Same(t, []byte(person.Get(t, preview[1]).Body), pixel)
	gt.Same(t, r.Admin.Read(t, "res.partner", partner, "image_1920")["image_1920"], false)
	page.Submit(t, "Approve", nil)
	gt.Same(t, r.Admin.Read(t, "res.partner", partner, "image_1920")["image_1920"], gt.PixelPNG)

	r.Fails(t, "fetch_file_to_field", args("sale.order", "signature"),
		"changes.operation_not_allowed", "write", "sale.order")
	r.Fails(t, "fetch_file_to_field", args("res.partner", "name"), "changes.not_a_file_field", "char")
	for _, narrower := range []struct {
		old, new string
		code     locale.Code
		named    string
	}{
		{"write]}", "write], hide: [image_1920]}", "records.hidden_field", "image_1920"},
		{"[write, web]", "[write]", "tools.no_web", ""},
		{"[write, web]", "[web]", "tools.lacks_capability", "write"},
	} {
		g.Apply(t, strings.Replace(writePolicy, narrower.old, narrower.new, 1))
		r.Fails(t, "fetch_file_to_field", args("res.partner", "image_1920"), narrower.code, narrower.named)
	}
	gt.Same(t, fetches.Load(), 1)
}
