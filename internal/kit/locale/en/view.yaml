avg: >-
  %s (average)
bool_and: >-
  %s (all)
bool_or: >-
  %s (any)
by: >-
  %s by %s
count: >-
  %s (count)
count_distinct: >-
  %s (distinct)
max: >-
  %s (highest)
min: >-
  %s (lowest)
records: Count
totals: Totals
unknown_chart: >-
  %q is no kind of chart. Use bar, line, table or none, or leave it out for the one that fits.
