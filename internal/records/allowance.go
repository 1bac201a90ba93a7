package records

import (
	"sync/atomic"

	"odoo-mcpd/internal/kit/fault"
)

// A domain within the parser's limits could still grow a thousandfold, or take a thousand calls, as it is checked.
const (
	maxExpansions = 500
	maxLookUps    = 50
	maxNameBytes  = 1000
)

// allowance is how much checking one domain has cost so far.
type allowance struct{ expansions, lookUps atomic.Int64 }

func (a *allowance) reset() {
	a.expansions.Store(0)
	a.lookUps.Store(0)
}

// expand accounts for values that each become several conditions, or take a search among options.
func (a *allowance) expand(values int) error {
	if a.expansions.Add(int64(values)) > maxExpansions {
		return fault.New(fault.Invalid, "records.too_many_values", maxExpansions)
	}
	return nil
}

// lookUp accounts for conditions that each take a call to Odoo of their own.
func (a *allowance) lookUp(calls int) error {
	if a.lookUps.Add(int64(calls)) > maxLookUps {
		return fault.New(fault.Invalid, "records.too_many_lookups", maxLookUps)
	}
	return nil
}
