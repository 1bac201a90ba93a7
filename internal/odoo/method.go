package odoo

import (
	"context"
	"errors"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// malformed takes the place of the context or the ids in a call that must not run. Odoo first looks a method up, then
// prepares its records, and only then runs it. JSON-RPC applies the context in that second step, and JSON-2 browses the
// ids. Python can make neither a dict nor a tuple of a fraction, so the call ends there, whatever the method's
// parameters are. Unlike true or a whole number, a fraction cannot be taken for an id.
const malformed = 0.5

var errNoMethod = errors.New("no such method")

// HasMethod reports whether Odoo lets a method be called remotely, without running it. It is false only if Odoo
// clearly says no.
//
// Each question leaves a traceback in Odoo's log, so a yes is cached, and for all users: rights play no part in it.
// A no is not cached, so that a module counts as soon as it is installed.
func (c *Conn) HasMethod(ctx context.Context, model, method string) (bool, error) {
	key := cacheKey{kind: methodKind, SchemaKey: SchemaKey{Model: model + "/" + method}}
	found, err := cachedScalar(c.client.cache, key, func() (bool, error) {
		err := c.Call(ctx, Call{Model: model, Method: method, IDs: []int64{}, lookupOnly: true}, nil)
		switch {
		case deniesMethod(err, model, method):
			return false, errNoMethod
		case fault.Is(err, fault.OdooFailed, fault.OdooRefused, fault.OdooDenied, fault.NotFound):
			return true, nil
		}
		return true, err
	})
	switch {
	case errors.Is(err, errNoMethod):
		return false, nil
	case fault.Is(err, fault.Unanswered): // JSON-2 says yes with HTTP 500, for which a proxy may put its own page
		return true, nil
	}
	return found, err
}

// deniesMethod reports whether err says that the method is missing or private. Each version has its own words for that,
// but all of them quote the method's name, which the failures of a missing model or a malformed call do not.
func deniesMethod(err error, model, method string) bool {
	if !errors.Is(err, pythonError("AttributeError")) && !fault.Is(err, fault.NotFound, fault.OdooDenied) {
		return false
	}
	return strings.Contains(err.Error(), "'"+method+"'") || strings.Contains(err.Error(), "'"+model+"."+method+"'")
}
