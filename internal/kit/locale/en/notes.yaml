activities_cut: Only the activities that are due first are shown.
all_companies: Records of all your companies count; company picks one.
all_companies_own_values: >-
  Records of all your companies count, and a value kept per company (a cost, a debt) is that of your own; company picks
  one.
and: >-
  %s and %s
and_others: and others
attachments_cut: Only the newest %s attachments are listed.
cost_may_be_missing: Where that company has no cost for a product, %s is %s.
cost_missing: >-
  %s is %s here, since these have no cost and count at zero: %s.
different_currencies: >-
  The aggregates are in different currencies: %s.
drafts_count: Drafts and cancelled records count too, unless the domain names a %s.
email_amounts: Amounts in emails show as %s, since they may be those of hidden fields.
email_text: The text of emails sent from Odoo is left out, since a template for them quotes a hidden field.
email_values: Values of hidden fields show as %s in emails.
emails_left_out: Emails that may quote hidden fields are left out. get_messages gives what can be shown of them.
fields_skipped: >-
  Skipped, since Odoo cannot compute them for you: %s.
hidden_changes: Changes of fields that are hidden, or whose label is not known here, are left out.
limit_lowered: One call returns at most %s rows.
linked_records_closed: Some linked records of %s are not open to you; their values show as null.
list_cut: >-
  %s shows only its first %s items; search %s for them all.
loose_match: No name holds %.80q. These have its words, or their stems, in %s.
message_files: >-
  Some files of these messages are not listed: they belong to another record, are hidden, or are too many.
mixed_currencies: >-
  %s may mix currencies: its groups cannot be split by currency here, and it has no total.
model_renamed: What other versions of Odoo call %s is %s here.
models_cut: The fields of only %s of your models were searched. Add a word of the model's name to search others.
no_fiscal_year: Odoo has no fiscal year without its accounting app, so the calendar year is used.
no_product: lines without a product
no_tracking: >-
  Tracked changes are left out: this Odoo does not give them to an API key. They show once the person connects by
  signing in.
or: >-
  %s or %s
own_todos_included: Your own to-dos that belong to no record are included.
owners_closed: >-
  Records of %s are left out where your access groups close or hide what they belong to, so Odoo may show more. %s
prints_left_out: >-
  PDF and XML files of documents whose print shows hidden fields are left out. get_record lists a document's files.
product_without_cost: >-
  %.50s in %.40s (%s without tax)
split_by_currency: >-
  Amounts are in several currencies, so groups are also split by %s. Do not add them up across currencies.
system_message_text: The text of messages that Odoo wrote itself is left out, since it may quote hidden fields.
system_messages: >-
  Messages that Odoo wrote itself are left out, since they may quote hidden fields. get_messages gives the rest of a
  record's history.
the_name: the name
unowned_left_out: Those that belong to no record are left out too.
unsigned_amount: >-
  %s is positive on credit notes and bills too, so they add to it. %[1]s_signed nets them.
