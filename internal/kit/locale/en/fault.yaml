internal: The gateway failed to handle this call. Its administrator will find the cause in the server log.
lines: >-
  %s
verbatim: >-
  %s
wait: >-
  %s Try again in %s.
within: >-
  %s: %s
