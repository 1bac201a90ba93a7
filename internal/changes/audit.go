package changes

import (
	"regexp"
	"strconv"

	"odoo-mcpd/internal/changes/change"
)

// Logged is what an entry of the audit log says of a proposal.
type Logged struct {
	ID string
	// Step counts from 1. It is 0 if the entry is about the whole proposal.
	Step    int
	Status  change.Status
	Partial bool
}

var auditPattern = regexp.MustCompile(`^[a-z_]+(?: \S+)?: (?:step (\d+) of )?proposal (\w+) is (\w+)( in part)?`)

// ParseAudit reads the detail that [Proposal.Audit], or a step, gave to the log.
func ParseAudit(detail string) (logged Logged, ok bool) {
	found := auditPattern.FindStringSubmatch(detail)
	if found == nil {
		return logged, false
	}
	step, _ := strconv.Atoi(found[1]) // it is empty for the whole proposal
	return Logged{ID: found[2], Step: step, Status: change.Status(found[3]), Partial: found[4] != ""}, true
}
