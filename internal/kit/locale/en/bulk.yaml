above: >-
  %s is %s or above it
and: and
any: >-
  %s has one where (%s)
arithmetic_expected: 'Give a number, or one of {"multiply": 1.05} and {"add": 2}. To subtract, add a negative number.'
arithmetic_on_new: A record that does not exist yet has no number to calculate with. Give the number itself.
arithmetic_unreadable: >-
  To multiply or add reads the present value, and you may not read it in these records of %s. Give the number itself.
at_least: >-
  %s is at least %s
at_most: >-
  %s is at most %s
bad_external_id: >-
  The external id %.80q must have no space, and no prefix but "__import__." or "__export__.".
below: >-
  %s is %s or below it
bracketed: (%s)
changed: >-
  “%s” has been changed since this was proposed.
contains: >-
  %s contains %s
domain_and_ids: Give either a domain or ids, and with a domain one object of values for all records.
each_plus: >-
  %s, each plus %s
each_times: >-
  %s, each times %s
empty: empty
field_in: “%s” in %s of them
followers: >-
  Odoo may send a mail for each record, since “%s” changes: to followers, or from a stage's own template. That cannot be
  prevented.
greater: >-
  %s is greater than %s
ids_or_domain: 'Give record_ids, or a domain with at least one condition. For all records, that is [["id", ">", 0]].'
incomplete: It cannot be approved yet. %s
interrupted: It was interrupted, and goes on where it stopped if it is approved again.
irreversible: The change to this record turns out to be one that cannot be undone.
is: >-
  %s is %s
is_not: >-
  %s is not %s
lacks: >-
  %s does not contain %s
less: >-
  %s is less than %s
left_out: >-
  %s of the %s records were left out, since they had changed or were refused.
link_target_missing: It links to the new record of row %s, which is left out.
list_gains: gains %s
list_loses: loses %s
list_same: no change
matches: >-
  %s matches %s
more_warnings: More records have warnings like these.
new_effect: The change to this record would now have an effect of which the page did not warn.
"not": not (%s)
not_notified: Odoo does not notify those who are assigned or invited, as it would for a few records.
not_revisable: Only an import that waits, and has not begun, can be changed.
nothing_matches: >-
  No record of %s matches the domain, so there is nothing to change. Try it with search_records. Archived records match
  only if the domain names "active".
or: or
other_company: Your default company in Odoo is no longer the one for which this was proposed.
others: >-
  %s others
plan_too_large: The imports and bulk changes before this step are as much as one plan can hold. Propose it by itself.
quoted: “%.80s”
refused_in_a_row: >-
  It stopped after %s records in a row were refused. The last reason was: %s
result_too_large: The result is too large for Odoo to store.
row: Row %s
step_too_large: >-
  Step %s creates more than %s records, too many for a later step to name. Put these values in its rows, or propose this
  once it has run.
too_many: One change can have at most %s records. Narrow it, or propose it in parts.
too_many_refused: >-
  More than %s rows are refused. Correct them, and try again. For example, row %s: %s
undo_stopped: The undo has stopped. Press Undo to go on. %s
values_differ: >-
  The records get different values, so check the list of all records. This sets %s.
values_or_records: Give either values or records.
values_too_large: >-
  For all of these records together, the values come to more than %s MB. Narrow it, or propose it in parts.
