package records

import (
	"sync/atomic"

	"odoo-mcpd/internal/kit/fault"
)

// A domain within the parser's limits could still grow a thousandfold, or take a thousand calls, as it is checked.
const (
	maxExpandedValues = 500
	maxLookups        = 50
	maxNameBytes      = 1000
)

// budget is how much checking one domain has cost so far.
type budget struct{ values, lookups atomic.Int64 }

func (a *budget) reset() {
	a.values.Store(0)
	a.lookups.Store(0)
}

// addValues accounts for values that each become several conditions, or take a search among options.
func (a *budget) addValues(values int) error {
	if a.values.Add(int64(values)) > maxExpandedValues {
		return fault.New(fault.Invalid, "records.too_many_values", maxExpandedValues)
	}
	return nil
}

// addLookups accounts for conditions that each take a call to Odoo of their own.
func (a *budget) addLookups(calls int) error {
	if a.lookups.Add(int64(calls)) > maxLookups {
		return fault.New(fault.Invalid, "records.too_many_lookups", maxLookups)
	}
	return nil
}
