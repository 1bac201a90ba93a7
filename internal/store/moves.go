package store

import (
	"context"
	"database/sql"
	"time"
)

// Move takes a proposal from one status to another, together with some of its steps.
type Move struct {
	ID, From, To string
	// Revision is the one at which the proposal was read.
	Revision int64
	// Lease is how long the proposal is claimed for. If it is zero, any claim ends.
	Lease time.Time
	// NeedsLease makes the move fail if the present claim has lapsed.
	NeedsLease bool
	// Fingerprint, Expires and Automatic replace the proposal's.
	Fingerprint string
	Expires     time.Time
	Automatic   bool
	// FreesKey gives up the idempotency key, so that the request can be tried again.
	FreesKey bool
	// Steps get their status, outcome and progress, Summaries their summary and fingerprint, and Requests their request.
	Steps, Summaries, Requests []Step
	// Chunks get their outcome.
	Chunks []Chunk
	Files  []StepFile
	Work   []Work
}

// MoveProposal makes a move whole or not at all. Of all who try one from the same revision, one succeeds.
func (s *Store) MoveProposal(ctx context.Context, m Move) (moved bool, err error) {
	open := m.To == "pending" || m.To == "approved" || m.To == "applying"
	err = s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		moved, err = affectsOne(tx.ExecContext(ctx, `UPDATE proposals
			SET status = $4, revision = revision + 1, lease = $6, seal = $8, expires = $9, automatic = $10,
				decided = CASE WHEN NOT $11 THEN coalesce(decided, $1) END,
				open_seal = CASE WHEN $11 THEN open_seal END,
				idempotency_key = CASE WHEN NOT $12 THEN idempotency_key END
			WHERE id = $2 AND revision = $5 AND (NOT $7 OR lease > $1)
				AND $3 IN (CASE WHEN `+proposalLapsed+` THEN 'expired' ELSE status END, `+proposalStatus+`)`,
			at(time.Now()), m.ID, m.From, m.To, m.Revision, at(m.Lease), m.NeedsLease, m.Fingerprint, at(m.Expires),
			m.Automatic, open, m.FreesKey))
		if !moved {
			return err
		}
		if err := m.updateSteps(ctx, tx); err != nil {
			return err
		}
		if open {
			return putFiles(ctx, tx, m.ID, m.Files)
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM step_files WHERE proposal_id = $1`, m.ID)
		return err
	})
	return moved && err == nil, err
}

func (m Move) updateSteps(ctx context.Context, tx *sql.Tx) (err error) {
	update := func(query string, position int, values ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, query, append([]any{m.ID, position}, values...)...)
		}
	}
	for _, step := range m.Steps {
		update(`UPDATE steps SET status = $3, outcome = $4, progress = $5`+ofStep,
			step.Position, step.Status, step.Outcome, step.Progress)
	}
	for _, step := range m.Summaries {
		update(`UPDATE steps SET summary = $3, fingerprint = $4`+ofStep, step.Position, step.Summary, step.Fingerprint)
	}
	for _, step := range m.Requests {
		update(`UPDATE steps SET request = $3`+ofStep, step.Position, step.Request)
	}
	for _, chunk := range m.Chunks {
		update(`UPDATE chunks SET outcome = $4`+ofStep+` AND number = $3`, chunk.Position, chunk.Number, chunk.Outcome)
	}
	if err != nil {
		return err
	}
	return putWork(ctx, tx, m.ID, m.Work)
}

// CompleteStep replaces a step's outcome, unless that is no longer what it was. It is no move, so it stands in the way
// of no decision that is being made on the other steps.
func (s *Store) CompleteStep(ctx context.Context, id string, position int, was, outcome string) error {
	_, err := s.writes.exec(ctx, `UPDATE steps SET outcome = $4
		WHERE proposal_id = $1 AND position = $2 AND outcome = $3`, id, position, was, outcome)
	return err
}

// RenewProposalLease tells readers that the holder of a claim is still at work. A claim that has lapsed stays so,
// since somebody may have been told that the outcome is unknown.
func (s *Store) RenewProposalLease(ctx context.Context, id string, lease time.Time) error {
	_, err := s.appends.exec(ctx, `UPDATE proposals SET lease = $2 WHERE id = $1 AND lease > $3`,
		id, at(lease), at(time.Now()))
	return err
}
