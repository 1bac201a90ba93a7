abnormal: Odoo finds the amount or the date of a bill unusual for its vendor.
apply: Apply %s
backorder: Not all of it is ready. Odoo makes a backorder for the rest.
bill_order: Bill %s
cancel: Cancel %s
confirm: Confirm %s
credit_note: credit note
delivery: delivery
due: Due now
early_payment_discount: Early payment discount
excess: Paid too much
invoice: invoice
invoice_order: Invoice %s
journal_entry: journal entry
mails: Odoo mails %s about the delivery.
money_in: Money in
money_out: Money out
no_backorder: Not all of it is ready, and Odoo cancels the rest.
overpays: This pays %s more than is due. Odoo keeps the excess as an open credit.
pay: Pay %s
payment: payment
post: Post %s
purchase_order: purchase order
purchase_receipt: purchase receipt
quotation: quotation
receipt: receipt
remains: Remains due
request_for_quotation: request for quotation
reverse: Reverse %s
sales_order: sales order
sales_receipt: sales receipt
stock_count: stock count
texts: Odoo sends %s a text message about the delivery.
to_account: >-
  %s to %s
transfer: transfer
validate: Validate %s
vendor_bill: vendor bill
vendor_credit_note: vendor credit note
writes_off: This writes off %s to the account %s.
written_off: Written off
