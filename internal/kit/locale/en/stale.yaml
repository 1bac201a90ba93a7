adds: Adds %s
amounts_known: The amounts of this step were not known before. Here they are.
gone: >-
  “%.80s” has been deleted since this was proposed, or is now closed to you.
irreversible: This step turns out to be one that cannot be undone.
line_gone: A line that this would change has been removed since it was proposed.
more_records: This step turns out to be about more records than were shown.
moved_on: A record has moved on since this was proposed, and Odoo does not allow the change in its present state.
needs_approval: This step turns out to need your approval.
new_warning: This step turns out to do something that you were not warned of.
not_shown: A line, or a value that this page does not show, has changed since this was proposed.
refused: This change is no longer possible as it was proposed. %s
removes: Removes %s
something_gone: A record that this names has been deleted since it was proposed, or is now closed to you.
values: The values below have changed since this was proposed.
