activity_model: Give res_model, the model's technical name, instead.
asks_abnormal: whether to post a bill whose amount or date is unusual for its vendor
asks_backorder: whether to make a backorder for what is not ready
asks_cancel: whether to cancel the order
asks_immediate: whether to move all that is reserved, since no quantity is marked as done
asks_lots: whether to count tracked products without their lot or serial numbers
asks_mail: for the text of a mail
asks_outdated: which quantity holds, since the stock has moved after it was counted
asks_payment: for the details of the payment
asks_reversal: for the details of the reversal
asks_scrap: what to scrap
asks_sms: whether the company sends its customers text messages about deliveries
attachment_field: It would make the attachment the value of a field. Set that field on its record.
attachment_path: It is where Odoo keeps the file, which only Odoo sets.
cancel_billed: It has a posted bill. Cancel that first.
company_users: It decides which users may enter a company, and users can never be changed here.
confirmed_already: Only a draft can be confirmed.
country_code: Give its two-letter code, such as US or GB.
down_payment: A down payment takes advance_payment_method "percentage" with amount, or "fixed" with fixed_amount.
down_payment_of_several: A down payment is for one order at a time.
group_payment: It would pay each invoice in full. Name one invoice, or several of one partner, with group_payment true.
immediate_and_backorder: >-
  No quantity is marked as done, and not all is reserved. Odoo would ask two questions, and a proposal can answer only
  one. Set quantity_done on its moves first.
line_without_product: A line has no product. Give it one, or make it a section or a note.
lots_missing: A tracked product has no lot or serial number. Set lot_id or lot_name on its move lines first.
nothing_to_invoice: >-
  There is nothing to invoice. The order is not confirmed, or it is invoiced already, or its products are invoiced only
  once they are delivered or received.
nothing_to_move: No quantity is reserved or done. Reserve the goods first, or set the quantities of its moves.
nothing_to_pay: Nothing is due. Only a posted document that is not paid yet can be paid.
post_negative: Its total is negative. Make a credit note instead.
post_without_date: A vendor bill needs its date. Set invoice_date first.
post_without_lines: It has no lines. Add one first.
post_without_partner: It has no customer or vendor. Set partner_id first.
posted_already: Only a draft can be posted.
storable_product: >-
  "product" is not one of its values. In this Odoo, stocked goods are those with is_storable = true.
write_off_account: To mark it as fully paid, give the writeoff_account_id that takes the difference.
