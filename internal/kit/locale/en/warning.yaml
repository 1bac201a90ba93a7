action: An action cannot be undone from here, and may send mail or create other records.
acts_later: >-
  “%s” takes effect later or outside Odoo, without asking you again.
amounts_unknown: Odoo cannot work out the amounts beforehand.
archived: An archived record disappears from lists and searches until it is restored.
archived_added: A record that is added is archived, so Odoo may not show it in the list. That cannot be undone.
assigned: Odoo notifies %s of the assignment.
custom_tool: >-
  This runs an action that your administrator set up in Odoo. It may change more than is shown here, and cannot be
  undone.
delete: Deleting cannot be undone.
duplicate: This looks like a duplicate of %s (id %s), which has the same %s.
file_replaced: The file that is there now will be lost. That cannot be undone.
gets_address: >-
  A person of a company gets its address in place of their own, unless their type is another than "contact". A company
  without one may get theirs.
gets_tax_id: A person of a company gets its tax id in place of their own. A company without one may get theirs.
invitations: Odoo may mail the meeting's attendees at once.
irreversible: >-
  %s That cannot be undone.
known_action: This cannot be undone from here.
line_of_confirmed: Odoo does not delete the lines of a confirmed document, so adding one cannot be undone.
lines_moved: Existing records are moved here from wherever they belong now. That cannot be undone.
lines_removed: Odoo may delete the lines that are removed. That cannot be undone.
linked_email: Odoo may also put this address in place of the email of the linked contact.
message: A message cannot be taken back.
not_computed: This does not show what Odoo fills in or recomputes by itself.
notifies: Odoo mails or notifies these people at once. That cannot be undone.
one_after_another: >-
  This Odoo saves these records one after another. If it refuses one, those before it stay changed, and you are told
  which.
one_text: >-
  “%s” has one text for all languages, so this replaces it in all of them.
overwrites_own: >-
  %s has a “%s” of their own, which Odoo overwrites. That cannot be undone.
quantity_of_confirmed: >-
  The document is confirmed, so Odoo may also change its deliveries or receipts. Undo may not take that back.
sent_later: Odoo sends this later, without asking you again.
sets_company: Odoo also sets “%s” of %s and of all its people. Undo sets the company back too.
too_many_lines: These records have more than %s lines, too many to keep track of. That cannot be undone.
undeletable: Odoo does not let you delete what this creates, so it cannot be undone from here.
would_ask: Odoo will probably only ask %s.
would_fail: Odoo will probably refuse this. %s
