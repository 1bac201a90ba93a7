// Package imports imports files as an ordinary user, and then checks what Odoo holds.
package imports

import (
	"bytes"
	"encoding/base64"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"odoo-mcpd/internal/console/web"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/wait"
)

const (
	tool     = "import_records"
	contacts = "res.partner"
	tags     = "res.partner.category"
	products = "product.template"
	leads    = "crm.lead"

	config = gt.Open + `
access_groups:
  - name: Importers
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models:
      res.partner: {allow: [read, create, write], hide: [function]}
      res.partner.category: {allow: [read, create]}
      res.partner.industry: {allow: [create]}
      product.template: {allow: [read, create, write]}
      crm.lead: {allow: [read, create, write]}
`
)

// result is a change, with what only an import answers.
type result struct {
	gt.Change
	Import struct {
		counts
		Mapping map[string]string
		MatchOn []string `json:"match_on"`
		Reasons []string `json:"first_invalid"`
	}
}

type counts struct{ New, Updated, Unchanged, Duplicates, Invalid int }

// clerk is a person who is no administrator. Their tag stands for each § in a file, so that its records are new.
type clerk struct {
	*persona.Clerk
	tag string
}

func newClerk(t *testing.T, g *gt.Gateway, groups ...string) clerk {
	t.Helper()
	user := g.Odoo.NewUser(t, append(groups, "base.group_partner_manager")...)
	browser := g.SignIn(t, user)
	return clerk{Clerk: &persona.Clerk{
		App: browser.Connect(t, false), Gateway: g, User: user, Admin: g.Odoo.Admin(), Browser: browser,
	}}.anew()
}

// anew is the same person with another tag.
func (c clerk) anew() clerk {
	c.tag = strings.ReplaceAll(strings.ToLower(gt.Unique("t")), " ", "")
	return c
}

func (c clerk) tagged(text string) string { return strings.ReplaceAll(text, "§", c.tag) }

// create makes a record in Odoo itself.
func (c clerk) create(t *testing.T, model, values string) int64 {
	t.Helper()
	return c.User.Create(t, model, gt.Decode[gt.Args](t, c.tagged(values)))
}

// attached returns the arguments that import a file which is attached to a new contact.
func (c clerk) attached(t *testing.T, model, content string) gt.Args {
	t.Helper()
	return gt.Args{"model": model, "attachment_id": c.User.Create(t, "ir.attachment", gt.Args{
		"name": "list.csv", "datas": base64.StdEncoding.EncodeToString([]byte(c.tagged(content))),
		"res_model": contacts, "res_id": c.User.Create(t, contacts, gt.Args{"name": gt.Unique("Owner")}),
	})}
}

// inCall returns the arguments that import a list of objects.
func (c clerk) inCall(t *testing.T, model, rows string) gt.Args {
	t.Helper()
	return gt.Args{"model": model, "records": gt.Decode[[]any](t, c.tagged(rows))}
}

// propose calls the tool, whose answer must have the status and the counts.
func (c clerk) propose(t *testing.T, args gt.Args, status string, want counts) result {
	t.Helper()
	return expect(t, c.Call(t, tool, args), status, want)
}

func expect(t *testing.T, answer, status string, want counts) result {
	t.Helper()
	got := gt.Decode[result](t, answer)
	if got.Status != status || got.Import.counts != want {
		t.Fatalf("want %s with %+v, got %s", status, want, answer)
	}
	return got
}

// answer is what the app is now told of a proposal.
func (c clerk) answer(t *testing.T, proposal result) string {
	t.Helper()
	return c.Call(t, "get_proposal", gt.Args{"proposal_id": proposal.ID})
}

// press presses a button, and waits until it has led to the status.
func (c clerk) press(t *testing.T, proposal result, button, status string) {
	t.Helper()
	c.Page(t, proposal.Change).Submit(t, button, nil)
	c.await(t, proposal, status)
}

func (c clerk) await(t *testing.T, proposal result, status string) {
	t.Helper()
	wait.Until(t, "the import has ended", func() bool { return c.Page(t, proposal.Change).Header.Get("Refresh") == "" })
	if answer := c.answer(t, proposal); gt.Decode[result](t, answer).Status != status {
		t.Fatalf("want %s, got %s", status, answer)
	}
}

// importTwice approves an import, and checks that the same call then changes nothing and needs no approval.
func (c clerk) importTwice(t *testing.T, args gt.Args, want counts) result {
	t.Helper()
	proposal := c.propose(t, args, "pending", want)
	c.press(t, proposal, "Approve", "applied")
	want.New, want.Updated, want.Unchanged = 0, 0, want.New+want.Updated+want.Unchanged
	c.propose(t, args, "applied", want)
	return proposal
}

// upload sends a file as the page's form does.
func (c clerk) upload(t *testing.T, proposal result, name, content string) gt.Page {
	t.Helper()
	var body bytes.Buffer
	form, page := multipart.NewWriter(&body), c.Page(t, proposal.Change)
	for _, field := range []string{web.CSRFField, "seal", "step"} {
		gt.Must(t, form.WriteField(field, page.Field(field)))
	}
	file, err := form.CreateFormFile("file", name)
	gt.Must(t, err)
	_, err = file.Write([]byte(c.tagged(content)))
	gt.Must(t, err)
	gt.Must(t, form.Close())
	return c.Browser.Send(t, http.MethodPost, proposal.ApproveURL+"/import", form.FormDataContentType(), body.String())
}

// expectRecords checks what Odoo holds in the records whose name has the tag, archived ones too: a list for each
// record in the order of their names, with a link as its name and a list as its length.
func (c clerk) expectRecords(t *testing.T, model, fields, want string) {
	t.Helper()
	var found []map[string]any
	c.Admin.Call(t, &found, model, "search_read", []any{[]any{[]any{"name", "ilike", c.tag}}, strings.Fields(fields)},
		gt.Args{"order": "name, id", "context": gt.Args{"active_test": false}})
	rows := [][]any{}
	for _, record := range found {
		var row []any
		for field := range strings.FieldsSeq(fields) {
			value := record[field]
			if list, isList := value.([]any); isList {
				if value = len(list); len(list) == 2 {
					if name, isLink := list[1].(string); isLink {
						value = name
					}
				}
			}
			row = append(row, value)
		}
		rows = append(rows, row)
	}
	gt.Same(t, rows, gt.Decode[[][]any](t, c.tagged(want)))
}
