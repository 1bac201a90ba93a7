// Package actions tests the business actions against a real Odoo.
package actions

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// newPerson starts a gateway whose one access group has some rules, and signs in a new user of some of Odoo's groups.
func newPerson(t *testing.T, rules string, groups ...string) *persona.Clerk {
	t.Helper()
	g := gt.Start(t, gt.Open+`
access_groups:
  - {name: Work, members: {odoo_groups: [base.group_user]}, capabilities: [write, actions], models: {`+rules+`}}`)
	return (&persona.Clerk{Gateway: g, Admin: g.Odoo.Admin()}).Colleague(t, groups...)
}

// action is the arguments of call_model_method. ids is an id, a list of them, or a step.
func action(model, method string, ids any, values gt.Args) gt.Args {
	return gt.Args{"model": model, "method": method, "record_ids": ids, "keyword_arguments": values}
}

// step is a step of a plan.
func step(id, tool string, arguments gt.Args) gt.Args {
	return gt.Args{"id": id, "tool": tool, "arguments": arguments}
}

// plan is the arguments of propose_plan.
func plan(steps ...gt.Args) gt.Args { return gt.Args{"title": "A job", "steps": steps} }
