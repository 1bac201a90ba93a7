package admin

import "odoo-mcpd/internal/kit/fault"

var outagePage = page("outage")

// outageRoutes stand in for those of routes while Odoo cannot confirm the administrator. They only take access away.
var outageRoutes = map[string]func(*visit) error{
	"GET ":         func(v *visit) error { return v.show(outagePage, "Overview", v.config.Enabled) },
	"POST /switch": switchOffOnly,
}

func switchOffOnly(v *visit) error {
	if v.text("to") == "on" {
		return fault.New(
			fault.Unavailable, "admin.switch_on_unconfirmed",
		)
	}
	return switchServer(v)
}
