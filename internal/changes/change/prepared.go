package change

import (
	"context"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Prepared is a request that has passed every check against Odoo as it is now.
type Prepared struct {
	// Request has every name resolved and every value as Odoo takes it. Preparing it again gives the same.
	Request Request `json:"request"`
	Summary Summary `json:"summary"`
	// Owners are the companies that its records belong to, by name.
	Owners []string `json:"owners,omitempty"`
	// Fingerprint is the digest of Request and of all in Odoo that Summary rests on.
	// If preparing on approval gives another one, the proposal is stale.
	Fingerprint string `json:"fingerprint"`
	// Risky changes wait under the write mode confirm_risky.
	Risky bool   `json:"risky,omitzero"`
	Calls []Call `json:"calls"`
	// Question, if set, is all that would come of the calls. They are then not sent.
	Question *Question `json:"question,omitzero"`
}

// Question is a dialog that Odoo would answer a button with.
type Question struct {
	// About says what Odoo wants to know, and Hint tells the app how to answer.
	About  locale.Message `json:"about"`
	Hint   locale.Message `json:"hint"`
	Dialog string         `json:"dialog,omitzero"`
}

// Op is what a call asks of Odoo.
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
	// OpOpenedWizard is OpWizard for a wizard that the call before is expected to open. If that call opens
	// something else, this one is skipped.
	OpOpenedWizard Op = "opened_wizard"
	// OpBusinessAction lets an action of the catalog send its own calls.
	OpBusinessAction Op = "business_action"
)

// Call is one thing that is asked of Odoo. The fields that its operation does not use are zero.
type Call struct {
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
	// Makes is the model of the records that the method is known to make. It answers with an action that opens them,
	// and perhaps those in Earlier too.
	Makes   string  `json:"makes,omitzero"`
	Earlier []int64 `json:"earlier,omitempty"`
	// Send carries out a business action as it has just been shown.
	Send func(context.Context, catalog.Sender) (catalog.Outcome, error) `json:"-"`
	// ShowsResult lets the app see the value that the method returns.
	ShowsResult bool `json:"shows_result,omitzero"`
}
