across_groups: >-
  The total of %s covers every %s, so it may mix currencies. If it is an amount, go by the rows.
empty_period: The domain's period of %s ends before it starts. Give it a first day and a later last one.
having_not_comparable: >-
  %.60q cannot be tested with %s. Compare a number or a date, with =, !=, <, <=, >, >=, in or between.
having_on_field: >-
  %.60q is not an aggregate, such as amount_total:sum or __count. Put a condition on a field or a grouping in the domain.
lengths_differ: >-
  The period has %s days, and the other %s. "previous period" and "same period last year" keep the length.
no_period: >-
  The domain has no period to compare. Add one condition on a date that gives it a start, outside any "|" or "!", such
  as ["date", "=", "last month"].
period_ends_today: The domain gives %s no end, so the period ends today and later records are left out.
period_not_over: The period is not over yet. For like with like, end it today, as "month to date" does.
same_period: >-
  %.60q is the domain's own period. Write "previous period" or "same period last year".
too_many_groups: >-
  The answer takes more than %s groups by %s, which is too many to work out here. Narrow the domain.
too_many_members: No total of %s is given, since the groups have more than %s records. Narrow the domain.
two_dates: >-
  The domain has a period of %s and one of %s, so it is not clear which to move. Keep one, or make a call for each
  period.
two_periods: >-
  The domain gives %s more than one period. Keep one stretch of days there, and name the other in compare_to.
unclear_comparison: >-
  %.60q is not clearly a period. Write "previous period", "same period last year", or a period such as 2025-Q3.
