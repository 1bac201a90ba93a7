argument_twice: The argument %s is given twice.
bad_argument: >-
  %s: %s
bad_message_type: message_type must be comment or notification.
bad_subtype: subtype_xmlid must be mail.mt_note or mail.mt_comment.
bad_xmlrpc: >-
  The body is not an XML-RPC call of at most 10 MiB: %.200s.
change_not_applied: This change is %s. %s See %s
change_waits: >-
  This change is not made yet. Do not send it again: it will be made when you approve it at %s
having_not_served: having is not served here. Filter the groups that come back.
method_not_served: >-
  The method %.80q is not served here. There are only: %s.
model_closed: >-
  Your access groups allow nothing on %.80q.
negative: >-
  %s must not be negative.
not_ids: >-
  %s must be a list of ids.
not_integer: >-
  %s must be a whole number.
not_list: >-
  %s must be a list.
not_string: >-
  %s must be a string.
not_strings: >-
  %s must be a list of strings.
not_struct: >-
  %s must be a struct.
not_structs: >-
  %s must be a list of structs.
switched_off: The legacy API is switched off. An administrator turns it on with the setting legacy_api.
too_many_arguments: >-
  Too many arguments. The parameters are: %s.
unknown_argument: >-
  The argument %.60q is not taken here. The parameters are: %s.
wrong_database: This gateway serves the database %q, not %.80q.
wrong_user: This key does not belong to user %s.
