package faults

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

// limitFiles makes each write of the process fail that would reach past a size.
// Unlike a small file system, it needs no root.
func (d *daemon) limitFiles(t *testing.T, size uint64) {
	var limit unix.Rlimit
	err := unix.Prlimit(d.process.PID, unix.RLIMIT_FSIZE, nil, &limit)
	if limit.Cur = min(size, limit.Max); err == nil {
		err = unix.Prlimit(d.process.PID, unix.RLIMIT_FSIZE, &limit, nil)
	}
	if err != nil {
		t.Error(err)
	}
}

// expectInternalError checks a call that the store fails: in the tool, or already at the route.
func expectInternalError(t *testing.T, c *clerk, tool string, args gt.Args) {
	t.Helper()
	answer := c.app().Request(t, "tools/call", gt.Args{"name": tool, "arguments": args})
	localetest.Want(t, answer.Body, "fault.internal")
	gt.Lacks(t, answer.Body, "rows", "proposal_id")
	if answer.Status != http.StatusInternalServerError && !strings.Contains(answer.Body, `"isError":true`) {
		t.Errorf("%s was not refused: %d %s", tool, answer.Status, answer.Body)
	}
}

func fillTheDisk(t *testing.T, d *daemon) {
	c := newClerk(t, d.Gateway)
	waiting, caught, refusedName := c.propose(t), c.propose(t), newName()
	d.program.Run(t, true, automatic, "config", "apply", "-")

	t.Log("nothing is read or changed that cannot be recorded")
	creates := onCreate(d.tap, d.tap.Odoo.ServeHTTP)
	ready := func() gt.Page { return d.Browser(t).Get(t, "/mcp/ready") }
	d.limitFiles(t, 0)
	ready().Expect(t, http.StatusServiceUnavailable, "store_unavailable")
	expectInternalError(t, c, "search_records", readContacts)
	expectInternalError(t, c, "create_record", creation(refusedName))
	localetest.Want(t, c.mustApprove(t, waiting).Body, "fault.internal")
	c.refresh(t).ExpectError(t, http.StatusInternalServerError, "fault.internal")
	d.Browser(t).SignIn(t, c.user.Login, c.user.Password).
		ExpectError(t, http.StatusInternalServerError, "fault.internal")
	gt.Same(t, creates.Load(), 0)
	gt.Contains(t, d.process.Output(), "disk")

	t.Log("with room again, it all works without a restart")
	d.limitFiles(t, unix.RLIM_INFINITY)
	ready().Expect(t, http.StatusOK)
	c.stillSignedIn(t)
	gt.Same(t, c.named(t, refusedName), []int64{})
	c.expect(t, waiting, "pending", 0)
	c.mustApprove(t, waiting)
	c.expect(t, waiting, "applied", 1)

	t.Log("a change that is under way when the disk fills is reported, and never made again")
	creates = onCreate(d.tap, func(w http.ResponseWriter, r *http.Request) {
		d.limitFiles(t, 0)
		d.tap.Odoo.ServeHTTP(w, r)
	})
	gt.Same(t, saysApplied(c.mustApprove(t, caught)), true)
	d.limitFiles(t, unix.RLIM_INFINITY)
	c.expect(t, caught, "unknown", 1)
	c.mustApprove(t, caught)
	gt.Same(t, creates.Load(), 1)

	t.Log("the database is sound")
	d.process.Kill()
	d.start(t)
	c.expect(t, waiting, "applied", 1)
	c.expect(t, caught, "unknown", 1)
}
