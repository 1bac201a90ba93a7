package store

import (
	"context"
	"database/sql"
	"time"
)

// Proposal is a stored change. Package changes gives its statuses and documents their meaning.
type Proposal struct {
	ID                string
	UserID            int64
	Login             string
	ConnectionID, App string
	// Status is as of the moment of reading: one that waits in vain reads as expired, and a lapsed claim as unknown.
	Status                     string
	Automatic                  bool
	Request, Summary, Outcome  string
	RequestDigest, Fingerprint string
	Created, Expires, Decided  time.Time
}

func (p *Proposal) columns() []any {
	return []any{
		&p.ID, &p.UserID, &p.Login, &p.ConnectionID, &p.App, &p.Status, &p.Automatic, &p.Request, &p.Summary,
		&p.Outcome,
		&p.RequestDigest, &p.Fingerprint,
		timeColumn{&p.Created},
		timeColumn{&p.Expires},
		timeColumn{&p.Decided},
	}
}

// In these fragments, and so in every query that uses one, $1 is the time now.
const (
	proposalAlive = `(proposals.expires > $1 AND EXISTS (SELECT 1 FROM connections
		WHERE connections.id = proposals.connection_id AND ` + connectionLive + `))`
	proposalWaits  = `(status = 'pending' AND ` + proposalAlive + `)`
	proposalLapsed = `(status = 'pending' AND NOT ` + proposalAlive + `)`
	proposalStatus = `CASE WHEN ` + proposalLapsed + ` THEN 'expired' WHEN lease <= $1 THEN 'unknown' ELSE status END`
	fromProposals  = `SELECT id, user_id, login, connection_id, app, ` + proposalStatus +
		`, automatic, request, summary, outcome,
		asked, seal, created, expires, decided FROM proposals `
	expireProposals = `UPDATE proposals SET status = 'expired', open_seal = NULL WHERE ` + proposalLapsed
)

// NewProposal is a proposal to be stored, with what is never read back with it.
type NewProposal struct {
	Proposal
	IdempotencyKey string
	File           []byte
	// Lease is set for one that is claimed from the start, and zero for one that waits.
	Lease time.Time
	// Limit is how many of the user's proposals may wait.
	Limit int
}

// AddProposal stores a proposal, unless the user has too many waiting,
// or its connection has one with that key or an identical open one.
func (s *Store) AddProposal(ctx context.Context, p NewProposal) (added bool, err error) {
	now, waits := at(time.Now()), p.Lease.IsZero()
	err = s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, expireProposals+` AND user_id = $2`, now, p.UserID); err != nil {
			return err
		}
		result, err := tx.ExecContext(ctx,
			`INSERT INTO proposals (id, user_id, login, connection_id, app, status, automatic,
				request, summary, outcome, asked, seal, created, expires, decided, open_seal, idempotency_key, lease)
			SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18
			WHERE $7 OR (SELECT count(*) FROM proposals WHERE user_id = $2 AND status = 'pending') < $19
			ON CONFLICT DO NOTHING`,
			append(p.columns(), sql.NullString{
				String: p.Fingerprint, Valid: waits,
			}, sql.NullString{String: p.IdempotencyKey, Valid: p.IdempotencyKey != ""}, at(p.Lease), p.Limit)...)
		if err != nil {
			return err
		}
		count, err := result.RowsAffected()
		if added = count == 1; added && waits && p.File != nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO proposal_files (proposal_id, data) VALUES ($1, $2)`, p.ID, p.File)
		}
		return err
	})
	return added, err
}

func (s *Store) oneProposal(ctx context.Context, where string, args ...any) (Proposal, error) {
	return one(ctx, s.reads, (*Proposal).columns, fromProposals+where, append([]any{at(time.Now())}, args...)...)
}

func (s *Store) proposals(ctx context.Context, where string, args ...any) ([]Proposal, error) {
	return all(ctx, s.reads, (*Proposal).columns, fromProposals+where, append([]any{at(time.Now())}, args...)...)
}

// Proposal returns one of a user's proposals.
func (s *Store) Proposal(ctx context.Context, userID int64, id string) (Proposal, error) {
	return s.oneProposal(ctx, `WHERE user_id = $2 AND id = $3`, userID, id)
}

// ProposalByKey returns the proposal that a connection made under an idempotency key.
func (s *Store) ProposalByKey(ctx context.Context, connectionID, key string) (Proposal, error) {
	return s.oneProposal(ctx, `WHERE connection_id = $2 AND idempotency_key = $3`, connectionID, key)
}

// OpenProposal returns the connection's undecided proposal with that fingerprint.
func (s *Store) OpenProposal(ctx context.Context, connectionID, fingerprint string) (Proposal, error) {
	return s.oneProposal(ctx, `WHERE connection_id = $2 AND open_seal = $3`, connectionID, fingerprint)
}

// UnknownProposal returns a recent proposal of the connection that was asked for in the same words,
// and whose outcome is unknown.
func (s *Store) UnknownProposal(ctx context.Context, connectionID, asked string) (Proposal, error) {
	return s.oneProposal(
		ctx, `WHERE connection_id = $2 AND asked = $3 AND expires > $1 AND (status = 'unknown' OR lease <= $1) LIMIT 1`,
		connectionID, asked,
	)
}

// WaitingProposals lists the proposals that wait for a user, oldest first.
func (s *Store) WaitingProposals(ctx context.Context, userID int64) ([]Proposal, error) {
	return s.proposals(ctx, `WHERE user_id = $2 AND `+proposalWaits+` ORDER BY created, id`, userID)
}

// CountWaitingProposals counts what WaitingProposals lists.
func (s *Store) CountWaitingProposals(ctx context.Context, userID int64) (int, error) {
	return one(ctx, s.reads, scalar[int], `SELECT count(*) FROM proposals WHERE user_id = $2 AND `+proposalWaits,
		at(time.Now()), userID)
}

// PastProposals lists a page of a user's proposals that wait no longer, newest first.
func (s *Store) PastProposals(ctx context.Context, userID int64, limit, offset int) ([]Proposal, error) {
	return s.proposals(ctx, `WHERE user_id = $2 AND NOT `+proposalWaits+
		` ORDER BY created DESC, id DESC LIMIT $3 OFFSET $4`, userID, limit, offset)
}

// ConnectionProposals lists a connection's latest proposals, newest first.
func (s *Store) ConnectionProposals(ctx context.Context, connectionID string, limit int) ([]Proposal, error) {
	return s.proposals(ctx, `WHERE connection_id = $2 ORDER BY created DESC, id DESC LIMIT $3`, connectionID, limit)
}

// ProposalFile returns the file that an undecided proposal carries.
func (s *Store) ProposalFile(ctx context.Context, id string) ([]byte, error) {
	return one(ctx, s.reads, scalar[[]byte], `SELECT data FROM proposal_files WHERE proposal_id = $1`, id)
}

// ClaimProposal moves a proposal from one status to another, under a lease. Of all who try, one succeeds.
func (s *Store) ClaimProposal(ctx context.Context, id, from, to string, lease time.Time) (claimed bool, err error) {
	count, err := s.writes.exec(ctx,
		`UPDATE proposals SET status = $4, lease = $5 WHERE id = $2 AND status = $3 AND NOT `+proposalLapsed,
		at(time.Now()), id, from, to, at(lease))
	return count == 1, err
}

// RenewProposalLease tells readers that the holder of a claim is still at work.
func (s *Store) RenewProposalLease(ctx context.Context, id string, lease time.Time) error {
	_, err := s.appends.exec(ctx, `UPDATE proposals SET lease = $2 WHERE id = $1 AND lease IS NOT NULL`, id, at(lease))
	return err
}

// SettleProposal moves a proposal from one status to another with its outcome, and ends any claim.
// One that failed or went stale gives up its idempotency key, so that it can be tried again.
func (s *Store) SettleProposal(ctx context.Context, id, from, to, outcome string) (settled bool, err error) {
	err = s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `UPDATE proposals SET status = $4, outcome = $5, lease = NULL,
				decided = CASE WHEN $4 = 'pending' THEN NULL ELSE coalesce(decided, $1) END,
				open_seal = CASE WHEN $4 = 'pending' THEN open_seal END,
				idempotency_key = CASE WHEN $4 NOT IN ('failed', 'stale') THEN idempotency_key END
			WHERE id = $2 AND status = $3 AND NOT `+proposalLapsed, at(time.Now()), id, from, to, outcome)
		if err != nil {
			return err
		}
		count, err := result.RowsAffected()
		if settled = count == 1; settled && to != "pending" {
			_, err = tx.ExecContext(ctx, `DELETE FROM proposal_files WHERE proposal_id = $1`, id)
		}
		return err
	})
	return settled, err
}

// PruneProposals drops the files that no proposal needs, and the proposals made before a time that never changed
// anything.
func (s *Store) PruneProposals(ctx context.Context, before time.Time) error {
	now := at(time.Now())
	if _, err := s.writes.exec(ctx, expireProposals, now); err != nil {
		return err
	}
	if _, err := s.writes.exec(ctx, `DELETE FROM proposal_files WHERE NOT EXISTS
		(SELECT 1 FROM proposals WHERE id = proposal_id AND (status = 'pending' OR lease > $1))`, now); err != nil {
		return err
	}
	_, err := s.writes.exec(ctx,
		`DELETE FROM proposals WHERE created < $1 AND status IN ('expired', 'rejected', 'stale', 'failed')`, at(before))
	return err
}
