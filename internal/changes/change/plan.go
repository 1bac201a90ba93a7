package change

import (
	"odoo-mcpd/internal/odoo"
)

// Plan is a request that has passed every check against Odoo as it is now.
type Plan struct {
	// Request has every name resolved and every value as Odoo takes it. Planning it again gives the same plan.
	Request Request `json:"request"`
	Summary Summary `json:"summary"`
	// Fingerprint is the digest of Request and of all in Odoo that Summary rests on.
	// If planning on approval gives another one, the proposal is stale.
	Fingerprint string `json:"fingerprint"`
	// Risky changes wait under the write mode confirm_risky.
	Risky bool `json:"risky,omitzero"`
	// Irreversible changes cannot be undone from the page.
	Irreversible bool   `json:"irreversible,omitzero"`
	Steps        []Step `json:"steps"`
}

// Op is what a step asks of Odoo.
type Op string

// The operations.
const (
	OpCreate Op = "create"
	OpWrite  Op = "write"
	OpUnlink Op = "unlink"
	OpPost   Op = "post"
	OpCall   Op = "call"
	// OpWizard creates a wizard's record and presses one of its buttons.
	OpWizard Op = "wizard"
	// OpOpenedWizard is OpWizard for a wizard that the step before is expected to open. If that step opens
	// something else, this one is skipped.
	OpOpenedWizard Op = "opened_wizard"
)

// Step is one thing that is asked of Odoo. The fields that its operation does not use are zero.
type Step struct {
	Op      Op           `json:"op"`
	Model   string       `json:"model"`
	IDs     []int64      `json:"ids,omitempty"`
	Context odoo.Context `json:"context"`

	// Values are those of each new record, a wizard's too.
	Values []Values     `json:"values,omitempty"`
	Writes []odoo.Write `json:"writes,omitempty"`
	// FileField is the field that gets the request's file, which is too large to be kept among the values.
	FileField string     `json:"file_field,omitzero"`
	Post      *odoo.Post `json:"post,omitzero"`

	Method string `json:"method,omitzero"`
	Args   []any  `json:"args,omitempty"`
	Kwargs Values `json:"kwargs,omitempty"`
	// ButtonContext is what a wizard's button adds to the context that Odoo opens the wizard with.
	ButtonContext Values `json:"button_context,omitempty"`
	// ShowsResult lets the app see the value that the method returns.
	ShowsResult bool `json:"shows_result,omitzero"`
}
