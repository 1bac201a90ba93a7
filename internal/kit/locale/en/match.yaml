about: about %s
ambiguous: >-
  %q could be more than one payment or credit note: %s. Give its number, or its model and id, as in "account.payment,12".
amounts_hidden: Amounts are hidden from this app, so it can only match one invoice at a time.
candidate: >-
  %s (%s)
converts: >-
  The payment is in %s and the invoice in %s. The amounts are converted at the rate of the payment's date. Odoo may settle
  a somewhat different amount, and books any exchange difference.
invoice_not_posted: Only a posted invoice or bill can be matched. Post it first.
matched: Matched
none: No open payment or credit note fits %s. For money that is not entered yet, register a payment.
not_an_invoice: Only an invoice, a bill or a credit note can be matched.
not_found: No payment or credit note has the id or number %q.
nothing_due: Nothing is due on %s. It is paid or matched already.
open: >-
  %s open
other_account: The payment or credit note is booked on another account than %s.
other_company: The payment or credit note belongs to another company than %s.
other_partner: The payment or credit note is for another customer or vendor than %s.
partner: Customer or vendor
payment_left: Left of it afterwards
payment_not_posted: >-
  The payment or credit note is not posted, or has no journal items on a customer's or vendor's account. It must have
  those to settle %s, so post it first.
planned: What an earlier step posts
same_direction: That document adds to what is due, so it cannot settle %s. Give a payment or a credit note.
several: >-
  Several payments or credit notes fit %s: %s. Give the number of one as payment.
title: Match a payment with %s
used_up: The payment or credit note is matched in full already, so nothing is left of it for %s.
with: Matched with
