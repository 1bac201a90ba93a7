argument_required: The argument %s is required.
argument_twice: The argument %s is given twice.
arguments_not_an_object: The arguments must be one JSON object.
bad_base64: >-
  content_base64: It is not whole base64. Leave it out, and the person will upload the file.
bad_filename: >-
  filename: Give a name of up to %s bytes, such as offer.pdf.
bad_format: >-
  format: %.20q is neither csv nor xlsx.
bad_item_id: The id of item %s is not one record's id. Find it with search_records.
bad_step_id: An id takes up to %s letters, digits, hyphens and underscores.
bad_subtype: >-
  subtype: %.40q is neither note nor comment.
bad_uri_query: The URI's query cannot be read. Percent-encode each value.
empty_download: >-
  url: The file at this address is empty.
ids_mismatch: The ids in it are not those of record_id or record_ids. Give them in one of the two places.
item_id_missing: >-
  Give each object its record's id, as in [{"id":1,"city":"Lyon"},{"id":2,"zip":"9000"}], or one object for all of
  record_ids.
lacks_capability: >-
  Your access groups lack the capability %q.
list_too_long: The list has more than %s items. Split it over several calls.
no_model_allows: >-
  Your access groups allow %s on no model.
no_notes: There are no notes yet. The person can write some in the console, under Memory.
no_readable_model: >-
  Your access groups let you read no model.
no_report: >-
  Your access groups allow no report.
no_search_service: No search service is set up. An administrator can name one in the setting web_search.
no_skills: Your access groups have no skills. An administrator writes them in the console.
no_such_resource: There is no resource %.120q. list_resource_templates shows the forms of URI.
no_such_skill: Your access groups have no skill %.80q.%s
no_such_step: No earlier step has the id in %.80q.%s
no_such_tool: There is no tool %.80q.%s
no_web: >-
  Your access groups do not have the web capability.
not_a_step: >-
  %s cannot be a step. A step takes a tool that changes data; read first, and then propose the plan.
not_boolean: >-
  %.60s is not true or false.
not_for_portal: Portal users can only search, read and total records.
not_id: >-
  %.60s is not an id, which is a whole number. To find a record by its name, use search_records with query.
not_json: >-
  %.60s is not JSON in which each name is given once.
not_list: >-
  %.60s is not a list.
not_natural_number: >-
  %.60s is not a whole number from 0 to 2147483647.
not_object: >-
  %.60s is not one object, such as {"name": "…"}.
not_objects: >-
  %.60s is not an object such as {"name": "…"}, or a list of them.
not_of_type: >-
  %.60s is not a %s.
not_text: >-
  %.60s is not a text.
nul_character: The text holds a NUL character, which Odoo cannot store or search for. Remove it.
offset_past_end: >-
  offset: The text has only %s characters.
picture_too_large: The picture is larger than the 3.75 MB that can be shown. Ask the person for a smaller copy.
print_needs_session: >-
  Odoo prints nothing for an API key. The person must connect the app by signing in with their password.
read_only_connection: >-
  This connection is read-only. To propose changes, the person must connect the app again and allow them.
read_only_no_proposals: This connection is read-only, so it proposes no changes.
resources_internal_only: Resources are not open to portal users. Use the tools.
result_too_large: The result would be larger than 50 KB. Ask for less at a time.
step_count: A plan takes 1 to %s steps.
step_id_twice: Another step has the id %q. Give each its own.
takes_no_arguments: Unknown argument %.80q. This tool takes none.
unknown_argument: Unknown argument %.80q.%s
unknown_attribute: >-
  attributes: %.40q is not one of %s.
uri_parameter_twice: The URI gives %.40q twice.
