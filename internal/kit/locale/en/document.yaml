abnormal: Odoo finds the amount or the date of a bill unusual for its vendor.
apply: Apply %s
backorder: Not all of it is ready. Odoo makes a backorder for the rest.
bill_order: Bill %s
cancel: Cancel %s
confirm: Confirm %s
credit_note: credit note
credit_notes: credit notes
deliveries: deliveries
delivery: delivery
due: Due now
early_payment_discount: Early payment discount
excess: Paid too much
invoice: invoice
invoice_order: Invoice %s
invoices: invoices
journal_entries: journal entries
journal_entry: journal entry
mails: Odoo mails %s about the delivery.
money_in: Money in
money_out: Money out
no_backorder: Not all of it is ready, and Odoo cancels the rest.
overpays: This pays %s more than is due. Odoo keeps the excess as an open credit.
pay: Pay %s
payment: payment
payments: payments
post: Post %s
purchase_order: purchase order
purchase_orders: purchase orders
purchase_receipt: purchase receipt
purchase_receipts: purchase receipts
quotation: quotation
quotations: quotations
receipt: receipt
receipts: receipts
remains: Remains due
request_for_quotation: request for quotation
requests_for_quotation: requests for quotation
reverse: Reverse %s
sales_order: sales order
sales_orders: sales orders
sales_receipt: sales receipt
sales_receipts: sales receipts
stock_count: stock count
stock_counts: stock counts
texts: Odoo sends %s a text message about the delivery.
to_account: >-
  %s to %s
transfer: transfer
transfers: transfers
validate: Validate %s
vendor_bill: vendor bill
vendor_bills: vendor bills
vendor_credit_note: vendor credit note
vendor_credit_notes: vendor credit notes
writes_off: This writes off %s to the account %s.
written_off: Written off
