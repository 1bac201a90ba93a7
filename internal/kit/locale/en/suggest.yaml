# A hint follows another message, so it starts with a space.
did_you_mean: " Did you mean %s?"
or: "%s or %s"
successor: " In this Odoo, use %s."
valid: " Valid: %s."
