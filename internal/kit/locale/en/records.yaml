aggregate_along_link: Odoo cannot aggregate along a link. Aggregate %s itself.
aggregate_not_stored: >-
  Odoo cannot aggregate %s, which is not a stored value of %s. Use a stored field, or a number with sum, avg, min or
  max.
aggregate_spelling: Write %.60q as %s.
aggregate_wrong_type: >-
  %s does not apply to %s, a %s field. Write field:function, such as %s:count_distinct.
attachment: Attachment %s
attachment_content_hidden: Your access groups hide the content of attachments.
attachment_unowned: It belongs to no record, so no access group covers it. Attach it to one in Odoo.
attachments_hidden: Your access groups hide the attachments of %s.
bad_aggregate: >-
  %.60q is not field, field:function or name:function(field).
bad_group_order: >-
  %.60q is not exactly one of the groupings and aggregates. Groups can be sorted only by those: add it to them.
bad_link: >-
  %.60s is neither the id nor the name of a record of %s.
bad_order: >-
  %.60q is not a field with asc or desc. Write an order as "date desc, name".
binary_condition: >-
  A file can only be tested for being there: = false or != false.
computed_total_too_large: >-
  aggregates: Odoo computes %s on demand, so it can be totalled for at most %s records, and %s match. Narrow the domain.
date_needed: >-
  %s needs a date.
date_not_a_link: >-
  %s is a %s, not a link. Compare it with a period, such as 2026-07, or group by %[1]s:month.
download_domain_too_long: The domain is longer than %s KB. Select the records by a condition rather than by their ids.
download_expired: This link has expired, or was made for someone else. Ask your AI app for a new one.
empty_query: >-
  query: Give a few words, such as unpaid invoices.
export_too_large: More than %s records match. Narrow the domain, for instance to one year at a time.
field_comparison: A domain cannot compare one field with another. Read both it and %s, and compare the rows.
file_too_large: The file is larger than %s MiB, the most that is read here. Open it in Odoo.
granularity_not_date: >-
  %s is not a date, so it takes no %.20q.
group_through_list: Grouping cannot pass through %s. Group that model itself.
hidden_field: The field %s of %s is hidden by your access groups, or draws on one that is. Leave it out.
hierarchy_hidden: Your access groups do not show how records of %s are nested, so %s cannot be used.
hint_find_or_create: Find it with search_records, or create it first.
hint_id: >-
  %.80q is %s.
hint_ilike: Use ilike for a part of a name, or an id.
hint_nearest: >-
  Nearest: %s.
hint_sources: >-
  Use what it is computed from: %s.
hint_stored_field: Use a stored field.
id_or_name: >-
  %q could be an id or a name of %s. Write an id without quotes, or compare %s.display_name.
label_for_field: >-
  %.80q is a label on %s, not a field's name. Write %s.
link_ambiguous: >-
  %.80q fits several records of %s: %s. Give the id, as a number.
link_not_found: No record of %s is named %.80q. %s
linked_model_closed: >-
  Your access groups do not let you read %s, so only the id and name of its records can be used, not %.80q.
misspelt_hidden_field: >-
  Nothing is open until an administrator corrects your access groups: one hides %q on %s, which has no such field. They
  should write %s, if that was meant, or else remove the name.
misspelt_hiding_model: >-
  Nothing is open until an administrator corrects your access groups: one hides %q on %s, which is no model of this
  Odoo. They should write %s, if that was meant, or else remove the name.
model_closed: >-
  %.80q is not a model that your access groups let you read.%s list_models shows them.
name_not_found: The name %.80q is not that of any %s that you can see. %s
name_too_long: A name is at most %s bytes long.
no_chatter: Records of %s have no chatter. Try the document that they belong to.
no_file: Record %s of %s has no file in %s.
no_report_allowed: >-
  Your access groups allow no report on %s.
no_searchable_name: Records of %s have no name that you can search. Use their id or another field.
no_such_attachment: There is no attachment %s that you may see. get_record lists those of a record.
no_such_record: >-
  %s has no record %s that you may see. Find its id with search_records.
not_a_boolean: >-
  %.40q is neither true nor false.
not_a_file_field: >-
  %s is a %s field of %s, not a file. Read it with get_record.
not_a_link: >-
  %s is a %s field of %s, not a link to other records.
not_a_number: >-
  %.40q is not clearly a number. Write it as 1250.5, with no unit or thousands separator.
not_a_text: >-
  %s is not a text.
not_an_integer: >-
  %s is not a whole number that Odoo can hold.
not_groupable: Odoo cannot group by %s of %s. Use a stored field.
not_searchable: Odoo computes %s of %s on demand, and cannot filter on it. %s
one_or_several: >-
  %.60q could be one value or several. Give a list, such as ["a", "b"].
opaque_filter: Odoo does not say what a filter on %s looks at, and %s has hidden fields. Use a stored field.
operator_on_date: >-
  %s does not apply to a %s field. Use = or a comparison; a date may be a month or a year, such as 2026-07.
operator_on_links_text: >-
  %s does not apply to a text that can hold links. Use = or ilike.
operator_on_list: >-
  %s does not apply to a list. Write != false for one that is not empty.
operator_on_name: A name can be compared only with =, in and the like operators.
order_along_link: Odoo cannot sort along a link. Sort by %s itself, which orders by the linked record.
order_by_hidden: Sorting by %s would rank by a hidden field of %s. Sort by something else.
order_not_scalar: >-
  %s is not one short value for each record, so nothing can be sorted by it.
order_not_stored: Odoo cannot sort by %s, which is not a stored value of %s. Use a stored field.
path_too_long: >-
  %.80q has more than %s steps. Start from a model that is nearer.
pattern_may_match_token: >-
  In more than %s records of %s, the pattern for %s may match the token in a link. Search for whole words without
  wildcards, or add a condition on those records, such as their date.
pattern_too_long: The pattern for %s is too long.
print_ids_count: >-
  record_ids: Give from 1 to %s ids.
print_records_closed: >-
  Some of these records of %s do not exist, hold hidden values, or belong to records that you may not read here.
print_shows_hidden: >-
  It seems to be Odoo's own print of a record, which shows fields that your access groups hide. Open it in Odoo.
query_too_long: A query has at most %s characters. Send only the words that matter.
quoted_empty: >-
  %q in quotes is a word. For an empty value write false, without quotes; for the word, use =like.
ranking_too_large: >-
  order: Odoo cannot sort this way, and the gateway can rank at most %s records; more match. Narrow the domain, as with
  a condition on that value, or sort by a stored field of %s.
renamed_model: >-
  %s is not a model that your access groups let you read. In this Odoo, use %s.
report_needed: >-
  report: Choose one of: %s.
report_not_allowed: >-
  Your access groups do not allow the report %.80q on %s, only: %s.
secret_field: The field %s of %s holds or leads to a secret, and is never available here.
secret_model: >-
  %.80s holds secrets, and is never readable here.
star_wildcard: The wildcard is %%, not *. To find a star itself, put %% beside it.
too_many_fields: One call reads at most %s named fields.
too_many_groupings: One call takes at most %s groupings and aggregates together.
too_many_in_text: A text holds at most %s values. Give a list.
too_many_linked: The dotted fields lead to more than %s records of %s. Lower the limit.
too_many_lists: >-
  %s passes through more than %s lists. Start from a model that is nearer.
too_many_lookups: A domain holds at most %s names of linked records and sub-domains. Use ids, written as numbers.
too_many_named: More than %s records of %s have such a name. Give ids.
too_many_order_fields: Sort by at most %s fields.
too_many_owned: More than %s records of %s match. Narrow the domain, by record or by date.
too_many_values: A domain holds at most %s names, dates and selection values. Use ids, or a range.
unknown_company: >-
  %.80q does not name exactly one of your companies: %s.
unknown_field: >-
  %s has no field %.80q that you can use.%s get_fields lists them.
unknown_function: >-
  %.30q is not a function. Use one of: %s.
unknown_granularity: >-
  %.30q is not a period. Use one of: %s.
unknown_language: >-
  %.40q is not one installed language. Use one of: %s.
unknown_selection_value: >-
  %.60q is not one of its values.%s
