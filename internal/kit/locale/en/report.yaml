account: Account
account_closed: Odoo does not show you all the accounts that have entries, so the report would be incomplete.
aged_payable: Aged payable
aged_receivable: Aged receivable
amount: Amount
assets: Assets
balance_sheet: Balance sheet
bank_and_cash: Bank and cash
base: Base
calendar_year: >-
  This is the calendar year. The company's fiscal year ends on %s %s; for that, say "this fiscal year" or "last fiscal year".
cash: Cash
category: Category
closing: Closing
code: Code
compared: "%s, other period"
confirmed_moves: It counts confirmed transfers, late ones as today's. Quotations and requests for quotation do not count.
cost: Cost
credit: Credit
currency: Currency
day_to_come: This is as of a day that has not come yet, if nothing more is entered. For today, leave out period.
days_1_30: 1–30 days
days_31_60: 31–60 days
days_61_90: 61–90 days
days_over_90: Over 90 days
debit: Debit
debit_positive: In opening and closing, a debit balance is positive.
difference: "%s, difference"
document: Document
earlier_earnings: Earnings of earlier fiscal years
equity: Equity
excluded: >-
  Some of the records of %s that this report sums hold a hidden figure, such as a cost. Without them its totals would be wrong.
  An administrator would have to stop hiding that figure.
expense: Expenses
forecast: Forecast
free: Free
income: Income
incoming: Coming in
journal: Journal
later_matches: >-
  An invoice that is matched with a payment of a later date counts as paid already, since no rule opens
  account.partial.reconcile.
liabilities: Liabilities
location: Location
looks_ahead: The report %s looks ahead. Give a period that ends today or later, or none.
margin: Margin
margin_rate: Margin in percent
margin_without_cost: "These have no cost, so their revenue is in revenue_without_cost and not in margin: %s."
money_in: Money in
money_out: Money out
model_or_report: >-
  Give either model, with any domain, query, fields and order, or else report, with any period, compare_to and group_by.
month: Month
needs_invoicing: >-
  Odoo shows you only some journal items, so this report would be incomplete. It takes a user of Invoicing. aggregate_records
  can total the invoices that you do see.
net_tax: Net tax
no_comparison: The report %s cannot be compared with another period. Leave out compare_to.
no_past_value: The stock of a past day has no value here, since Odoo does not give the cost on that day.
no_tax_return: >-
  net is the tax on sales less that on purchases. This is no tax return: it does not know which tax may be deducted.
no_value: The value is left out, since the cost is hidden.
none_allowed: Reports need a rule that opens journal items or stock.
not_due: Not due
on_hand: On hand
opening: Opening
other_companies: This is of one company. Give company for %s.
other_period: Other period
outgoing: Going out
outstanding: Outstanding
outstanding_apart: >-
  outstanding is the registered payments, in less out, that no bank statement has confirmed yet. They are not in the other totals.
partner: Contact
past_stock_by_product: The stock of a past day is known only by product. Leave out group_by.
percent: "%s, difference in percent"
period: Period
product: Product
products: Products
profit: Profit
profit_and_loss: Profit and loss
purchase_tax: Tax on purchases
quarter: Quarter
reserved: Reserved
revenue: Revenue
running_out: Running out
runs_out: Runs out on
sales_tax: Tax on sales
section: Section
stock_forecast: Stock forecast
stock_on_hand: Stock on hand
subtotal: Total %s
tax: Tax
todays_cost: The cost is each product's cost today, and not that on the day of the sale.
todays_value: The value is the quantity at each product's cost today. Goods that belong to others have none.
too_large: The report needs more than %s records or groups of %s. Give a shorter period.
total: Total
trial_balance: Trial balance
type: Type
unallocated: Earnings not yet allocated
unbalanced: >-
  These figures are incomplete: debits and credits differ by %s. Odoo keeps some journal items from you, or an entry is damaged.
unit: Unit
unknown: There is no report %q. There are %s.
unknown_grouping: The report %s is grouped by %s.
value: Value
value_without_cost: "These have no cost, and so no value: %s."
without_cost: Revenue without a cost
