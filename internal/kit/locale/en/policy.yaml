advice: >-
  An administrator can allow it in the console, under Access groups › %s: %s.
advice_no_group: >-
  The person is in no access group. An administrator can add them to one in the console, under Access groups › Members.
advice_preset: >-
  %s “Add presets” allows it too, with %s at the level “%s”.
advised: >-
  %s %s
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
dialog_method: >-
  %s on %s runs a dialog. Name it in a rule on %s instead.
generic_method: >-
  %s on %s is generic, and can never be called. Remove it.
group_name: it needs a name
mail_dialog: >-
  %s is Odoo's mail dialog, which no rule can allow. To send a document, allow send_document on the document's model.
misplaced_action: >-
  %s is not an action of %s. It belongs in a rule on: %s.
opens_mail_dialog: >-
  %s on %s only opens Odoo's mail dialog, which no rule can allow. Allow send_document instead.
portal_capabilities: Portal users can only read. Remove the group's capabilities.
portal_only_reads: >-
  %s stays read-only for portal users. Allow only read on it, and no methods or reports.
stays_closed: >-
  %s holds secrets and stays closed. Remove its rule.
stays_read_only: >-
  %s stays read-only, since it decides who may do what or what Odoo runs. Allow only read on it, and no methods.
step_action: open %s and tick “%s” under Business actions
step_add_model: press “Add models” and add %s
step_any_report: open %s and tick one under Reports
step_button: open %s and tick %s under Buttons, or add it there by its technical name
step_capability: tick “%s” under Capabilities
step_dialog: tick “%s” under Dialogs
step_operation: tick “%s” in the row of %s
step_report: open %s and tick %s under Reports
step_some_model: tick “%s” in the row of a model
step_some_report: open a model and tick one under Reports
step_unhide: open %s and untick %s under Hidden fields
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
