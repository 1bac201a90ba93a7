package persona

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// Expect calls a tool whose change must have the status.
func (c *Clerk) Expect(t *testing.T, status, tool string, args gt.Args) gt.Change {
	t.Helper()
	text := c.Call(t, tool, args)
	answer := gt.Decode[gt.Change](t, text)
	if answer.Status != status {
		t.Fatalf("%s %.300s is not %s: %s", tool, gt.JSON(t, args), status, text)
	}
	return answer
}

// Propose calls a tool whose change must wait for approval.
func (c *Clerk) Propose(t *testing.T, tool string, args gt.Args) gt.Change {
	t.Helper()
	return c.Expect(t, "pending", tool, args)
}

// Page opens a proposal's page.
func (c *Clerk) Page(t *testing.T, change gt.Change) gt.Page {
	t.Helper()
	return c.Browser.Get(t, gt.ApprovalsPath+"/"+change.ID).Expect(t, http.StatusOK)
}

// Press presses a button on a proposal's page, after which it must have the status.
func (c *Clerk) Press(t *testing.T, change gt.Change, button, status string) gt.Change {
	t.Helper()
	c.Page(t, change).Submit(t, button, nil)
	return c.ExpectProposal(t, change, status)
}

// ExpectProposal reads a proposal, which must have the status.
func (c *Clerk) ExpectProposal(t *testing.T, change gt.Change, status string) gt.Change {
	t.Helper()
	return c.Expect(t, status, "get_proposal", gt.Args{"proposal_id": change.ID})
}

// Apply proposes a change whose page must show the texts, and approves it.
func (c *Clerk) Apply(t *testing.T, tool string, args gt.Args, shown ...string) gt.Change {
	t.Helper()
	change := c.Propose(t, tool, args)
	gt.Contains(t, c.Page(t, change).Text(), shown...)
	return c.Press(t, change, "Approve", "applied")
}

// ApprovalForm is the form that approves a proposal.
func (c *Clerk) ApprovalForm(t *testing.T, change gt.Change) url.Values {
	t.Helper()
	page := c.Page(t, change)
	return url.Values{"csrf": {page.Field("csrf")}, "seal": {page.Field("seal")}, "decision": {"approve"}}
}

// PostApproval posts an approval from any goroutine.
func (c *Clerk) PostApproval(ctx context.Context, change gt.Change, form string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, change.ApproveURL, strings.NewReader(form))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	client := http.Client{Jar: c.Browser.Jar, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// ApproveAtOnce approves each of the changes so many times, all at once.
func (c *Clerk) ApproveAtOnce(t *testing.T, times int, changes ...gt.Change) {
	t.Helper()
	var approvers sync.WaitGroup
	start := make(chan struct{})
	for _, change := range changes {
		form := c.ApprovalForm(t, change).Encode()
		for range times {
			approvers.Go(func() {
				<-start
				if err := c.PostApproval(t.Context(), change, form); err != nil {
					t.Error(err)
				}
			})
		}
	}
	close(start)
	approvers.Wait()
}

// UndoFails presses Undo, which must show the message of a code with the arguments, and leave the change applied.
func (c *Clerk) UndoFails(t *testing.T, change gt.Change, code locale.Code, named ...string) gt.Page {
	t.Helper()
	page := c.Page(t, change).Submit(t, "Undo", nil).ExpectError(t, http.StatusConflict, code, named...)
	c.ExpectProposal(t, change, "applied")
	return page
}

// Undo presses Undo, which must take all of the change back.
func (c *Clerk) Undo(t *testing.T, change gt.Change) {
	t.Helper()
	if page := c.Page(t, change).Submit(t, "Undo", nil); page.Status == http.StatusConflict {
		t.Fatalf("Undo was refused: %s", page.Text())
	}
	if c.ExpectProposal(t, change, "undone").Error != "" {
		t.Errorf("Undo fell short: %s", c.Page(t, change).Text())
	}
}
