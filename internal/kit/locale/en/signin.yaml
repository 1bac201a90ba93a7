administrators_only: >-
  This page is for administrators: members of the Odoo group MCP Administrator, and Settings administrators.
code_expired: The time for entering the code is over. Sign in again.
code_format: The code has six digits.
credentials_missing: Enter your Odoo login, and your password or an API key.
cross_site: This form was sent from another site, so nothing was done.
form_expired: >-
  This form has expired, or the browser refuses cookies, so nothing was done. Go back, reload the page and try again.
form_too_large: This form is larger than %s KiB. Send less at a time.
form_unreadable: This form could not be read. Go back, reload the page and try again.
internal_users_only: This page is for internal users.
no_such_page: There is no such page.
not_logged_in: Odoo did not log you in to the database that this gateway serves. Sign in again.
odoo_timeout: Odoo did not answer within %s.
session_brought_back: >-
  Another Odoo tab brought your session back before Odoo could open a new one. Close that tab and try again, or sign in
  with a password.
too_many_forms: Too many forms were sent this minute, so nothing was done with this one.
unfinished: This browser was logged out of Odoo for a sign-in that was not finished. Sign in again.
