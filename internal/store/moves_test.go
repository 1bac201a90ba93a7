package store

import (
	"strings"
	"testing"
	"time"
)

var (
	unclaimed    time.Time
	lapsed, held = now.Add(-time.Second), now.Add(time.Hour)
)

// openWithPlans returns a store in which some plans of connection "a" wait.
func openWithPlans(t *testing.T, at Location, ids ...string) *Store {
	t.Helper()
	s := open(t, at)
	connect(t, s, "a", OAuthConnection)
	for _, id := range ids {
		p := plan(id, "a")
		p.IdempotencyKey, p.Files, p.Limit = id, []StepFile{{Position: 2, Data: []byte{1}}}, len(ids)
		got(s.AddProposal(t.Context(), p)).is(t, true)
	}
	return s
}

// expectStatuses checks a plan's status, followed by those of its steps.
func expectStatuses(t *testing.T, s *Store, id, want string) {
	t.Helper()
	p := got(s.Proposal(t.Context(), 7, id)).must(t)
	statuses := []string{p.Status + ":"}
	for _, step := range p.Steps {
		statuses = append(statuses, step.Status)
	}
	same(t, strings.Join(statuses, " "), want)
}

func TestAMoveNeedsTheRevisionThatWasRead(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at, "p"), t.Context()
		got(s.MoveProposal(ctx, planMove("p", 0, "pending", "approved", held))).is(t, true)
		again := planMove("p", 1, "approved", "pending", unclaimed, "applied")
		again.Fingerprint, again.Summaries = "new", []Step{
			{Position: 1, Summary: "new summary", Fingerprint: "new step"},
		}
		got(s.MoveProposal(ctx, again)).is(t, true)
		before := dump(t, s)

		// It is pending as it was at first, and still an approval of that time changes nothing.
		late := planMove("p", 0, "pending", "approved", held, "applying")
		late.Files = []StepFile{{Position: 2, Data: []byte{2}}}
		got(s.MoveProposal(ctx, late)).is(t, false)
		got(s.MoveProposal(ctx, planMove("p", 2, "approved", "applying", held))).is(t, false)
		same(t, dump(t, s), before)

		want := plan("p", "a").Proposal
		want.Revision, want.Fingerprint, want.Steps[0].Status = 2, "new", "applied"
		want.Steps[1].Summary, want.Steps[1].Fingerprint = "new summary", "new step"
		got(s.UnsettledProposal(ctx, "a", want.RequestDigest)).is(t, want)
	})
}

func TestOneProcessTakesOverAPlanThatWasLeftBetweenSteps(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at, "waits", "runs", "between", "within"), t.Context()
		got(s.MoveProposal(ctx, planMove("runs", 0, "pending", "approved", held))).is(t, true)
		got(s.MoveProposal(ctx, planMove("between", 0, "pending", "approved", lapsed, "applied"))).is(t, true)
		got(s.MoveProposal(ctx, planMove("within", 0, "pending", "applying", lapsed, "applying"))).is(t, true)
		expectStatuses(t, s, "between", "approved: applied pending pending")
		expectStatuses(t, s, "within", "unknown: applying pending pending")
		got(s.AbandonedProposals(ctx)).is(t, []Proposal{got(s.Proposal(ctx, 7, "between")).must(t)})

		same(t, race(t, replicas(t, at), func(s *Store, _ int) (bool, error) {
			return s.MoveProposal(ctx, planMove("between", 1, "approved", "approved", held))
		}), 1)
		got(s.AbandonedProposals(ctx)).is(t, nil)
		got(s.MoveProposal(ctx, planMove("between", 1, "approved", "applying", held))).is(t, false)
	})
}

func TestAMoveCanNeedItsLease(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at, "held", "lapsed"), t.Context()
		for id, lease := range map[string]time.Time{"held": held, "lapsed": lapsed} {
			got(s.MoveProposal(ctx, planMove(id, 0, "pending", "applying", lease, "applying"))).is(t, true)
			goOn := planMove(id, 1, "applying", "approved", held, "applied")
			goOn.NeedsLease = true
			got(s.MoveProposal(ctx, goOn)).is(t, id == "held")
		}
		expectStatuses(t, s, "held", "approved: applied pending pending")
		expectStatuses(t, s, "lapsed", "unknown: applying pending pending")
		got(s.MoveProposal(ctx, planMove("lapsed", 1, "applying", "pending", unclaimed, "applied"))).is(t, true)
		expectStatuses(t, s, "lapsed", "pending: applied pending pending")
	})
}

func TestPruningKeepsAPlanThatDidSomething(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		ends := strings.Fields("rejected expired stale failed")
		s, ctx := openWithPlans(t, at, "running"), t.Context()
		got(s.MoveProposal(ctx, planMove("running", 0, "pending", "approved", lapsed))).is(t, true)
		for _, end := range ends {
			for _, first := range []string{"applied", "pending"} {
				got(s.AddProposal(ctx, plan(end+first, "a"))).is(t, true)
				got(s.MoveProposal(ctx, planMove(end+first, 0, "pending", end, unclaimed, first, "failed"))).is(t, true)
			}
		}
		must(t, s.PruneProposals(ctx, held))
		for _, end := range ends {
			expectStatuses(t, s, end+"applied", end+": applied failed pending")
			got(s.Proposal(ctx, 7, end+"pending")).isMissing(t)
		}
		same(t, len(dump(t, s)["steps"]), 3*(len(ends)+1))
		got(s.StepFile(ctx, "running", 2)).is(t, StepFile{Position: 2, Data: []byte{1}})
	})
}

func TestARestoreMakesTheUnfinishedStepsUnknown(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at, "pending", "approved", "applying", "rejected"), t.Context()
		for status, lease := range map[string]time.Time{
			"pending": unclaimed, "approved": lapsed, "applying": held, "rejected": unclaimed,
		} {
			got(s.MoveProposal(ctx, planMove(status, 0, "pending", status, lease, "applied"))).is(t, true)
		}
		backup := backUp(t, s)
		must(t, s.Close())
		must(t, restore(t, at, backup, RestoreOptions{Overwrite: true}))

		s = open(t, at)
		for _, id := range []string{"pending", "approved", "applying"} {
			expectStatuses(t, s, id, "unknown: applied unknown unknown")
		}
		expectStatuses(t, s, "rejected", "rejected: applied pending pending")
		got(s.AbandonedProposals(ctx)).is(t, nil)
	})
}

func TestCompletingAStepIsNoMove(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at, "p"), t.Context()
		must(t, s.CompleteStep(ctx, "p", 0, "{}", "read back"))
		must(t, s.CompleteStep(ctx, "p", 0, "{}", "too late"))
		want := plan("p", "a").Proposal
		want.Steps[0].Outcome = "read back"
		got(s.Proposal(ctx, 7, "p")).is(t, want)
	})
}
