# Each reason continues a sentence about an address, such as that of uri or pattern.
bad_character: holds whitespace, a backslash or a character outside ASCII
bad_host: has a malformed host or port
bad_pattern: is not of the form scheme://host[:port][/path]
dot_segment: has a dot segment (. or ..)
forbidden_scheme: has the scheme %s, which is never allowed
fragment: has a fragment (#)
malformed: is not a valid address
no_match: matches no pattern in the setting allowed_redirect_uris
pattern: >-
  %.200q %s
plain_http: uses plain http, which only 127.0.0.1, localhost and [::1] may
relative: is not absolute, as https://app.example.com/callback is
too_long: is longer than %s characters
uri: the redirect URI %.200q %s
user_info: has user info (@)
