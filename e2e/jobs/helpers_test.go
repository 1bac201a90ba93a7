// Package jobs tests that a company's everyday jobs work after nothing but the guided set-up.
package jobs

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// person is an ordinary user with a connected app.
type person struct{ *persona.Clerk }

// company is a new gateway, and the Odoo users whom its administrator has let in, by their role.
type company struct {
	*gt.Gateway
	users map[string]*odootest.User
}

const productManager = "product.group_product_manager"

// setUp takes the four steps of the guided set-up, for users in some of Odoo's groups.
func setUp(t *testing.T, groupsByRole map[string]string) company {
	t.Helper()
	// Only the wait for a busy Odoo is set beforehand.
	c := company{gt.Start(t, "settings: {odoo_timeout_seconds: 120}"), map[string]*odootest.User{}}
	members := url.Values{"was.odoo_mcpd.group_user": nil}
	for role, groups := range groupsByRole {
		if c.Odoo.Major < 19 { // until then, the managers of the apps keep the products
			groups = strings.ReplaceAll(groups, productManager, "")
		}
		c.users[role] = c.Odoo.NewUser(t, strings.Fields(groups)...)
		members.Add("odoo_mcpd.group_user", fmt.Sprint(c.users[role].ID))
	}
	page := c.SignIn(t, c.Odoo.Admin()).Get(t, gt.AdminPath+"/setup")
	unlock := odootest.LockSetUp(t)
	page = page.Submit(t, "Save and continue", members)
	unlock()
	page.Expect(t, http.StatusOK, "Look things up", "Do the everyday work, with my approval").
		Submit(t, "Save and continue", gt.PresetForm(policy.EverydayWork)).
		Submit(t, "Save and continue", url.Values{"apps": {"cursor"}}).
		Submit(t, "Switch on", nil).Expect(t, http.StatusOK, "The server is on")
	return c
}

func (c company) connect(t *testing.T, role string) person {
	t.Helper()
	browser := c.SignIn(t, c.users[role])
	return person{&persona.Clerk{
		App: browser.Connect(t, false), Gateway: c.Gateway, User: c.users[role], Admin: c.Odoo.Admin(),
		Browser: browser,
	}}
}

// do makes one call, approves it once, and waits until all of it is applied.
func (p person) do(t *testing.T, tool string, args gt.Args) gt.Change {
	t.Helper()
	proposed := p.Propose(t, tool, args)
	return p.ApprovePlan(t, proposed, "applied", strings.TrimSpace(strings.Repeat("applied ", len(proposed.Steps))))
}

// act is do for a method.
func (p person) act(t *testing.T, model string, ids any, method string, values gt.Args) gt.Change {
	t.Helper()
	return p.do(t, "call_model_method", action(model, ids, method, values))
}

// plan is do for several steps. It returns the first record of each.
func (p person) plan(t *testing.T, steps ...gt.Args) (ids []int64) {
	t.Helper()
	for _, step := range p.do(t, "propose_plan", gt.Plan(steps...)).Steps {
		ids = append(ids, append(step.IDs, 0)[0])
	}
	return ids
}

// expect checks some of the values that Odoo holds. A link is given as its id.
func (p person) expect(t *testing.T, model string, id int64, want gt.Args) {
	t.Helper()
	got := gt.Args{}
	record := p.Admin.Read(t, model, id, slices.Collect(maps.Keys(want))...)
	for field := range want {
		got[field] = record[field]
		if link, ok := record[field].([]any); ok && strings.HasSuffix(field, "_id") {
			got[field] = link[0]
		}
	}
	gt.Same(t, got, want)
}

// newContact makes a company with an address for mail.
func (p person) newContact(t *testing.T) (id int64, address string) {
	t.Helper()
	address = odootest.NewAddress()
	values := gt.Args{"name": gt.Unique("Firm"), "is_company": true, "email": address}
	return p.Admin.Create(t, "res.partner", values), address
}

// newGoods makes a product that is kept in stock, and that a vendor sells for 12.
func (p person) newGoods(t *testing.T, vendor int64) int64 {
	t.Helper()
	seller := gt.Args{"partner_id": vendor, "price": 12}
	values := gt.Args{
		"name": gt.Unique("Goods"), "type": "consu", "is_storable": true, "taxes_id": []any{},
		"supplier_taxes_id": []any{}, "seller_ids": []any{[]any{0, 0, seller}},
	}
	if p.Gateway.Odoo.Major < 18 {
		delete(values, "is_storable")
		values["type"] = "product"
	}
	if p.Gateway.Odoo.Major < 16 {
		delete(seller, "partner_id")
		seller["name"] = vendor
	}
	return p.Admin.Create(t, "product.product", values)
}

// expectPDF checks that the one mail for an address has a PDF.
func expectPDF(t *testing.T, address string) {
	t.Helper()
	mails := odootest.WaitForMails(t, address, 1)
	gt.Same(t, len(mails), 1)
	for _, content := range mails[0].Attachments {
		if bytes.HasPrefix(content, []byte("%PDF-")) {
			return
		}
	}
	t.Errorf("the mail %q has no PDF", mails[0].Subject)
}

func action(model string, ids any, method string, values gt.Args) gt.Args {
	args := gt.Args{"model": model, "record_ids": ids, "method": method}
	if values != nil {
		args["keyword_arguments"] = values
	}
	return args
}

func createStep(id, model string, values gt.Args) gt.Args {
	return gt.StepOf(id, "create_record", gt.Create(model, values))
}

func actionStep(id, model string, ids any, method string, values gt.Args) gt.Args {
	return gt.StepOf(id, "call_model_method", action(model, ids, method, values))
}

func where(field string, value any) []any { return []any{[]any{field, "=", value}} }
