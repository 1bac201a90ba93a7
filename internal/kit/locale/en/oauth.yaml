assertion_not_used: This app does not use %s.
assertion_replayed: This assertion was used before. Sign a new one for each request.
assertion_required: This app's metadata document requires a client_assertion (%s).
assertion_wrong_key: The assertion is signed with none of the keys that the app publishes.
authorization_malformed: The app's request is malformed, or gives client_id or redirect_uri twice.
authorization_too_large: The app's request is larger than %s KiB.
bad_assertion: client_assertion must be a JWT signed with one of %s, and client_assertion_type %s.
bad_assertion_claims: >-
  The assertion needs the client id as iss and sub, %s as aud, a jti, and an exp within the next hour.
bad_auth_method: token_endpoint_auth_method must be %s, %s or %s.
bad_client_metadata: >-
  The body must be a JSON object of client metadata (RFC 7591), with redirect_uris as a list of strings.
bad_grant_type: grant_type must be %s or %s.
bad_response_mode: The only response_mode is query.
bad_response_type: The only response_type is code.
bad_verifier: code_verifier must be 43 to 128 letters, digits and the signs . _ ~ -
client_id_missing: >-
  The request does not say which app it is from: client_id is missing.
client_mismatch: The Authorization header and client_id do not name the same app.
consent_denied: The person did not allow the connection.
deactivated: An administrator has deactivated this app.
document_bad_address: The address of the app's document %s.
document_has_secret: A metadata document is public, so it must hold no secret, and name the method %s or %s.
document_host_untrusted: >-
  The app's document is not at https on a trusted host. An administrator can list %.100s in the setting
  client_metadata_hosts.
document_id_mismatch: The client_id in the app's metadata document is not the document's own address.
document_no_path: The address of the app's document has no path.
document_not_fetched: The app's document could not be fetched. %s
document_not_json: The app's metadata document is not a JSON object of client metadata.
documents_off: >-
  This app identifies itself by a metadata document. An administrator must first turn on the setting
  client_metadata_documents.
grant_reused: This code or refresh token was used before, so its connection has been ended. Connect the app again.
grant_type_missing: grant_type is missing.
no_key_set: The app publishes no valid key set in jwks or at jwks_uri.
no_redirect_uri_allowed: >-
  No redirect URI is allowed: %s.
no_secret_yet: This app has no secret yet. An administrator makes one in the console.
odoo_slow: Odoo is slow to answer. Try again shortly, with the same code or refresh token.
only_code_flow: >-
  Only the code flow is supported: grant type %s, response type code.
parameter_missing: >-
  %s is missing.
parameter_twice: The parameter %.40q is given more than once.
pkce_required: >-
  The app must use PKCE: a code_challenge, with code_challenge_method=S256.
redirect_uri_count: Give from 1 to %s redirect_uris, of at most %s characters each.
redirect_uri_invalid: >-
  You cannot be sent back to this app: its redirect URI %s.
redirect_uri_mismatch: redirect_uri is not the one that the code was sent to.
redirect_uri_refused: >-
  You cannot be sent back to this app: %[2]s.
redirect_uri_unregistered: The app's redirect_uri is missing, or is not one that was registered for it.
registration_off: >-
  Apps may not register themselves here. An administrator can register this one, or turn on the setting
  dynamic_registration.
request_broke_off: The request broke off.
request_over: This request is over. Go back to the app, and connect it again.
request_too_large: The request is larger than %s KiB.
response_type_missing: The app must send response_type=code.
server_off: >-
  odoo-mcpd is switched off. An administrator turns it on with the setting `enabled: true`.
switched_off: >-
  OAuth is switched off. An administrator turns it on with the setting `oauth: true`.
token_missing: token is missing.
too_many_clients: >-
  Too many apps have registered themselves here. An administrator can deactivate some, or raise the setting
  max_self_registered_apps.
too_many_documents: Too many app documents were asked for from this address.
too_many_refreshes: This app asks for new tokens too often.
too_many_registrations: Too many app registrations from this address.
unknown_client: >-
  This app is not registered here. Remove the server from the app and add it again, or ask an administrator to register
  the app.
unknown_grant: This code or refresh token has expired, was revoked or is not known here. Connect the app again.
unknown_self_registered_client: >-
  No self-registered app has this client id. One that never connected is deleted after a while.
verifier_mismatch: code_verifier does not match the code_challenge.
wrong_content_type: Send the parameters in the body, as %s.
wrong_method: This endpoint takes only %s.
wrong_resource: Tokens are issued only for the resource %s. Give the app that address.
wrong_secret: The client secret is missing or wrong.
