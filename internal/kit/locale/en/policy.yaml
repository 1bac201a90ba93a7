bad_external_id: >-
  %q is not an external id, such as base.group_user
bad_field: >-
  %q is not one field's technical name, such as vat; hide a linked record's field on its own model
bad_method: >-
  %q is not a public method's name, or "*"
bad_model: >-
  %q is not a model's technical name, such as res.partner
bad_report: >-
  %q is not a report's name, such as sale.report_saleorder
group_name: it needs a name
stays_closed: >-
  %s holds secrets and stays closed
stays_read_only: >-
  %s stays read-only
unknown_capability: unknown capability %q.%s
unknown_operation: unknown operation %q.%s
why_allowed: Allowed by %s.
why_allowed_with_capability: Allowed by %s, with the capability “%s” from %s.
why_no_capability: Ticked in %s, but none of the user's access groups has the capability “%s”.
why_no_group: The user is in no access group.
why_no_rule: None of the user's access groups allows it.
why_portal_reads: Portal users can only read.
why_protected_model: This model decides who may do what, or what Odoo runs. No rule can make it writable.
why_secret_model: This model holds secrets. No rule can open it.
