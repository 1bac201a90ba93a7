a_key: a key in quotes
a_list: a list
a_value: a value
ambiguous_item: >-
  %s at position %s is ambiguous. %s
an_object: an object
bad_between: >-
  "between" takes the first and the last value for %s, such as [10, 20]. For one end, use ">=" or "<=".
bad_escape: The escape \%s at character %s needs a character code of %s hexadecimal digits. Write \\ for a backslash.
bad_having: >-
  %s is not a condition on an aggregate. Write it like "amount_total:sum > 1000 and __count >= 2".
bad_item: >-
  Position %s holds %s, which is neither a condition nor "&", "|" or "!". Put each condition in its own list, like %s.
bad_value: >-
  The value for %s contains %s. Give text, a number, true, false, null or a flat list of those; for a sub-domain use
  "any".
comma_or: >-
  "," or %q
condition_length: >-
  A condition has 3 items, and the one that starts with %s has %s. Write each as [field, operator, value].
empty_item: Position %s holds an empty list. Remove it or write a condition there.
end_of_text: the end of the text
field_name_expected: >-
  A condition starts with a field name, not %s. Use technical names joined by dots, such as "partner_id.name".
found: found %s
having_too_long: The conditions are longer than %s bytes.
hint_and_or: >-
  Put it before the two conditions it joins: [%[1]q, A, B], or [%[1]q, %[1]q, A, B, C] for three.
hint_not: >-
  Put it before the condition it negates: ["!", A].
list_for_one_value: >-
  %q takes one value, and %s is given a list. Write one condition for each value, joined by "|" or "&".
not_a_list: A domain is a list, not %s. Write it like %s.
not_a_literal: >-
  %s at character %s is not a literal, and expressions are not evaluated. Write the value itself: a finite number, or
  text in quotes such as "2026-01-31".
nul_character: The value for %s contains a NUL character, which Odoo cannot store. Remove it.
number_too_large: The number %s at character %s is too large. Write a finite number.
path_too_long: The path %s has more than %s segments. Search the linked model first and filter by its ids.
syntax: Expected %s at character %s, but %s. Write plain JSON values, with matching brackets and quotes.
text_ends: the text ends
text_in_text: The domain is text inside text. Send a list, such as %s.
too_deep: The nesting is more than %s levels deep. Write it flatter.
too_few_operands: >-
  %q at position %s is followed by too few conditions. %s
too_long: The text is longer than %s MiB. Split the work over several calls.
too_many_conditions: The domain has more than %s conditions. Use "in" with a list of values.
unclosed_quote: The quote at character %s is never closed. Close it, and put a backslash before a quote inside the text.
unknown_operator: >-
  Unknown operator: %s.%s
