halfway: Odoo did only a part of it, and then refused. %s
item_count: Give 1 to %s items, or leave it out.
new_record: The new record
no_such_value: There is no value %q.%s
not_on_model: >-
  %s does not exist on %s in this Odoo. list_actions gives the methods that do.
object_expected: Give an object with a value for each field.
one_record: >-
  %s takes one record at a time. For several, make each a step of propose_plan.
other_values: With these values
part_of_record: >-
  %s does not work on %s, whose records are part of another record. Use create_record.
refusal_withheld: >-
  %s cannot be done on these records. The reason rests on data that your administrator keeps from apps, so ask the
  person to look in Odoo.
refused: >-
  %s cannot be done. %s
report_needed: >-
  This sends the PDF of the report %s, which no rule on %s allows.
values_by_name: >-
  %s takes its values by name in keyword_arguments, and needs no wizard.
