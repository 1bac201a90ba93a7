package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"
)

// Proposal is a stored list of changes. Package changes gives its statuses and documents their meaning.
type Proposal struct {
	ID                string
	UserID            int64
	Login             string
	ConnectionID, App string
	Title             string
	// Status is as of the moment of reading: one that waits in vain reads as expired, and one whose claim has lapsed
	// while something was being sent as unknown.
	Status                     string
	Revision                   int64
	Automatic                  bool
	RequestDigest, Fingerprint string
	Created, Expires, Decided  time.Time
	Steps                      []Step
}

func (p *Proposal) columns() []any {
	return []any{
		&p.ID, &p.UserID, &p.Login, &p.ConnectionID, &p.App, &p.Title, &p.Status, &p.Revision, &p.Automatic,
		&p.RequestDigest, &p.Fingerprint,
		timeColumn{&p.Created},
		timeColumn{&p.Expires},
		timeColumn{&p.Decided},
	}
}

// Step is one change of a proposal.
type Step struct {
	Position                               int
	Name, Status                           string
	Request, Summary, Fingerprint, Outcome string
	// Progress is empty unless the step has chunks, and has begun.
	Progress string
}

func (s *Step) columns() []any {
	return []any{&s.Position, &s.Name, &s.Status, &s.Request, &s.Summary, &s.Fingerprint, &s.Outcome, &s.Progress}
}

// StepFile is the file that a step carries until its proposal has ended.
type StepFile struct {
	Position int
	Name     string
	Data     []byte
}

// In these fragments, and so in every query that uses one, $1 is the time now.
const (
	proposalAlive = `(proposals.expires > $1 AND EXISTS (SELECT 1 FROM connections
		WHERE connections.id = proposals.connection_id AND ` + connectionLive + `))`
	proposalWaits   = `(status = 'pending' AND ` + proposalAlive + `)`
	proposalLapsed  = `(status = 'pending' AND NOT ` + proposalAlive + `)`
	proposalInDoubt = `(lease <= $1 AND NOT ` + proposalResumable + `)`
	proposalStatus  = `CASE WHEN ` + proposalLapsed + ` THEN 'expired' WHEN ` + proposalInDoubt + ` THEN 'unknown'
		ELSE status END`
	expireProposals = `UPDATE proposals SET status = 'expired', open_seal = NULL WHERE ` + proposalLapsed

	newestFirst = `created DESC, id DESC`
)

const (
	// Under these statuses nothing is on its way to Odoo that must not be sent twice, so another process can go on.
	proposalResumable      = `(status IN ('approved', 'reverting'))`
	proposalChangedNothing = `(status IN ('expired', 'rejected', 'stale', 'failed') AND NOT EXISTS (SELECT 1 FROM steps
		WHERE steps.proposal_id = id AND (steps.status NOT IN ('pending', 'stale', 'failed') OR progress <> '')))`

	ofStep = ` WHERE proposal_id = $1 AND position = $2`
)

// NewProposal is a proposal to be stored, with what is never read back with it.
type NewProposal struct {
	Proposal
	IdempotencyKey string
	Files          []StepFile
	Work           []Work
	// Lease is set for one that is claimed from the start, and zero for one that waits.
	Lease time.Time
	// Limit is how many of the user's proposals may wait.
	Limit int
}

// AddProposal stores a proposal, unless the user has too many waiting,
// or its connection has one with that key or an identical open one.
func (s *Store) AddProposal(ctx context.Context, p NewProposal) (added bool, err error) {
	err = s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, expireProposals+` AND user_id = $2`, at(time.Now()), p.UserID); err != nil {
			return err
		}
		openSeal := sql.NullString{String: p.Fingerprint, Valid: p.Status == "pending"}
		key := sql.NullString{String: p.IdempotencyKey, Valid: p.IdempotencyKey != ""}
		added, err = affectsOne(tx.ExecContext(ctx,
			`INSERT INTO proposals (id, user_id, login, connection_id, app, title, status, revision, automatic,
				asked, seal, created, expires, decided, open_seal, idempotency_key, lease)
			SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17
			WHERE $9 OR (SELECT count(*) FROM proposals WHERE user_id = $2 AND status = 'pending') < $18
			ON CONFLICT DO NOTHING`, append(p.columns(), openSeal, key, at(p.Lease), p.Limit)...))
		if !added {
			return err
		}
		for _, step := range p.Steps {
			_, err := tx.ExecContext(ctx, `INSERT INTO steps (position, name, status, request, summary, fingerprint,
				outcome, progress, proposal_id) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
				append(step.columns(), p.ID)...)
			if err != nil {
				return err
			}
		}
		if err := putWork(ctx, tx, p.ID, p.Work); err != nil {
			return err
		}
		return putFiles(ctx, tx, p.ID, p.Files)
	})
	return added && err == nil, err
}

func affectsOne(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count == 1, err
}

func putFiles(ctx context.Context, tx *sql.Tx, id string, files []StepFile) error {
	for _, file := range files {
		_, err := tx.ExecContext(ctx, `INSERT INTO step_files (proposal_id, position, name, data)
			VALUES ($1, $2, $3, $4) ON CONFLICT (proposal_id, position) DO UPDATE SET name = $3, data = $4`,
			id, file.Position, file.Name, file.Data)
		if err != nil {
			return err
		}
	}
	return nil
}

// proposals reads proposals together with their steps, so that both are as of one moment.
func (s *Store) proposals(ctx context.Context, where, order, limit string, args ...any) ([]Proposal, error) {
	type joined struct {
		Proposal
		step Step
	}
	rows, err := all(ctx, s.reads, func(j *joined) []any { return append(j.columns(), j.step.columns()...) },
		`SELECT p.*, position, name, steps.status, request, summary, fingerprint, outcome, progress
		FROM (SELECT id, user_id, login, connection_id, app, title, `+proposalStatus+` AS status, revision, automatic,
			asked, seal, created, expires, decided FROM proposals WHERE `+where+` ORDER BY `+order+` `+limit+`) AS p
		JOIN steps ON proposal_id = id ORDER BY `+order+`, position`, append([]any{at(time.Now())}, args...)...)
	var found []Proposal
	for _, row := range rows {
		if row.step.Position == 0 {
			found = append(found, row.Proposal)
		}
		found[len(found)-1].Steps = append(found[len(found)-1].Steps, row.step)
	}
	return found, err
}

func (s *Store) oneProposal(ctx context.Context, where string, args ...any) (Proposal, error) {
	found, err := s.proposals(context.WithoutCancel(ctx), where, `id`, `LIMIT 1`, args...)
	if len(found) == 0 {
		return Proposal{}, cmp.Or(err, ErrNotFound)
	}
	return found[0], nil
}

// Proposal returns one of a user's proposals.
func (s *Store) Proposal(ctx context.Context, userID int64, id string) (Proposal, error) {
	return s.oneProposal(ctx, `user_id = $2 AND id = $3`, userID, id)
}

// ProposalByKey returns the proposal that a connection made under an idempotency key.
func (s *Store) ProposalByKey(ctx context.Context, connectionID, key string) (Proposal, error) {
	return s.oneProposal(ctx, `connection_id = $2 AND idempotency_key = $3`, connectionID, key)
}

// OpenProposal returns the connection's unfinished proposal that was made with that fingerprint.
func (s *Store) OpenProposal(ctx context.Context, connectionID, fingerprint string) (Proposal, error) {
	return s.oneProposal(ctx, `connection_id = $2 AND open_seal = $3`, connectionID, fingerprint)
}

// UnsettledProposal returns a recent proposal of the connection that was asked for in the same words, and that a
// repeat could duplicate: its outcome is unknown, or it is a plan or has chunks, and has begun and not ended.
func (s *Store) UnsettledProposal(ctx context.Context, connectionID, asked string) (Proposal, error) {
	return s.oneProposal(ctx, `connection_id = $2 AND asked = $3 AND expires > $1
		AND (status = 'unknown' OR lease <= $1
			OR (title <> '' OR EXISTS (SELECT 1 FROM chunks WHERE proposal_id = id))
				AND (status IN ('approved', 'applying') OR status = 'pending' AND revision > 0))`,
		connectionID, asked)
}

// WaitingProposals lists the proposals that wait for a user, oldest first.
func (s *Store) WaitingProposals(ctx context.Context, userID int64) ([]Proposal, error) {
	return s.proposals(ctx, `user_id = $2 AND `+proposalWaits, `created, id`, ``, userID)
}

// CountWaitingProposals counts what WaitingProposals lists.
func (s *Store) CountWaitingProposals(ctx context.Context, userID int64) (int, error) {
	return one(ctx, s.reads, scalar[int], `SELECT count(*) FROM proposals WHERE user_id = $2 AND `+proposalWaits,
		at(time.Now()), userID)
}

// PastProposals lists a page of a user's proposals that wait no longer, newest first.
func (s *Store) PastProposals(ctx context.Context, userID int64, limit, offset int) ([]Proposal, error) {
	return s.proposals(ctx, `user_id = $2 AND NOT `+proposalWaits, newestFirst, `LIMIT $3 OFFSET $4`,
		userID, limit, offset)
}

// ConnectionProposals lists a connection's latest proposals, newest first.
func (s *Store) ConnectionProposals(ctx context.Context, connectionID string, limit int) ([]Proposal, error) {
	return s.proposals(ctx, `connection_id = $2`, newestFirst, `LIMIT $3`, connectionID, limit)
}

// AbandonedProposals lists those whose process has gone at a point from which another can go on.
func (s *Store) AbandonedProposals(ctx context.Context) ([]Proposal, error) {
	return s.proposals(ctx, proposalResumable+` AND lease <= $1`, `id`, ``)
}

// StepFile returns the file of a step of an unfinished proposal.
func (s *Store) StepFile(ctx context.Context, id string, position int) (StepFile, error) {
	return one(ctx, s.reads, func(f *StepFile) []any { return []any{&f.Position, &f.Name, &f.Data} },
		`SELECT position, name, data FROM step_files`+ofStep, id, position)
}

// PruneProposals drops the files and chunks that no proposal needs, and the proposals made before a time that never
// changed anything. One that needs input and was never decided on was never sent.
func (s *Store) PruneProposals(ctx context.Context, before time.Time) error {
	now := at(time.Now())
	if _, err := s.writes.exec(ctx, expireProposals, now); err != nil {
		return err
	}
	if _, err := s.writes.exec(ctx, `DELETE FROM step_files WHERE NOT EXISTS (SELECT 1 FROM proposals
		WHERE id = proposal_id AND (status IN ('pending', 'approved') OR lease > $1))`, now); err != nil {
		return err
	}
	if err := s.pruneWork(ctx); err != nil {
		return err
	}
	_, err := s.writes.exec(ctx, `DELETE FROM proposals
		WHERE created < $1 AND (status = 'needs_input' AND decided IS NULL OR `+proposalChangedNothing+`)`, at(before))
	return err
}
