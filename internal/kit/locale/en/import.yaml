all_invalid: No row can be imported. %s
archived: >-
  Some of the records that change are archived, and stay so: %s of them.
ask_encoding: Which spelling in the file is right?
ask_format: What does “%s” mean in the column %s?
ask_header: The header
ask_id: The column %s holds numbers such as %s. What are they?
ask_sheet: The sheet to import
bad_key: >-
  %.60q cannot find a record. Name a field that Odoo can search and that holds one value, or id for the external id.
bad_target: >-
  %.60q is no field. Only a link can be followed by /id or /.id.
columns_left_out: >-
  These columns go into no field, and are left out: %s.
currencies: The column %s has amounts in %s. They are imported as they stand, and not converted.
database_id: Database ID
decimal_comma: "%s (decimal comma)"
decimal_point: "%s (decimal point)"
encoding: "%s (%s)"
error_cell: The cell holds %.40q in place of a value. Correct its formula, and save the file again from a spreadsheet.
external_id: External ID
external_id_of_module: >-
  No record has the external id %.60q. A new one can only get an id without a dot, since the part before a dot names a
  module of Odoo.
external_id_taken: Another record has the external id %.60q. Match on the external id, or give this row another.
field_named: "%s (%s)"
field_twice: Two columns go into %s. Leave out one of them.
field_type: A field of the type %s cannot be imported. Import lines into their own model, and attach files separately.
id_left_out: Something else. Leave the column out.
id_of_database: The ids of records in this Odoo. Each row updates the record with its id.
id_of_other: The ids of another program. Keep them as external ids, by which the next import finds the records.
in_row: "Row %s: %s"
key_without_column: Records are to be matched on %s, but no column goes into that field. Map one, or match on another.
link_ambiguous: >-
  %.60q fits %s records of %s. Give a code, or the full name as Odoo shows it.
link_not_found: >-
  No record of %s is called %.60q. Correct the name, create that record first, or put the column into another field.
link_outside: >-
  %.60q does not belong to %.60q. Correct one of them.
link_to_invalid_row: This is the record of row %s, which is invalid.
link_to_several_rows: Several rows of the file are called %.60q. Give a code or an external id.
links_in_circle: This row links to other rows that lead back to it, or through too many of them.
lost_digits: >-
  A spreadsheet has rounded %.40q, as if it were a number. Format the column as text, and enter the values again.
lost_letters: Some letters of %.60q were lost when the file was saved. Save it again as .xlsx, or as CSV in UTF-8.
needs_answer: The file can be read in more than one way. The page asks which is right.
needs_correction: The file cannot be imported as it is now mapped. The page says why.
needs_file: The file has yet to be uploaded on the page.
needs_read: An import compares its rows with the existing records, so your access groups must also allow reading %s.
no_record_with_id: No record that you can see has this id.
no_such_column: >-
  No column has the header %.60q. Give each header as a key, and its field as the value. %s
no_values: None of the imported columns holds anything.
not_a_cell: Give a text, a number, true or false, or a list of names or of ids. Lines cannot be imported with their record.
not_a_date: >-
  %.40q is not a date. Write it as 2027-01-31.
not_a_number: >-
  %.40q is not a number.
not_an_external_id: >-
  %.60q is not an external id, which is short and has no spaces.
not_an_id: >-
  %.40q is not the id of a record.
not_an_option: >-
  %.40q is none of the choices, such as: %s.
not_whole: >-
  %.40q is not a whole number, or is too large.
not_yes_or_no: >-
  %.40q is neither yes nor no.
nothing_mapped: No column goes into a field. Choose the fields, or name the columns as Odoo does.
nothing_to_match: The row holds nothing by which a second import could recognise its record.
number_and_fraction: "%s and %s/%s"
number_exactly: Exactly %s
overlong: The row has more cells than the header. A cell that holds the separator must stand in quotation marks.
overtaken: >-
  Nothing has been imported yet. Since you last saw this, Odoo has got new records, so fewer of the rows are new. Check
  the counts again.
overruled: >-
  %s: left out in %s of the rows, since Odoo takes that from the record's %s.
renamed: >-
  Some existing records get another name: %s of them. Check that the rows have found the right records.
repeats_header: The row repeats the header.
repeats_row: The same record as row %s.
report_reason: Why it was left out
report_row: Row in the file
row: row %s
rows_above: Row %s is taken for the header, and the rows above it are left out. Check that they hold no records.
several_records: >-
  %s records have this %s (ids %s). Merge them, or match on a field that tells them apart.
title: "Import: %s"
too_alike: >-
  Too many existing records have the same values as these rows to compare them all. Match on an id, or on a field that
  tells the records apart.
too_long: The text is longer than the %s characters that the field holds.
too_many_external_ids: >-
  This Odoo lets you look up external ids only one by one, which is done for at most %s. Split the file, or leave out
  that column and match on a field.
too_many_to_compare: >-
  More than %s records of %s would have to be compared with the file. Import at most %s rows at a time, or match on an
  id.
total_row: The row seems to hold the totals of the others.
two_sources: Give either attachment_id or records. With neither, the person uploads the file.
unique_in_file: Odoo allows each %s only once, and row %s has the same.
unique_in_odoo: Odoo allows each %s only once, and another record has this one (id %s).
bad_on_match: >-
  on_match: Give update or skip.
bad_mapping: >-
  mapping: Give each header as a key, and its field as the value. An empty value leaves the column out.
link_attachment: This attachment is only a link. Leave out attachment_id, and the person uploads the file.
