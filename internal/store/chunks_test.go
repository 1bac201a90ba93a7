package store

import "testing"

// addBulk adds a plan whose first step has two chunks and a report.
func addBulk(t *testing.T, s *Store, id string) {
	t.Helper()
	p := plan(id, "a")
	p.Work, p.Limit = []Work{{Chunks: []string{"first", "second"}, Report: []byte("report")}}, 9
	got(s.AddProposal(t.Context(), p)).is(t, true)
}

func TestAChunkIsSettledWithItsProposal(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at), t.Context()
		addBulk(t, s, "p")
		move := planMove("p", 0, "pending", "approved", held, "pending")
		move.Steps[0].Progress, move.Chunks = "half", []Chunk{{Number: 1, Outcome: "done"}}
		got(s.MoveProposal(ctx, move)).is(t, true)
		move.Chunks[0].Outcome = "too late"
		got(s.MoveProposal(ctx, move)).is(t, false)

		got(s.Chunk(ctx, "p", 0, 0)).is(t, Chunk{Request: "first", Outcome: "{}"})
		got(s.Chunk(ctx, "p", 0, 1)).is(t, Chunk{Number: 1, Request: "second", Outcome: "done"})
		same(t, got(s.Proposal(ctx, 7, "p")).must(t).Steps[0].Progress, "half")
	})
}

func TestAMoveReplacesAStepsWork(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at), t.Context()
		addBulk(t, s, "p")
		got(s.StepReport(ctx, "p", 0)).is(t, []byte("report"))
		move := planMove("p", 0, "pending", "pending", unclaimed)
		move.Work, move.Requests = []Work{{Chunks: []string{"only"}}}, []Step{{Request: "revised"}}
		got(s.MoveProposal(ctx, move)).is(t, true)

		got(s.Chunk(ctx, "p", 0, 0)).is(t, Chunk{Request: "only", Outcome: "{}"})
		got(s.Chunk(ctx, "p", 0, 1)).isMissing(t)
		got(s.StepReport(ctx, "p", 0)).isMissing(t)
		same(t, got(s.Proposal(ctx, 7, "p")).must(t).Steps[0].Request, "revised")
	})
}

func TestPruningKeepsTheChunksOfAStepThatBegan(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at), t.Context()
		for id, progress := range map[string]string{"began": "half", "untouched": ""} {
			addBulk(t, s, id)
			move := planMove(id, 0, "pending", "rejected", unclaimed, "pending")
			move.Steps[0].Progress = progress
			got(s.MoveProposal(ctx, move)).is(t, true)
		}
		addBulk(t, s, "waits")
		must(t, s.PruneProposals(ctx, lapsed.AddDate(-1, 0, 0)))
		got(s.Proposal(ctx, 7, "untouched")).must(t)
		got(s.Chunk(ctx, "untouched", 0, 0)).isMissing(t)
		got(s.StepReport(ctx, "untouched", 0)).isMissing(t)

		must(t, s.PruneProposals(ctx, held))
		for _, id := range []string{"began", "waits"} {
			got(s.Chunk(ctx, id, 0, 1)).must(t)
			got(s.StepReport(ctx, id, 0)).must(t)
		}
	})
}

func TestAnUndoThatWasLeftIsNotInDoubt(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := openWithPlans(t, at, "p"), t.Context()
		got(s.MoveProposal(ctx, planMove("p", 0, "pending", "applying", lapsed))).is(t, true)
		got(s.MoveProposal(ctx, planMove("p", 1, "unknown", "reverting", lapsed))).is(t, true)
		expectStatuses(t, s, "p", "reverting: pending pending pending")
		same(t, len(got(s.AbandonedProposals(ctx)).must(t)), 1)
	})
}
