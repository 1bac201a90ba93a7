package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/wait"
)

var planKills = flag.Int("kill.plans", 48, "how many times the gateway is killed during plans")

const planSteps = 3

// proposePlans proposes plans of tags, each of which is the child of the one before.
func proposePlans(t *testing.T, d *daemon, c *clerk, batch string, count int) []change {
	return proposeMany(t, d, c, batch, count, func(name string) (string, gt.Args) {
		var steps []gt.Args
		for i := range planSteps {
			values := gt.Args{"name": tagOf(name, i)}
			if i > 0 {
				values["parent_id"] = fmt.Sprint("$tag", i-1)
			}
			steps = append(steps, gt.StepOf(fmt.Sprint("tag", i), "create_record", gt.Create(tags, values)))
		}
		return "propose_plan", gt.Plan(steps...)
	})
}

func tagOf(plan string, step int) string { return fmt.Sprint(plan, " step ", step) }

// killDuringPlans approves one plan in each life of the gateway. It waits for no claim to lapse, so a plan that was
// left between two steps is taken over some lives later, and may be killed again.
func killDuringPlans(t *testing.T, d *daemon) {
	c, batch := newClerk(t, d.Gateway), newName()
	plans := proposePlans(t, d, c, batch, *planKills)
	random := rand.New(rand.NewPCG(*killSeed, 1))
	for i, plan := range plans {
		process, killed := d.process, make(chan struct{})
		killAtRandom := planKiller(d.tap, moment(i)%moments, random, func() { process.Kill(); close(killed) })
		var round sync.RWMutex // held for reading by each call on its way to Odoo
		d.tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			round.RLock()
			defer round.RUnlock()
			killAtRandom(w, r)
		})
		_, _ = c.approve(t.Context(), plan) // the gateway dies before it answers, unless Odoo is slow
		select {
		case <-killed:
		case <-time.After(time.Minute):
			t.Fatalf("plan %d never came to the moment of its kill", i)
		}
		d.tap.Inject(nil)
		round.Lock()
		d.start(t)
		round.Unlock()
	}

	s := openStore(t, d)
	for _, plan := range plans { // a kill during another plan may have cut its approval short
		if storedPlan(t, s, c, plan).Status == "pending" {
			c.mustApprove(t, plan)
		}
	}
	for _, plan := range plans {
		awaitPlan(t, s, c, plan, "applied", "unknown")
	}
	made, ends := madeTags(t, d, batch), map[string]int{}
	for _, plan := range plans {
		ends[witness(t, storedPlan(t, s, c, plan), plan, made)]++
	}
	t.Logf("seed %d: %d kills; the plans are %v", *killSeed, *planKills, ends)
	if ends["applied"] < *planKills/10 || ends["unknown, and made"] < *planKills/10 {
		t.Error("the kills missed the moments that matter, or no plan was taken over")
	}
	c.stillSignedIn(t)
}

// planKiller passes calls on, and kills the gateway once, at a moment of a step that is not a plan's last.
// The checks are those between that step and the next.
func planKiller(tap *gt.Tap, when moment, random *rand.Rand, kill func()) http.HandlerFunc {
	steps := 1 + random.Int64N(planSteps-1)
	if when != duringChecks {
		return killAt(tap, when, steps, random, kill)
	}
	var sent atomic.Int64
	killInChecks := killAt(tap, when, 1+random.Int64N(3), random, kill)
	return func(w http.ResponseWriter, r *http.Request) {
		if sent.Load() >= steps {
			killInChecks(w, r)
			return
		}
		answer := forward(tap, r, nil)
		if createsTag(r) {
			sent.Add(1)
		}
		relay(w, answer)
	}
}

// witness compares the status of each step with the tags that Odoo holds, and says how the plan has ended.
func witness(t *testing.T, stored store.Proposal, plan change, made map[string][]int64) string {
	t.Helper()
	end := "applied"
	for i, step := range stored.Steps {
		switch ids := made[tagOf(plan.name, i)]; {
		case end == "applied" && step.Status == "applied" && len(ids) == 1:
			gt.Same(t, gt.Decode[change](t, step.Outcome).IDs, ids)
		case end == "applied" && step.Status == "applying" && len(ids) <= 1:
			end = []string{"unknown, and not made", "unknown, and made"}[len(ids)]
		case end == "applied" || step.Status != "pending" || len(ids) > 0:
			t.Errorf("step %d of %s is %s and was made %d times; so far the plan is %s", i, plan.ID, step.Status,
				len(ids), end)
		}
	}
	if !strings.HasPrefix(end, stored.Status) {
		t.Errorf("%s is %s, and by its steps %s", plan.ID, stored.Status, end)
	}
	return end
}

func storedPlan(t *testing.T, s *store.Store, c *clerk, plan change) store.Proposal {
	t.Helper()
	stored, err := s.Proposal(t.Context(), c.user.ID, plan.ID)
	gt.Must(t, err)
	return stored
}

func awaitPlan(t *testing.T, s *store.Store, c *clerk, plan change, statuses ...string) {
	t.Helper()
	wait.Until(t, fmt.Sprint("plan ", plan.ID, " is one of ", statuses), func() bool {
		return slices.Contains(statuses, storedPlan(t, s, c, plan).Status)
	})
}

// expectSteps checks the statuses that the app is told, and how often Odoo has made each step's tag.
func (c *clerk) expectSteps(t *testing.T, plan change, statuses string, made ...int) gt.Change {
	t.Helper()
	told := gt.Decode[gt.Change](t, c.app().Call(t, "get_proposal", gt.Args{"proposal_id": plan.ID}))
	gt.Same(t, told.Status+": "+told.Statuses(), statuses)
	for i, times := range made {
		gt.Same(t, gt.Args{"step": i, "made": len(c.named(t, tagOf(plan.name, i)))}, gt.Args{"step": i, "made": times})
	}
	return told
}

func stopDuringAPlan(t *testing.T, d *daemon) {
	c := newClerk(t, d.Gateway)
	plan, s := proposePlans(t, d, c, newName(), 1)[0], openStore(t, d)
	d.tap.After(tags+"/create", func() {
		gt.Must(t, syscall.Kill(d.process.PID, syscall.SIGTERM))
		wait.Until(t, "the gateway is stopping", func() bool {
			_, err := post(t.Context(), nil, d.URL+"/mcp", http.Header{}, nil)
			return err != nil
		})
	})
	c.mustApprove(t, plan)
	d.process.Wait()

	left, err := s.AbandonedProposals(t.Context()) // at once, since the claim was given up
	gt.Must(t, err)
	if len(left) != 1 || left[0].Steps[0].Status != "applied" || left[0].Steps[1].Status != "pending" {
		t.Fatalf("the plan was not left after its first step: %+v", storedPlan(t, s, c, plan))
	}
	d.start(t)
	awaitPlan(t, s, c, plan, "applied")
	c.expectSteps(t, plan, "applied: applied applied applied", 1, 1, 1)
}

// stallDuringAStep freezes the gateway with a step sent, as a suspended machine would be.
func stallDuringAStep(t *testing.T, d *daemon) {
	c := newClerk(t, d.Gateway)
	plan, s := proposePlans(t, d, c, newName(), 1)[0], openStore(t, d)
	d.tap.After(tags+"/create", func() {
		gt.Must(t, syscall.Kill(d.process.PID, syscall.SIGSTOP))
		defer func() { gt.Must(t, syscall.Kill(d.process.PID, syscall.SIGCONT)) }()
		awaitPlan(t, s, c, plan, "unknown")
	})
	c.mustApprove(t, plan)

	// Somebody may have been told that nothing more will be sent, so the rest needs another approval.
	awaitPlan(t, s, c, plan, "pending")
	c.expectSteps(t, plan, "pending: applied pending pending", 1, 0, 0).ExpectError(t, "outcome.interrupted")
	plan.fingerprint = storedPlan(t, s, c, plan).Fingerprint
	c.mustApprove(t, plan)
	awaitPlan(t, s, c, plan, "applied")
	c.expectSteps(t, plan, "applied: applied applied applied", 1, 1, 1)
}
