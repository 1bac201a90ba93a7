package gatewaytest

// FullPolicy gives every internal user all capabilities, and so all tools.
const FullPolicy = Open + `
access_groups:
  - name: Everything
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, delete, actions, web]
    models:
      sale.order: {allow: [read, create, write, delete], methods: ["*"], reports: [sale.report_saleorder]}
`

// ReadPolicy lets every internal user read contacts, products and sales orders.
const ReadPolicy = Open + `
access_groups:
  - name: Readers
    members: {odoo_groups: [base.group_user]}
    models:
      res.partner: {allow: [read]}
      res.partner.bank: {allow: [read]}
      res.country: {allow: [read]}
      sale.order: {allow: [read]}
      sale.order.line: {allow: [read]}
      product.product: {allow: [read]}
      not.installed: {allow: [read]}
`

// ContactsPolicy lets every internal user read and change contacts.
const ContactsPolicy = Open + `
access_groups:
  - name: Everyone
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models: {res.partner: {allow: [read, write]}, res.country: {allow: [read]}}
`

// Allowing is a configuration that gives every internal user the rules on models, through MCP and the legacy API.
func Allowing(models string) string {
	return `
settings: {enabled: true, legacy_api: true, accept_odoo_api_keys: true, user_group: base.group_user,
  requests_per_minute: 0, odoo_timeout_seconds: 120}
access_groups:
  - {name: All, members: {odoo_groups: [base.group_user]}, capabilities: [actions], models: {` + models + `}}`
}
