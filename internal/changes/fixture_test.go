package changes

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/execute"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/readback"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/odoofake"
)

// These tests run the stages on an Odoo in memory. How the real one behaves is for e2e/changes to judge.

const allowAll = `
capabilities: [write, delete, actions]
models:
  res.partner: {allow: [read, create, write, delete], methods: [done]}
  res.partner.category: {allow: [read, create, write]}
  mail.activity: {allow: [read, create, write]}
  ir.attachment: {allow: [read, create, write]}
  product.product: {allow: [read]}
  sale.order: {allow: [read, create, write, delete], methods: ["*", reprice]}
  sale.order.line: {allow: [read, create, write, delete]}
`

const orderForm = `<form>
	<button name="action_confirm" type="object" string="Confirm" invisible="state != 'draft'"/>
	<field name="state"/>
	<field name="client_order_ref" readonly="state != 'draft'"/>
	<field name="order_line" readonly="state != 'draft'"><list><field name="price_unit"/></list></field>
</form>`

// newOdoo has these records, apart from the user Ann and her contact 1:
//
//	contacts  2 Acme, a company with the tag Gold; 3 Bob, who works there and follows order 1; 4 and 5, both Twin
//	tags      1 Gold, 2 Silver, 3 Old (archived)
//	product   1 Desk
//	orders    1 S1, a draft with the lines 1 and 2; 2 S2, confirmed, with the line 3; 3 S3, a draft with the line 4
//	files     1 on order 1; 2 on the product
func newOdoo(t testing.TB) *odoofake.Odoo {
	o := odoofake.New(t)
	add := func(model string, all ...string) {
		for _, text := range all {
			var values odoo.Values
			if err := json.Unmarshal([]byte(text), &values); err != nil {
				t.Fatal(err)
			}
			o.Add(model, values)
		}
	}
	o.Forms["sale.order"] = orderForm
	o.Methods["sale.order.reprice"] = func(odoo.Call) (any, error) { return true, nil }
	o.DefaultValues["res.partner"] = odoo.Values{"type": "contact"}
	o.DefaultValues["sale.order"] = odoo.Values{"name": "New", "state": "draft", "date_order": "2026-07-14 09:30:00"}
	o.DefaultValues["mail.activity"] = odoo.Values{"date_deadline": "2026-07-14", "res_model": "sale.order"}
	add("res.partner.category", `{"name":"Gold"}`, `{"name":"Silver"}`, `{"name":"Old","active":false}`)
	add("res.partner", `{"name":"Acme","is_company":true,"city":"Oslo","category_id":[1],"email":"hq@acme.example"}`,
		`{"name":"Bob","parent_id":2,"city":"Oslo","email":"bob@acme.example"}`, `{"name":"Twin"}`, `{"name":"Twin"}`)
	add("product.product", `{"name":"Desk"}`)
	add("sale.order",
		`{"name":"S1","partner_id":2,"order_line":[[0,0,{"name":"Desk","price_unit":100}],[0,0,{"name":"Lamp"}]]}`,
		`{"name":"S2","partner_id":2,"state":"sale","order_line":[[0,0,{"name":"Chair"}]]}`,
		`{"name":"S3","partner_id":2,"order_line":[[0,0,{"name":"Shelf"}]]}`)
	add("ir.attachment", `{"name":"a.pdf","res_model":"sale.order","res_id":1,"checksum":"abc"}`,
		`{"name":"b.pdf","res_model":"product.product","res_id":1}`)
	add("mail.message.subtype", `{"name":"Discussions"}`)
	add("mail.followers", `{"res_model":"sale.order","res_id":1,"partner_id":3,"subtype_ids":[1]}`)
	return o
}

// parseRequest reads "KIND MODEL IDS REST". REST is the values of a create or an update, and otherwise the other
// members of a request.
func parseRequest(t testing.TB, text string) change.Request {
	t.Helper()
	parts := append(strings.SplitN(text, " ", 4), "")
	rest := strings.TrimSuffix(strings.TrimPrefix(parts[3], "{"), "}")
	if parts[0] == "create" || parts[0] == "update" {
		rest = `"values":[` + parts[3] + `]`
	}
	text = strings.TrimSuffix(fmt.Sprintf(`{"kind":%q,"model":%q,"ids":%s,%s`, parts[0], parts[1], parts[2], rest), ",")
	request, err := change.ParseValues[change.Request]([]byte(text + "}"))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return request
}

func prepare(t testing.TB, caller *identity.Caller, request change.Request) (*pipeline, error) {
	p, err := newPipeline(t.Context(), caller, &orm.Plan{}, request)
	if err != nil {
		return nil, err
	}
	return p, p.prepare(t.Context())
}

func mustPrepare(t testing.TB, o *odoofake.Odoo, request string) *pipeline {
	t.Helper()
	p, err := prepare(t, o.Caller(allowAll), parseRequest(t, request))
	if err != nil {
		t.Fatalf("%s: %v", request, err)
	}
	return p
}

// apply takes a request through all stages. Its plan and its outcome go through JSON, as they would through a store.
func apply(t testing.TB, o *odoofake.Odoo, request string) change.Outcome {
	t.Helper()
	p := mustPrepare(t, o, request)
	prepared, err := change.ParseValues[change.Prepared]([]byte(orm.JSON(p.prepared)))
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := execute.Run(t.Context(), p.env, &prepared)
	if err == nil && readback.Needed(p.resolved) {
		err = readback.Change(t.Context(), p.env, p.resolved, &prepared, p.before, &outcome)
	}
	stored := change.Outcome{Status: outcome.Status}
	if err := errors.Join(err, json.Unmarshal([]byte(orm.JSON(outcome)), &stored)); err != nil {
		t.Fatalf("%s: %v", request, err)
	}
	return stored
}

// writes lists what Odoo was asked to change.
func writes(o *odoofake.Odoo) string {
	var lines []string
	for _, request := range o.Writes() {
		lines = append(lines, fmt.Sprintf("%s %s %v %s",
			request.Method, request.Model, request.IDs, orm.JSON(request.Values)))
	}
	return strings.Join(lines, "; ")
}

// inWords writes entries on one line, as in: Acme {City: Oslo → Rome; Tags: +Silver}.
func inWords(entries []change.Entry) string {
	var words []string
	for _, entry := range entries {
		var rows []string
		for _, row := range entry.Rows {
			var values []string
			for _, value := range []*locale.Message{row.Old, row.New} {
				if value != nil {
					values = append(values, value.String())
				}
			}
			rows = append(rows, row.Label.String()+": "+strings.Join(values, " → ")+inWords(row.Lines))
		}
		sign := map[change.Effect]string{change.Added: "+", change.Removed: "-", change.Deleted: "×"}[entry.Effect]
		words = append(words, strings.TrimSuffix(sign+entry.Name.String()+" {"+strings.Join(rows, "; ")+"}", " {}"))
	}
	return strings.Join(words, ", ")
}
