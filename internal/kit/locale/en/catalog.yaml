activity_model: Give res_model, the model's technical name, instead.
attachment_field: It would make the attachment the value of a field. Set that field on its record.
attachment_path: It is where Odoo keeps the file, which only Odoo sets.
company_users: It decides which users may enter a company, and users can never be changed here.
country_code: Give its two-letter code, such as US or GB.
down_payment: A down payment takes advance_payment_method "percentage" with amount, or "fixed" with fixed_amount.
group_payment: It would pay each invoice in full. Name one invoice, or several of one partner, with group_payment true.
storable_product: >-
  "product" is not one of its values. In this Odoo, stocked goods are those with is_storable = true.
