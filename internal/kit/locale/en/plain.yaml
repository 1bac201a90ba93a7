# What a page tells ordinary people in place of a message that names a flag or a setting. The key is that message's
# code. An entry has the same arguments, and may leave any out.
content.brave_refused: The search service refused the request (HTTP %s). Tell your administrator.
gateway.origin_not_allowed: Web pages of this origin may not call the gateway. Ask your administrator to allow them.
gateway.switched_off: The server is switched off. Ask your administrator to turn it on.
gateway.wrong_host: This gateway does not answer at this address. Ask your administrator for the right one.
identity.group_missing: >-
  Ask an administrator to finish setting up AI apps, and to let %s in. The group of people who may connect them does not
  exist yet.
identity.not_in_group: Ask an administrator to let you connect AI apps. %s is not in the Odoo group of people who may.
identity.portal_user: >-
  Only internal users may connect AI apps here, and %s is not one. Ask your contact at the company whether portal users
  can be let in.
identity.token_unknown: This token is not known here. If it is an Odoo API key, ask your administrator to allow those.
legacy.switched_off: The legacy API is switched off. Ask your administrator to turn it on.
oauth.document_host_untrusted: The app's document, on %.100s, is not at https on a trusted host.
oauth.documents_off: This app identifies itself by a metadata document, and this server accepts none.
oauth.redirect_uri_refused: >-
  The app's redirect URI is not among those that this server allows: %.200s
oauth.registration_off: Apps may not register themselves here. Ask your administrator to register this one.
oauth.server_off: The server is switched off.
oauth.switched_off: Connecting an app by signing in is switched off.
oauth.too_many_clients: Too many apps have registered themselves here. Ask your administrator to make room.
odoo.databases_unlisted: >-
  This gateway is not set up to reach its Odoo database. Ask your administrator, who will find the cause in its log.
odoo.http_404: >-
  Odoo is not available, as happens while its database is down. Try again shortly; if it lasts, tell your administrator.
odoo.no_database: >-
  This gateway is not set up to reach its Odoo database. Ask your administrator, who will find the cause in its log.
odoo.no_such_database: >-
  This gateway is not set up to reach its Odoo database. Ask your administrator, who will find the cause in its log.
odoo.not_the_api: Odoo did not answer as it should (HTTP %s). Try again shortly; if it lasts, tell your administrator.
odoo.several_databases: >-
  This gateway is not set up to reach its Odoo database. Ask your administrator, who will find the cause in its log.
odoo.wrong_password_or_key: >-
  Wrong login or password. If they are right, try again in a minute, since Odoo says the same after many failed sign-ins
  from one address. If you use two-factor sign-in, enter an Odoo API key in place of the password, or ask your
  administrator, who will find the cause in the log.
tools.no_search_service: No search service is set up. Ask your administrator to name one.
