arguments_not_an_object: The arguments must be one JSON object.
bad_base64: >-
  content_base64: It is not whole base64. Leave it out, and the person will upload the file.
bad_filename: >-
  filename: Give a name of up to %s bytes, such as offer.pdf.
bad_format: >-
  format: %.20q is neither csv nor xlsx.
bad_item_id: The id of item %s is not one record's id. Find it with search_records.
bad_subtype: >-
  subtype: %.40q is neither note nor comment.
bad_uri_query: The URI's query cannot be read. Percent-encode each value.
empty_download: >-
  url: The file at this address is empty.
ids_mismatch: The ids in it are not those of record_id or record_ids. Give them in one of the two places.
item_id_missing: >-
  Give each object its record's id, as in [{"id":1,"city":"Lyon"},{"id":2,"zip":"9000"}], or one object for all of
  record_ids.
no_such_resource: There is no resource %.120q. list_resource_templates shows the forms of URI.
no_such_skill: Your access groups have no skill %.80q.%s
no_such_tool: There is no tool %.80q.%s
nul_character: The text holds a NUL character, which Odoo cannot store or search for. Remove it.
offset_past_end: >-
  offset: The text has only %s characters.
picture_too_large: The picture is larger than the 3.75 MB that can be shown. Ask the person for a smaller copy.
resources_internal_only: Resources are not open to portal users. Use the tools.
result_too_large: The result would be larger than 50 KB. Ask for less at a time.
takes_no_arguments: Unknown argument %.80q. This tool takes none.
unknown_argument: Unknown argument %.80q.%s
unknown_attribute: >-
  attributes: %.40q is not one of %s.
uri_parameter_twice: The URI gives %.40q twice.
wrong_type: >-
  %.60s is not %s.
