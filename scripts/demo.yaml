# The settings of `make demo`. It starts without access groups, and scripts/demo then adds the presets in the console.
settings:
  enabled: true
  accept_odoo_api_keys: true
  dynamic_registration: true

access_groups: []
