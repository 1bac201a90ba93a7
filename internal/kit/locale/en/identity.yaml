app_withdrawn: An administrator has withdrawn this app's access to the gateway.
blocked: An administrator has blocked %s from this gateway. Ask them to lift the block.
connection_ended: This connection has ended. Connect the app again.
group_missing: >-
  The Odoo group %[2]s, whose members may connect, does not exist yet. An administrator must create it, or name another
  in the setting user_group.
key_days: A key lasts from 1 to %s days.
key_login_mismatch: This key does not belong to the login before it.
key_name_length: Give the key a name of 1 to %s characters.
key_name_taken: You already have a key of this name. Choose another name, or disconnect that key first.
key_used_by_app: >-
  An app has used this Odoo API key, so it cannot sign in here. Use your password, or a key that no app has.
keys_internal_only: Personal keys are for internal users.
no_credential: >-
  This request has no credential. Send the header Authorization: Bearer <token>.
no_such_connection: You have no such connection. It may have ended already.
not_in_group: >-
  %s is not in the Odoo group %s. Ask an administrator to add you to it.
not_signed_in: You are not signed in.
odoo_key_needed: This route takes an Odoo API key. The gateway's own tokens and personal keys work on /mcp only.
odoo_key_revoked: This Odoo API key was disconnected from the gateway. Make a new one in Odoo.
paused: >-
  This connection is paused, because Odoo ended its sign-in or the gateway was restored from a backup. To go on, its
  owner signs in at %s and presses Resume. The app needs no new set-up.
portal_user: >-
  Only internal users may connect, and %s is not one. An administrator lets portal users in with the setting portal.
public_user: >-
  %s is neither an internal user nor a portal user of Odoo.
session_renewed: Odoo renewed the session during this call. Try again.
sign_ins_busy: Odoo is busy with earlier sign-ins. Try again shortly.
switched_off: odoo-mcpd is switched off. Until an administrator turns it on, only administrators can sign in.
token_expired: This token has expired, was revoked or is not known here. Connect the app again.
token_unknown: >-
  This token is not known here. If it is an Odoo API key, an administrator must first turn on accept_odoo_api_keys.
too_many_apps: >-
  You have %s connected apps, which is the most. Disconnect one in the console, then connect this one again.
too_many_keys: You have %s keys, which is the most. Disconnect one first.
too_many_wrong_codes: Too many wrong codes came from this address.
too_many_wrong_keys: Too many wrong keys came from this address.
too_many_wrong_passwords: Too many wrong passwords came from this address.
