action_opened_dialog: The action answered with a dialog, which only works in Odoo itself.
activity_method: >-
  %.80q can never be called here. To plan an activity, use create_record on mail.activity, with res_model and res_id.
argument_required: The argument %s is required.
arguments_ignored: >-
  keyword_arguments: Odoo would ignore %s here. %s
bad_command: >-
  Item %s, %.80s, is not a command. Use [0,0,{values}] to add a line, [1,id,{values}] to change one, [2,id] to delete
  one, [4,id] to link, [3,id] to unlink, or [6,0,[ids]] to replace all.
bad_datetime: >-
  %.40s is not clearly one day or time. Write 2026-07-14, 2026-07-14T09:30 or "tomorrow at 3pm".
bad_list_key: >-
  %.40q cannot stand beside "add" and "remove".
bad_url: >-
  url: It must be a whole address, starting with https://.
base64_expected: It takes a file in base64. To have the person upload one, use attach_file.
button_not_offered: Odoo does not offer “%s” on record %s in its present state.%s
button_takes_no_arguments: >-
  %s is allowed only as a button, which takes no arguments.
capability_missing: >-
  Your access groups lack the capability %q.
command_or_ids: >-
  %[1]s may be one command or two ids. Write [%[1]s] for the command, or [[6,0,%[1]s]] to replace all lines.
context_argument: >-
  keyword_arguments: %.40q cannot be set. The gateway builds the context itself; use the arguments record_ids, company
  and lang.
custom_tool_changes_data: >-
  This tool changes data, and your access groups lack the capability "actions".
custom_tool_gone: The tool %.80s is no longer offered.
custom_tool_not_offered: This tool is not offered to your access groups.
dialog_called_directly: >-
  %s is a dialog. Call its method on %s, with the ids of those records and the dialog's values as keyword_arguments.
dialog_chooses_records: >-
  keyword_arguments: %s chooses the records, which only record_ids may do. Leave it out.
dialog_list_exists: Odoo opened a record that exists already, and a dialog cannot change its lists. Leave it out.
dialog_unanswered: Odoo did not answer while the dialog was being filled in. Try again shortly.
dialog_values_by_name: >-
  %s fills in a dialog. Give its values by name, as keyword_arguments.
dialog_writes_messages: >-
  The dialog %s writes messages or files, and no rule can allow it. Use send_document, post_message or attach_file.
empty_message: >-
  body: The message is empty.
field_automatic: Odoo sets it itself. Leave it out.
field_computed: >-
  It is read-only: Odoo computes it. Change the fields that it is computed from.
field_inverse: Odoo sets it to the record that the line is added to. Leave it out.
field_locked: >-
  %s: It is read-only while record %s is in its present state. %s
field_set_by_action: >-
  It is read-only: an action of Odoo sets it. %s
field_twice: The field %s is given twice.
file_gone: The gateway keeps a proposal's file only until it is decided.
file_missing: Choose the file first, on the proposal's own page.
file_name_missing: The file needs a name.
file_size: The file must not be empty, nor larger than %s MB.
first_argument_ambiguous: >-
  arguments: Odoo may read the first one as the ids of records. Give ids as record_ids, and any other value by name in
  keyword_arguments.
form_unavailable: >-
  Odoo failed to give the form of %s, which says what may be changed, so nothing was. Try again; if it lasts, an Odoo
  administrator must mend that form.
hint_answer_dialog: >-
  To answer in the same proposal, give wizard %q and as wizard_method one of: %s.
hint_buttons: Use call_model_method; list_actions shows the buttons.
hint_callable: " call_model_method can call %s."
hint_dialog_not_allowed: The person must do this in Odoo, unless an administrator allows the dialog %s.
hint_named_actions: Use call_model_method, which may call %s; list_actions shows all.
hint_no_action: >-
  That takes call_model_method, for which no action of %s is allowed to you. The person can press the button in Odoo.
hint_only_in_odoo: The person must do this in Odoo.
hint_own_address: " For an address of their own, set type to \"other\" with it."
hint_record_contact: >-
  , such as [%s] for this record's contact
hint_reopen_document: Leave it out, or first have an action reopen its %s.
hint_reopen_record: Leave it out, or first have an action reopen the record.%s
ids_needed: Give the ids of 1 to %s records.
integer_too_large: >-
  %s is too large for Odoo to store in it.
key_reused: >-
  idempotency_key: It was used for another change, proposal %s. Give each change a key of its own.
key_too_long: >-
  idempotency_key: It is longer than %s characters.
later_work: "Nothing was undone, since later work rests on this change:\n%s"
line_locked: Line %s cannot be taken out of its document in its present state. %s
line_moved: Records of %s cannot be moved by linking them. Update the record itself.
lines_locked: Record %s neither takes nor gives up lines in its present state. %s
lines_of_several_records: A line belongs to one record. Change the lines of one record at a time.
lines_too_deep: Lines are nested more than %s deep. Make the inner records in a call of their own.
list_too_long: The list has more than %s items. Split it over several calls.
method_forbidden: >-
  %.80q is private or generic, and can never be called here. Use the tool that does its work, such as update_record or
  post_message.
method_not_allowed: >-
  Your access groups do not allow %.80q on %.80s.%s list_actions shows what they allow.
mixed_owners: Records of %s for different models need a call each.
new_record_invisible: A new record is out of the person's sight.
no_chatter: Records of %s have no chatter. Post on the record that this one belongs to.
no_recipient: >-
  This message would reach nobody: it names no recipient, and no follower of the record would get it. Give
  partner_ids%s. To write only in the chatter, use the subtype note.
no_rule: Your access groups have no rule for %.80q.%s
no_such_method: >-
  Your access groups allow %.80q on %.80s, but this Odoo has no such method that can be called remotely.%s An
  administrator must correct the name in the rule, or install the module that has the method.
no_such_proposal: >-
  There is no such proposal of yours. It may have been made for another Odoo user, or through another connection. If the
  gateway has been restored from a backup since, it may have been applied: check in Odoo before you propose it again.
no_values: >-
  No values are given. Name at least one field, as in {"name": "…"}.
not_a_file_field: It is a %s field, which cannot hold a file. get_fields shows those of the type binary.
not_archivable: These records cannot be archived.
not_in_list: Record %s of %s is not in this list. Read the field to get its ids.
not_undoable: This change cannot be undone from here.
nul_character: The text holds a NUL character, which Odoo cannot store. Remove it.
odoo_rights: Odoo's own rights do not let %s %s these records of %s. An Odoo administrator can change that.
one_record_needed: Name one business record, such as an order or a contact.
only_person_decides: Only the person can decide on a proposal, signed in to the console.
operation_not_allowed: >-
  Your access groups do not allow %s on %.80s.%s list_models shows what they allow.
owner_needed: A record of %s belongs to another one. Create or update it directly, with both %s and res_id.
owner_not_business: It must belong to a business record, not to one of %s.
place_id: id %s
place_item: item %s
place_named_step: step %s (%s)
place_owner: it follows the record that it belongs to
place_record: record %s
place_removed_lines: replacing or unlinking lines may delete them
place_step: step %s
place_stored_in: it is stored in %s
price_needed: Odoo could not work out the price and the taxes of this product. Give price_unit and tax_ids.
property_definition: >-
  The definition of a property belongs to another record, and cannot be changed from here. Give only values.
proposer_paused: >-
  The app that proposed this is paused, so the change still waits. Resume it under Connected apps, then approve.
protected_model: >-
  %.80s defines who may do what, or what Odoo runs, and can never be changed here. Do it in Odoo.
read_only_connection: >-
  This connection is read-only. To propose changes, the person must connect the app again and allow them.
recipient_unreachable: >-
  partner_ids: The message would not reach contact %s, who %s. Correct that contact, or name another one.
record_changed_twice: Record %s of %s would be changed twice. Give all of its values in one place, or make two calls.
reference_expected: It takes a model and an id, as in "res.partner,7".
refusal_withheld: Odoo refused the change. Its reason is left out, since it may quote a hidden field.
related_not_settable: It is stored in %s, and cannot be set from here.
related_unreachable: It is stored in another record, which you cannot reach.
replace_not_first: Item %s replaces the whole list, which would undo the items before it. Put it first.
request_too_large: The change must be plain JSON of at most %s MB. Split it over several calls.
required_empty: It is required, so it cannot be empty.
required_missing: A new record of %s needs a value for %s.
scalar_expected: It is a %s field, and takes neither a list nor an object.
secret_model: >-
  %.80s holds secrets, and can never be changed here.
shared_value_conflict: >-
  %s: A company and its people share it, and this change gives them different values. Set it once, on the company.%s
stale: Something that it shows has changed in Odoo since it was proposed.
step_has_no_such_records: Step %s has no records of %s, as far as is known. Its records are of %s.
step_has_several_records: That step has %s records, and one is due here. Make the record in a step of its own.
step_not_earlier: The step %q does not come before this one. A step can refer only to earlier ones.
switched_off: odoo-mcpd is switched off, so it changes nothing in Odoo.
switched_off_approve: odoo-mcpd is switched off, so no change can be applied.
too_many_touched: The change touches more than %s records and lines. Split it over several calls.
too_many_waiting: >-
  %s proposals are already waiting for this person. Ask them to decide on those first, at %s.
translation_emptied: Odoo would empty it in the other languages too. Give a text, or have the person empty it in Odoo.
translation_in_line: >-
  %s: That would replace it in the other languages too. Update record %s of %s in a call of its own.
translation_not_alone: >-
  Odoo would replace this text in the other languages too. To keep them, give this field alone, and the others in
  another call.
translation_paragraphs: >-
  Odoo would replace this text in the other languages too. To keep them, read the text of record %s, and give the same
  paragraphs in the same markup, with only their words changed.
translation_unsupported: >-
  Odoo would replace this text in the other languages too. Have the person change it in Odoo, with the field's language
  button.
undo_field_gone: The field %s no longer exists, or is closed to you, so nothing was undone.
undo_partial: Only %s of the %s records were restored; Undo again does the rest. %s
undo_record_gone: A record no longer exists, or is closed to you, so nothing was undone.
undo_too_many_lines: These records now have more than %s lines, too many to check, so nothing was undone.
undo_translated_since: >-
  Nothing was undone, since Odoo would also replace a text that has been translated since. Set it right in Odoo.
user_email: >-
  That would change the email of contact %s, which belongs to a user. Password resets go there, so it can never be
  changed here. Do it in Odoo.
value_overruled: Odoo would replace it with the value that %s gives. Give only one of the two.
values_count: >-
  values: Give the values of 1 to %s records.
values_ids_mismatch: >-
  values: There are %s objects for %s different records. Give each record once, with its id and all of its values.
wizard_method_needed: >-
  A wizard needs record_ids, and as wizard_method one of its buttons. list_actions on %.80s shows them.
would_ask: Odoo would only ask %s, and do nothing yet. %s
would_fail: Odoo would not do this. %s
wrong_fingerprint: This is not the proposal that the page showed. Open it again.
