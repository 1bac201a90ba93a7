depends_on_company: >-
  %.40q depends on the company. compute_date gives its days.
ends_before_start: >-
  %q ends before it starts. Name the years, or put the earlier day first.
out_of_range: >-
  %q lies outside the years 1000 to 9999.
too_long: The expression is longer than %s characters.
unclear: >-
  %q is not clearly a date or a period. Write it in English, as in "next friday", "+45 days", "last 30 days", "end of
  next month", "Q3 2026", "this fiscal year", "year to date" or "2026-07-14 to today".
unclear_value: >-
  %.40q is not clearly a date. Write 2026-07-14, 2026-07-14T09:30, or a whole month as 2026-07.
