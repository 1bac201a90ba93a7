package e2e

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

const changesPolicy = gt.Open + `
access_groups:
  - name: Sales
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, delete, actions]
    models:
      res.partner: {allow: [read, create, write, delete], hide: [vat]}
      sale.order: {allow: [read, create, write, delete], methods: ["*"]}
      sale.order.line: {allow: [read, create, write, delete]}
      crm.lead: {allow: [read, create, write]}
      product.product: {allow: [read, create, write]}
      account.move: {allow: [read, create, write], methods: [action_post, action_register_payment]}
      account.move.line: {allow: [read, create]}
      sale.advance.payment.inv: {methods: [create_invoices]}
      account.payment.register: {methods: [action_create_payments]}
      ir.attachment: {allow: [read, create, write, delete]}
      mail.activity: {allow: [read, create]}
`

const (
	changesAutomatic = `settings: {changes: follow_write_mode, write_mode: automatic}`
	changesList      = "/mcp/console/approvals"
)

// changesClerk is a person who sells and invoices, with a browser and a connected app.
type changesClerk struct {
	*gt.App
	g       *gt.Gateway
	user    *odootest.User
	admin   *odootest.User
	browser *gt.Browser
}

func newChangesClerk(t *testing.T, options ...gt.Option) *changesClerk {
	t.Helper()
	g := gt.Start(t, changesPolicy, options...)
	user := g.Odoo.NewUser(t, "sales_team.group_sale_manager", "account.group_account_invoice",
		"base.group_partner_manager")
	browser := g.SignIn(t, user)
	return &changesClerk{App: browser.Connect(t, false), g: g, user: user, admin: g.Odoo.Admin(), browser: browser}
}

// changesAnswer is a change, as a tool answers it.
type changesAnswer struct {
	Status        string
	ID            string `json:"proposal_id"`
	ApproveURL    string `json:"approve_url"`
	IDs           []int64
	Unwritten     []int64 `json:"not_written"`
	Names, States []string
	Differing     []string `json:"stored_differently"`
	Note          string
	UndoURL       string `json:"undo_url"`
	URL           string
	Result        any
	Notifies      []string
	Error         string
	Next          string
}

// expect calls a tool whose change must have the status.
func (c *changesClerk) expect(t *testing.T, status, tool string, args gt.Args) changesAnswer {
	t.Helper()
	text := c.Call(t, tool, args)
	answer := gt.Decode[changesAnswer](t, text)
	if answer.Status != status {
		t.Fatalf("%s %.300s is not %s: %s", tool, gt.JSON(t, args), status, text)
	}
	return answer
}

func (c *changesClerk) propose(t *testing.T, tool string, args gt.Args) changesAnswer {
	t.Helper()
	return c.expect(t, "pending", tool, args)
}

func (c *changesClerk) page(t *testing.T, change changesAnswer) gt.Page {
	t.Helper()
	return c.browser.Get(t, changesList+"/"+change.ID).Expect(t, http.StatusOK)
}

// press presses a button on a proposal's page, after which it must have the status.
func (c *changesClerk) press(t *testing.T, change changesAnswer, button, status string) changesAnswer {
	t.Helper()
	c.page(t, change).Submit(t, button, nil)
	return c.status(t, change, status)
}

func (c *changesClerk) status(t *testing.T, change changesAnswer, status string) changesAnswer {
	t.Helper()
	return c.expect(t, status, "get_proposal", gt.Args{"proposal_id": change.ID})
}

// do proposes a change whose page must show the texts, and approves it.
func (c *changesClerk) do(t *testing.T, tool string, args gt.Args, shown ...string) changesAnswer {
	t.Helper()
	change := c.propose(t, tool, args)
	gt.Contains(t, c.page(t, change).Text(), shown...)
	return c.press(t, change, "Approve", "applied")
}

// approval is the form that approves a proposal.
func (c *changesClerk) approval(t *testing.T, change changesAnswer) url.Values {
	t.Helper()
	page := c.page(t, change)
	return url.Values{"csrf": {page.Field("csrf")}, "seal": {page.Field("seal")}, "decision": {"approve"}}
}

func (c *changesClerk) holds(t *testing.T, model string, id int64, field string, want any) {
	t.Helper()
	gt.Same(t, map[string]any{field: c.admin.Read(t, model, id, field)[field]}, map[string]any{field: want})
}

func (c *changesClerk) named(t *testing.T, name string) []int64 {
	t.Helper()
	return c.admin.Search(t, "res.partner", []any{[]any{"name", "=", name}})
}

func (c *changesClerk) contact(t *testing.T) int64 {
	t.Helper()
	return c.user.Create(t, "res.partner", gt.Args{"name": changesName("Contact"), "city": "Lyon"})
}

func (c *changesClerk) service(t *testing.T, name string) int64 {
	t.Helper()
	return c.admin.Create(t, "product.product", gt.Args{
		"name": name, "type": "service", "invoice_policy": "order", "list_price": 100, "taxes_id": []any{},
	})
}

// order makes a quotation with two lines, of 100 and 200.
func (c *changesClerk) order(t *testing.T) (id int64, lines []int64) {
	t.Helper()
	product := c.service(t, changesName("Service"))
	id = c.user.Create(t, "sale.order", gt.Args{"partner_id": c.contact(t), "order_line": []any{
		[]any{0, 0, gt.Args{"product_id": product, "product_uom_qty": 1, "price_unit": 100, "name": "First"}},
		[]any{0, 0, gt.Args{"product_id": product, "product_uom_qty": 2, "price_unit": 100, "name": "Second"}},
	}})
	return id, c.linked(t, "sale.order", id, "order_line")
}

func (c *changesClerk) linked(t *testing.T, model string, id int64, field string) []int64 {
	t.Helper()
	return gt.Decode[[]int64](t, gt.JSON(t, c.admin.Read(t, model, id, field)[field]))
}

func changesName(what string) string { return what + " " + rand.Text()[:10] }

func changesCreate(model string, values any) gt.Args {
	return gt.Args{"model": model, "values": values}
}

func changesUpdate(model string, id int64, values any) gt.Args {
	return gt.Args{"model": model, "record_id": id, "values": values}
}

func changesAction(model string, id int64, method string) gt.Args {
	return gt.Args{"model": model, "record_ids": []int64{id}, "method": method}
}

func changesWith(args gt.Args, name string, value any) gt.Args {
	args[name] = value
	return args
}
