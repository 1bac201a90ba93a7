package tools

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
)

// needError is the cause for which policy withholds a tool. It is put into words only if the tool is called, and not
// for every list of tools.
type needError policy.Need

func (e needError) Error() string { return "policy lacks " + policy.Need(e).String() }

// advise adds to the refusal of a withheld tool what an administrator must tick, for the model that the call names.
// It also does so for a read-only connection, since connecting again would not help.
func (c *Call) advise(tool *Tool, refusal error, arguments jsontext.Value) error {
	if tool.withheld == nil {
		return refusal
	}
	cause, found := errors.AsType[needError](tool.withheld(c.Caller))
	if !found {
		return refusal
	}
	need := policy.Need(cause)
	var named struct {
		Model  string `json:"model"`
		Method string `json:"method"`
	}
	if json.Unmarshal(arguments, &named) == nil && need.Capability != policy.CanBrowse {
		if need.Model = named.Model; need.Model != "" && need.Capability == policy.CanAct {
			need.Method = named.Method
		}
	}
	return c.Grant.Advise(fault.From(refusal), need)
}
