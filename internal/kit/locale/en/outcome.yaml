asks_again: It would now do something else than was approved, so the person is asked again.
connection_ended: The app's connection has ended.
dialog_not_completed: The button was pressed, but its dialog was not completed. %s
field_of: >-
  %s of %s
interrupted: The plan was interrupted before this step.
no_undo_interfered: >-
  Somebody else changed these records at the same moment, and their work cannot be told from this change.
no_undo_rights: Odoo's rights on these records do not let you take it back.
no_undo_unread: Odoo did not show you the records afterwards, so what the change did to them is not known.
proxy_answered: A proxy answered in Odoo's place, perhaps after passing the change on.
result_too_large: >-
  The value is left out: at %s, it is too large.
stopped: >-
  %s of the %s records changed. The next, id %s, did not. %s
stopped_unknown: >-
  %s of the %s records changed. The next, id %s, may or may not have. %s
undo_incomplete: Odoo did not take every value back.
undo_lost: The change was applied, and the answer to its undo was lost.
undo_unread: Odoo took the undo, but then did not say what the records hold. Some values may not be back.
would_ask: Odoo would first ask %s, so nothing was sent.
