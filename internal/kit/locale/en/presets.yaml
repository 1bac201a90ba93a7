cancel_locked: It is locked. A manager must unlock it first.
cancel_posted: It is posted. Reset it to draft first, with button_draft.
use_send_document: >-
  %s only opens Odoo's mail dialog, which apps cannot fill in. Call send_document instead.
