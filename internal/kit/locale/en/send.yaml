added: Odoo adds
broken_template: Odoo cannot fill in the template for %s. Its preview in Odoo says why.
channel: The members of the channel %s
colleagues: Colleagues who get it too
copies: The journal sends a copy to
e_invoice: Electronic invoice
email: Email
email_for: Email for %s
email_only: Only by email
failed: >-
  The mail about %s did not reach everyone. It is in the chatter, where the red envelope says why and can send it again.
followers: Followers who get it too
from: From
future_colleagues: Those whom Odoo makes follow it, such as its salesperson.
in_inbox: >-
  %s, in Odoo's inbox
layout: Its header and footer, with a link that opens the document without signing in.
no_contact: >-
  %s has no contact. Name the recipients in "to".
no_pdf: None. The template attaches no report.
no_sender: Odoo sends no mail for a user without an email address. Add one under Preferences in Odoo.
not_for_customer: >-
  %s is not a customer's invoice or credit note.
not_posted: >-
  %s is not posted. Post it first with action_post, which can be a step of the same plan.
pdf: PDF
saved_pdf: Odoo attaches the PDF that it saved then, which does not show later changes or payments.
scheduled: The template puts it off until a date of its own.
sent_before: Sent or printed before
status_failed: It is in the chatter, but Odoo could not send it to everyone.
status_not_sent: It was not sent.
status_queued: It waits in Odoo's queue of outgoing mail.
status_sent: The mail server has accepted it.
status_unknown: Odoo did not say whether it has left.
subject: Subject
template: Template
template_address: >-
  The template would send %s to an address that no contact has. Add that contact, or name the recipients in "to".
template_hidden: >-
  That template quotes a field that a rule hides. Leave out "template", or give your own subject and body.
title: Send %s by email
too_many: Send at most %s documents at a time.
unknown: Odoo did not say whether the mail about %s has left. Look in its chatter before sending it again.
unreachable: >-
  %s would not reach %s, who %s. Correct the contact, or name others in "to".
unused_way: Odoo's own dialog had "%s" ticked. That is not done.
when: When
written_later: Odoo fills in the template once the earlier steps are done.
wrong_state: >-
  %s is cancelled, or still waits for approval.
wrong_template: Give a template for %s.
