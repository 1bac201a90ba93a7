# What is wrong with a configuration. A message follows its place, which is one of those that start with at_.
app_name: it needs a name of at most %s characters
app_taken: another app has this name or client_id
at_app: app %s (%.100s)
at_group: access group %s (%s)
at_line: line %s
at_named_app: app %.100q
at_parameter: parameter %s
at_skill: skill %q
at_tool: custom tool %s (%s)
bad_client_id: client_id must be at most 100 letters, digits, dots, dashes and underscores, and not begin with %s
bad_metadata_host: >-
  client_metadata_hosts: %q is not a host name, such as claude.ai, with no path or wildcard
bad_note_model: >-
  model_notes: %q is not a model's technical name, such as sale.order
bad_origin: >-
  allowed_origins: %q is not an origin, such as https://app.example.com, with no path or wildcard
bad_parameter_type: the type %q is not one of %s
bad_searxng_url: >-
  searxng_url: give the address of your SearXNG, such as https://search.example.com, with no password or query
bad_secret_hash: secret_sha256 must be 64 hexadecimal digits
bad_skill_name: its name must be up to 64 letters, digits and hyphens, such as month-end
bad_tool_name: the name %q must start with a letter and have up to 48 small letters, digits and underscores
bad_web_host: >-
  web_hosts: %q is not a host name, such as example.com, with no port or path
bad_yaml: >-
  %s
brave_needs_key: >-
  brave_api_key: Brave Search needs a key
choices_need_string: only a string can have choices
empty_blocked_user: >-
  blocked_users: entry %s is empty; each is a user's login
file_too_large: the file is larger than %s MiB
group_has_skill: the skill %s is offered to this group; take the group off it first
group_has_tool: the custom tool %s is offered to this group; take the group off it first
group_taken: another group has this name
no_such_app: no registered app has this client id
not_a_choice: >-
  %s: %q is not one of %s
not_boolean: >-
  %s: %q is neither true nor false
not_in_range: >-
  %s: %q is not a whole number from %s to %s
note_length: >-
  model_notes: the note on %s must have from 1 to %s characters
portal_group_deleted: the shipped group for portal users cannot be deleted; remove its models, or turn the portal off
portal_group_renamed: the shipped group for portal users keeps its name
redirect_uri_count: it needs from 1 to %s redirect URIs
several_documents: >-
  the file holds more than one YAML document: remove the second ---
short_secret: the secret must be at least %s random characters
skill_description: it needs a description of up to %s characters, which tells an AI app when to use it
skill_instructions: it needs instructions of up to %s KB
skill_taken: another skill has this name
too_many_skills: >-
  skills: there can be at most %s
tool_action: it needs action_id, the id of a server action in Odoo
tool_description: it needs a description, from which a model learns when to use it
tool_name_taken: the name %s is taken
unknown_key: >-
  line %s: unknown key %q.%s
