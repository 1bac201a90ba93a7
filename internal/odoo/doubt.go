package odoo

import (
	"errors"

	"odoo-mcpd/internal/kit/fault"
)

// errProxyUnavailable is the cause of an HTTP 503. Some proxies answer so when Odoo is down, and others,
// such as Envoy, Varnish and Heroku's, also when it has taken the request and is slow.
var errProxyUnavailable = errors.New("a proxy answered in Odoo's place")

// MayHaveActed reports whether Odoo may have carried out a call that ended with err.
func MayHaveActed(err error) bool {
	return fault.Is(err, fault.Unanswered, fault.Internal) || errors.Is(err, errProxyUnavailable)
}
