package gatewaytest

import (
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
