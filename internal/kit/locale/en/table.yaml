no_rows: The file has no rows under a header. Its first row must name the columns, and each further row is a record.
not_a_table: This is neither a CSV file nor an Excel workbook. Save the table as .xlsx, or as CSV in UTF-8.
old_format: This workbook has the old format (.xls), or a password. Save it as .xlsx without a password, or as CSV.
open_quote: >-
  A cell in line %s of the file starts with a quotation mark, but does not end with one. Correct it, or save the table
  again from a spreadsheet.
too_large: The file is larger than %s MB. Delete the columns and sheets that are not needed, or split it.
too_many_rows: An import takes at most %s rows. Split the table, and import each part.
too_wide: An import takes at most %s columns, and %s cells. Delete the columns that are not needed.
