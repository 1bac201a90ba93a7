// Package persona has the people whom end-to-end tests play. Each comes with a gateway, a new Odoo user and an app.
package persona

import (
	"fmt"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// ClerkPolicy is what a Clerk may do: sell, invoice and register payments.
const ClerkPolicy = gt.Open + `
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

// AutomaticMode has changes made without approval.
const AutomaticMode = `settings: {changes: follow_write_mode, write_mode: automatic}`

// Clerk is a person who sells and invoices, with a browser and a connected app.
type Clerk struct {
	*gt.App
	Gateway *gt.Gateway
	User    *odootest.User
	Admin   *odootest.User
	Browser *gt.Browser
}

// NewClerk starts a gateway with ClerkPolicy, and signs a new user in to it.
func NewClerk(t *testing.T, options ...gt.Option) *Clerk {
	t.Helper()
	g := gt.Start(t, ClerkPolicy, options...)
	user := g.Odoo.NewUser(t, "sales_team.group_sale_manager", "account.group_account_invoice",
		"base.group_partner_manager")
	browser := g.SignIn(t, user)
	return &Clerk{App: browser.Connect(t, false), Gateway: g, User: user, Admin: g.Odoo.Admin(), Browser: browser}
}

// Allow gives every internal user one access group.
func (c *Clerk) Allow(t *testing.T, capabilities, models string) {
	t.Helper()
	c.Gateway.Apply(t, fmt.Sprintf(`
access_groups:
  - {name: Sales, members: {odoo_groups: [base.group_user]}, capabilities: [%s], models: {%s}}`,
		capabilities, models))
}

// Colleague is another person on the same gateway.
func (c *Clerk) Colleague(t *testing.T, groups ...string) *Clerk {
	t.Helper()
	user := c.Gateway.Odoo.NewUser(t, groups...)
	browser := c.Gateway.SignIn(t, user)
	return &Clerk{App: browser.Connect(t, false), Gateway: c.Gateway, User: user, Admin: c.Admin, Browser: browser}
}
