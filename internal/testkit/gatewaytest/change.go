package gatewaytest

import (
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

// Change is a change, as a tool answers it.
type Change struct {
	Status        string
	ID            string `json:"proposal_id"`
	ApproveURL    string `json:"approve_url"`
	IDs           []int64
	Unwritten     []int64 `json:"not_written"`
	Names, States []string
	Differing     []string `json:"stored_differently"`
	Note          string
	Preview       []map[string]any
	Warnings      []string
	Steps         []Step
	UndoURL       string `json:"undo_url"`
	URL           string
	Result        any
	Notifies      []string
	Error         string
	Next          string
}

// ExpectError fails the test unless the change's error is the message of a code, and names each of the arguments.
func (c Change) ExpectError(t testing.TB, code locale.Code, named ...string) Change {
	t.Helper()
	localetest.Want(t, c.Error, code, named...)
	return c
}

// Step is a step of a plan, as a tool answers it.
type Step struct {
	ID, Status, Model string
	IDs               []int64
}

// Statuses lists those of a plan's steps, with spaces between them.
func (c Change) Statuses() string {
	statuses := make([]string, len(c.Steps))
	for i, step := range c.Steps {
		statuses[i] = step.Status
	}
	return strings.Join(statuses, " ")
}
