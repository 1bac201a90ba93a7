bad_time: >-
  %.40q is not a time. Write it as 2026-07-14 or 2026-07-14T09:30.
block_self: You cannot block yourself, since you could not undo it.
client_changed: >-
  Nothing was done: this app has changed since you opened its page. Open it again from Apps.
create_refused: >-
  Odoo refused to create %s: %s
edit_conflict: >-
  Nothing was saved: someone else changed %s while you had this page open. The page now shows their version, so please
  make your change again.
field_not_hideable: >-
  Nothing was saved: Odoo shows you no field %.80q that can be hidden.%s Untick it, or save again if the name is right.
model_not_installed: This Odoo has no model %s; its app may not be installed.
no_app_ticked: Tick at least one app.
no_connection_ticked: Tick at least one connection.
no_model_ticked: Tick at least one model.
no_preset_ticked: >-
  Tick at least one, or apps will see nothing. You can also create an access group of your own, under Access groups.
no_such_client: No registered app has this client ID. Someone may have deleted it.
no_such_entry: The log has no such entry. It may have been deleted because of its age.
no_such_group: There is no access group named %.100q. Someone may have renamed or deleted it.
no_such_login: >-
  Odoo has no active user with the login %.80q. Use what the person types to sign in, often an email address.
no_such_method: >-
  Nothing was saved: in this Odoo, %s has no method %.80q that can be called. Untick it.
no_such_page: The administration has no page at this address.
no_such_rule: The access group %s has no model %.100q. Someone may have removed it.
no_such_tool: There is no custom tool named %.100q. Someone may have renamed or deleted it.
not_a_lookalike: This page does not propose to hide that field.
not_settings_admin: >-
  %s does not administer Odoo's Settings.
setup_denied: Odoo does not let your account %s. Please ask a colleague who administers Odoo's Settings to do this step.
switch_on_unconfirmed: >-
  The server stays as it is: switching it on waits until Odoo confirms that you are an administrator.
# edit_conflict names one of these.
this_group: this group
this_setting: >-
  “%s”
this_tool: this tool
# setup_denied names one of these.
to_add_menu: add a menu entry
to_change_members: change who is in a group
to_create_groups: create groups
to_list_fields: list this model's fields
to_list_groups: list groups
to_list_models: list models
to_list_reports: list reports
to_list_server_actions: list server actions
to_list_users: list users
to_remove_menu: remove a menu entry
unknown_model: >-
  %.80q does not name one model of this Odoo.%s
