# The settings and policy of `make demo`. Odoo's own rights still apply on top of these, and every change needs approval.
settings:
  enabled: true
  accept_odoo_api_keys: true
  dynamic_registration: true

access_groups:
  - name: Demo
    members: {odoo_groups: [odoo_mcpd.group_user]}
    capabilities: [write, actions]
    models:
      # Contacts and activities
      res.partner: {allow: [read, create, write]}
      res.partner.category: {allow: [read]}
      res.country: {allow: [read]}
      mail.activity: {allow: [read, create, write], methods: [action_done]}
      # Sales
      sale.order: {allow: [read, create, write], methods: [action_confirm, action_cancel, action_draft], reports: [sale.report_saleorder]}
      sale.order.line: {allow: [read, create, write]}
      sale.report: {allow: [read]}
      sale.advance.payment.inv: {methods: [create_invoices]}
      # Products
      product.template: {allow: [read]}
      product.product: {allow: [read]}
      product.category: {allow: [read]}
      product.supplierinfo: {allow: [read]}
      # Invoices
      account.move: {allow: [read], methods: [action_post], reports: [account.report_invoice]}
      account.move.line: {allow: [read]}
      account.invoice.report: {allow: [read]}
      account.account: {allow: [read]}
      account.payment: {allow: [read]}
      account.payment.register: {methods: [action_create_payments]}
      # CRM
      crm.lead: {allow: [read, create, write], methods: [action_set_won, action_set_won_rainbowman]}
      crm.lead.lost: {methods: [action_lost_reason_apply]}
      crm.stage: {allow: [read]}
      crm.team: {allow: [read]}
      # Inventory
      stock.picking: {allow: [read]}
      stock.move: {allow: [read]}
      stock.quant: {allow: [read]}
      stock.location: {allow: [read]}
      stock.warehouse.orderpoint: {allow: [read]}
      # Purchases and projects
      purchase.order: {allow: [read]}
      purchase.order.line: {allow: [read]}
      project.project: {allow: [read]}
      project.task: {allow: [read]}
