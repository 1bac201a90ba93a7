admin_password_unsafe: You are a Settings administrator, and %s
answer_too_large: Odoo's answer is larger than %s MiB. Ask for fewer records or fields.
base_url_advice: >-
  signing in here could change Odoo's web.base.url to the private address %[2]s, and break the links in its emails.
  Start the gateway with --odoo %[1]s --odoo-upstream %[2]s, or use an Odoo API key in place of the password.
base_url_unknown: <the address at which people open Odoo>
busy: Odoo is busy with earlier calls, so this one was not sent. Try again shortly.
code_cooldown: Odoo did not look at this code, after too many failed sign-ins from your address.
code_not_awaited: Odoo is no longer waiting for a code. Sign in again.
code_refused: >-
  Odoo did not accept this code, and says: “%s” %s
connection_broke: The connection to Odoo broke before it answered.
credential_rejected: >-
  Odoo does not accept this credential: it is wrong or has ended, or its user is archived.
databases_unlisted: Odoo does not list its databases. Pass --db with the name of yours.
failed: >-
  Odoo failed with %s: %s
group_and_aggregate: Odoo %s cannot both group by %s and aggregate it. Drop one of the two.
http_404: >-
  Odoo answered HTTP 404, as it does while its database is down. Try again shortly; if it lasts, the gateway's
  administrator should check --odoo and --db.
login_cooldown: >-
  Odoo did not check this sign-in, because too many have failed from this address, perhaps other people's. Try again in
  a minute.
login_needed: Odoo %s cannot tell the user from a key alone, so give the login too. A token is written login:key.
next_code: Wait for your app to show the next one, and enter that.
next_code_before_lock: >-
  Wait for your app to show the next one, and enter that. After five wrong codes, Odoo refuses every code for an hour.
no_database: Odoo has no database at this address. Create one, or check --odoo.
no_such_database: >-
  Odoo has no database %q at this address. Pass --db with one of: %s
no_such_model: This Odoo has no model %s; its app may not be installed. list_models shows what there is.
no_usable_answer: Odoo gave no usable answer (HTTP %s).
not_a_file_field: The field %s of %s does not hold a file.
not_an_api_key: >-
  This is not an Odoo API key, which is 40 hexadecimal digits. A password is never accepted: make a key in Odoo, under
  your preferences.
not_found: >-
  Odoo could not find it: %s
not_the_api: >-
  Odoo's address answered HTTP %s where its API should be. The gateway's administrator should check --odoo and --db.
print_denied: Odoo does not let you print %s for these records.
print_failed: >-
  Odoo could not print %s (HTTP %s). The report may not exist or may not suit these records, or Odoo may lack
  wkhtmltopdf, or have a build of it that prints only one record at a time. Printing it in Odoo shows why.
print_needs_session: Odoo prints only for someone who has signed in with their password, not with an API key.
query_refused: its database refused the query.
rate_limited: Odoo's host is limiting requests.
record_gone: >-
  %s has no record %s any more.
refused: >-
  Odoo refused: %s
second_step_unsupported: >-
  Odoo asks for a second step that only its own login page can do. Sign in with an Odoo API key in place of the
  password.
several_databases: >-
  Odoo has several databases. Pass --db with one of: %s
sign_ins_refused: >-
  Odoo is refusing sign-ins for now: %s
subdomain_too_wide: The condition on %s matches more than %s records of %s. Narrow it.
too_many_codes: >-
  Too many wrong codes were entered for this account, so Odoo refuses even the right one for up to an hour. Sign in
  again then, or now with an Odoo API key in place of the password.
unavailable: Odoo is unavailable (HTTP 503). Try again shortly.
unreachable: Odoo cannot be reached. Try again shortly; if it lasts, tell your administrator.
unreadable_form: Odoo sent a form that cannot be read.
unsupported_version: this Odoo reports version %q, and odoo-mcpd needs %s or later
wrong_code: Odoo did not accept this code. %s
wrong_database: You signed in to another database. This gateway serves %s.
wrong_password: Wrong login or password.
wrong_password_or_key: Wrong login or password, or a user with two-factor sign-in, for whom %s
