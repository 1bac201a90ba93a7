denied_during_call: >-
  Odoo denied access during this call, though the connection still stands. Try again; if it lasts, tell your
  administrator.
no_such_route: There is nothing here. The MCP endpoint is %s/mcp.
origin_not_allowed: >-
  Web pages of this origin may not call the gateway. An administrator can list it in the setting allowed_origins.
request_id: >-
  %s Request id: %s.
switched_off: >-
  odoo-mcpd is switched off. An administrator turns it on in the console, at %s/mcp/console, or with the setting
  `enabled: true`, through `odoo-mcpd config apply`.
too_many_large_requests: The gateway is handling too many large requests, so nothing was done with this one.
too_many_requests: You have made too many requests this minute.
wrong_host: This gateway does not answer to that host name. Its administrator names the right one with --public-url.
