package records

import (
	"sync/atomic"

	"odoo-mcpd/internal/kit/fault"
)

// Checking a domain can multiply its conditions, and can take a call to Odoo for each. These limits bound both.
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

// addValues counts values that each become several conditions, or are looked up among a selection's options.
func (a *budget) addValues(values int) error {
	if a.values.Add(int64(values)) > maxExpandedValues {
		return fault.New(fault.Invalid, "records.too_many_values", maxExpandedValues)
	}
	return nil
}

// addLookups counts conditions that each need a call to Odoo.
func (a *budget) addLookups(calls int) error {
	if a.lookups.Add(int64(calls)) > maxLookups {
		return fault.New(fault.Invalid, "records.too_many_lookups", maxLookups)
	}
	return nil
}
