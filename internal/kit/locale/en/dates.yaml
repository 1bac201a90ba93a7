depends_on_company: >-
  %.40q depends on the company. compute_date gives its days.
ends_before_start: >-
  %q ends before it starts. Name the years, or put the earlier day first.
out_of_range: >-
  %q lies outside the years 1000 to 9999.
time_repeated: >-
  The clocks go back that night, and show this time twice. This is the first; give a timestamp with an offset
  for the second.
time_skipped: The clocks go forward that night and skip this time, so it is moved on by as much.
too_long: The expression is longer than %s characters.
unclear: >-
  %q is not clearly a date or a period. Write it in English, as in "next friday", "+45 days", "last 30 days", "end of
  next month", "Q3 2026", "this fiscal year", "year to date", "2026-07-14 to today" or "tomorrow at 3pm". An hour needs
  its minutes, or am or pm.
unclear_value: >-
  %.40q is not clearly a date. Write 2026-07-14, 2026-07-14T09:30, "tomorrow at 3pm", or a whole month as 2026-07.
