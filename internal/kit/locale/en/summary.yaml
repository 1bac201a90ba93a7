a_file: A file
answer_dialog: If Odoo asks, answer “%s”
argument: Argument %s
arguments: Arguments
attach: Attach a file to %s
belongs_to: Belongs to
bytes: >-
  %s bytes
change: Change %s
channel_members: The channel's members
create: Create %s
delete: Delete %s
duplicates: Looks the same as
file: File
file_asked: >-
  %s (you choose the file)
file_from: >-
  %s, %s, from %s
file_of_size: A file of %s
files: Files
followers: >-
  %s of the record's followers
for_party: >-
  %s for %.80s
from_party: >-
  %s from %.80s
has_no_email: has no email address
is_archived: is archived
is_author: is the author
kilobytes: >-
  %s KB
log_note: Log a note on %s
megabytes: >-
  %s MB
message: Message
name_with_id: >-
  %s (#%s)
namesake: >-
  One of %s with this name: %s
new: New %s
nobody: Nobody
not_reached: Not reached
note: Internal note
note_sets_company: Odoo also sets this on the person's company and all its people.%s
notifies: Odoo notifies
of_step: The record of step %s
records: >-
  %s %s records
run: Run “%s”
run_on: Run “%s” on %s
send_message: Send a message on %s
sent_to: Sent to
shortened: >-
  %.80s
unreachable: cannot get messages
update: Update %s
value_no: "No"
value_yes: "Yes"
working_as: >-
  %s · working as %s
