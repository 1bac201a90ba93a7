bad_log_cursor: This link to a page of the log is damaged. Start again from the first page.
downloads_off: The server is switched off, so no download opens.
model_note_exists: >-
  %s has a note that this form did not show. Add your text to that note, below.
no_decision: Press Approve or Reject.
no_such_connection: You have no such connection.
no_such_skill: There is no such skill. It may have been renamed or deleted.
note_changed: This note was changed while you had the page open. It shows above your text, and saving again replaces it.
note_missing: The form does not say which note it is about. Reload the page.
skill_changed: Someone else changed this skill meanwhile. Look at theirs in another tab; saving again replaces it.
