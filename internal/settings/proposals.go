package settings

// The values of the settings changes and write_mode.
const (
	AlwaysConfirm = "always_confirm"
	ConfirmAll    = "confirm_all"
	ConfirmRisky  = "confirm_risky"
	Automatic     = "automatic"
)

// Proposals is the settings of proposals.
type Proposals struct {
	Changes          string `yaml:"changes" default:"always_confirm" choices:"always_confirm follow_write_mode" title:"Changes from apps" help:"With always_confirm, every change waits for the person's approval. With follow_write_mode, the write mode decides."`
	WriteMode        string `yaml:"write_mode" default:"confirm_all" choices:"confirm_all confirm_risky automatic" title:"Write mode" help:"What waits for approval: everything; only deletes, archiving, actions, messages that are sent out and whatever starts something later; or nothing."`
	ProposalHours    int    `yaml:"proposal_hours" default:"24" min:"1" max:"720" title:"Hours to decide" help:"How long a proposal waits before it expires."`
	PendingProposals int    `yaml:"pending_proposals" default:"50" min:"1" max:"500" title:"Waiting proposals per user" help:"How many proposals may wait for one person at a time."`
}

// ModeInForce is the write mode that the two settings add up to.
func (c *Proposals) ModeInForce() string {
	if c.Changes == AlwaysConfirm {
		return ConfirmAll
	}
	return c.WriteMode
}
