package admin

import "odoo-mcpd/internal/kit/fault"

var outagePage = page("outage")

// outageRoutes replace those of routes while Odoo cannot confirm the administrator. They only take access away.
var outageRoutes = map[string]func(*request) error{
	"GET ":         func(r *request) error { return r.render(outagePage, "Overview", r.config.Enabled) },
	"POST /switch": switchOffOnly,
}

func switchOffOnly(r *request) error {
	if r.value("to") == "on" {
		return fault.New(fault.Unavailable, "admin.switch_on_unconfirmed")
	}
	return switchServer(r)
}
