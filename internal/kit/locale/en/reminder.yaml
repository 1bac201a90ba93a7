all_on_hold: >-
  %s gets no reminder, since these invoices are on hold, or have a payment that waits for its bank statement.
covered: >-
  %s gets no reminder, since credit notes or payments that are not yet matched cover what is overdue.
hidden: It would mail amounts, dates or names of invoices that a rule hides.
in_english: English, since the gateway has no wording in this contact's language.
language: Language
layout: Its header and footer, which may have a link that opens that invoice without signing in.
list: List of invoices
logged_on: Logged on
needs_invoicing: It takes the right to use Invoicing, without which Odoo does not show what a customer has paid.
nothing_overdue: >-
  %s gets no reminder, since none of these invoices is overdue. Those that are drafts or paid do not count.
on_hold: Left out, since on hold or a payment waits for its bank statement
other_invoices: Also overdue, and listed
overdue: Overdue
set_aside: Has a credit in another currency, which is not deducted
title: Send a payment reminder for %s
too_many: Remind at most %s customers at a time.
unreachable: >-
  %s gets no reminder, since neither the customer nor an invoice's contact is active and has an email address.
written_later: It is added once the earlier steps are done.
