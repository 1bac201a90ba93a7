archived: archived
attachment: Attachment
bad_id: >-
  %.80q is not an id that search gave. An id names a model and a record, as in res.partner/7.
continued: >-
  [The text goes on. Fetch %s for the rest.]
extras_unread: >-
  Its messages or attachments are left out: %s
list_cut: More records match than are listed. Add words or a period to the query.
models: The kinds of record that can be searched
more: >-
  More matches: %s, for %q
no_text: It is a picture, and holds no text. read_attachment shows it.
no_way: Nothing matches. Ask in English, or see list_models.
nothing: Nothing matches.
older_messages: Older messages are left out. get_messages gives them.
only_link: This attachment is only a link, to %s
partial: >-
  %s (has only some of the words)
unsearched: >-
  Not searched: %s kinds of record, such as %s. Name one in the query to search it.
