package replicas

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/storetest"
	"odoo-mcpd/internal/testkit/wait"
)

// hangAfter holds the calls that follow the first one whose path ends in suffix, until wake is called.
func hangAfter(t *testing.T, tap *gt.Tap, suffix string) (hangs *atomic.Bool, wake func()) {
	hangs, woken := new(atomic.Bool), make(chan struct{})
	tap.After(suffix, func() {
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			hangs.Store(true)
			<-woken
			tap.Odoo.ServeHTTP(w, r)
		})
	})
	wake = sync.OnceFunc(func() { close(woken) })
	t.Cleanup(wake)
	return hangs, wake
}

func TestAReplicaTakesOverAPlanAndTheFirstWakesToSendNothing(t *testing.T) {
	t.Parallel()
	tap, shared := gt.NewTap(t), gt.OnPostgres(t, storetest.Postgres(t))
	first, second := gt.Start(t, policy, shared, tap.Upstream(t)), gt.Start(t, "", shared)
	c := (&persona.Clerk{Gateway: first, Admin: first.Odoo.Admin()}).Colleague(t, "base.group_partner_manager")
	c.App = c.At(second.URL + "/mcp")
	name := gt.Unique("Taken over")
	plan := c.Propose(t, "propose_plan", gt.Plan(
		gt.StepOf("firm", "create_record", gt.Create("res.partner", gt.Args{"name": name, "is_company": true})),
		gt.StepOf("", "create_record", gt.Create("res.partner", gt.Args{"name": "Ann", "parent_id": "$firm"})),
		gt.StepOf("", "update_record", gt.Args{
			"model": "res.partner", "record_id": "$firm", "values": gt.Args{"ref": "A"},
		}),
	))
	form := c.ApprovalForm(t, plan).Encode()
	hangs, wake := hangAfter(t, tap, "res.partner/create")
	var approval sync.WaitGroup
	approval.Go(func() {
		plan.ApproveURL = strings.Replace(plan.ApproveURL, second.URL, first.URL, 1)
		gt.Must(t, c.PostApproval(t.Context(), plan, form))
	})
	wait.Until(t, "the first replica hangs between two steps", hangs.Load)
	runJobs(t, second)
	// The claim lapses, as it would if the whole process hung.
	gt.Must(t, second.Store.RenewProposalLease(t.Context(), plan.ID, time.Now()))
	done := c.Await(t, plan, "applied", "applied applied applied")

	wake()
	approval.Wait()
	stopped, stop := context.WithCancel(t.Context())
	stop()
	first.Server.RunBackground(stopped) // returns when its plans have stopped
	gt.Same(t, c.Await(t, plan, "applied", "applied applied applied").Steps, done.Steps)
	gt.Same(t, c.ContactsNamed(t, name), done.Steps[0].IDs)
	gt.Same(t, c.LinkedIDs(t, "res.partner", done.Steps[0].IDs[0], "child_ids"), done.Steps[1].IDs)
	c.ExpectField(t, "res.partner", done.Steps[0].IDs[0], "ref", "A")
}
