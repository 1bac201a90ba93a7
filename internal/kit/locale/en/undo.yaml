activity_planned: The activity “%.80s” has been planned for %.80s.
and_more: And %s more.
chatter: >-
  %s has written in the chatter of %.80s.
field_changed: >-
  “%s” of %.80s has been changed again.
file_attached: The file “%.80s” has been attached to %.80s.
item: >-
  • %s
links: >-
  %s “%.80s” links to %.80s.
moved_on: >-
  %.80s has moved on: “%s” has changed.
not_recorded: An earlier version made this change, and did not note what “%s” was before it.
one_of_the_new: one of the new records
private_links: >-
  %s that Odoo does not show you may link to %.80s.
read_only: >-
  “%s” of %.80s is read-only in its present state.
record_changed: >-
  %.80s has been changed again, by %s.
several_link: >-
  %s “%.80s” and %s more link to %.80s.
translated: >-
  “%s” of %.80s has been translated.
unreadable_links: A record that you cannot read links to %.80s.
unseen_members: >-
  %.80s has “%s” that you cannot see.
