package store

import (
	"context"
	"database/sql"
)

// Chunk is a part of the work of a step that is an import or a large update.
type Chunk struct {
	Position, Number int
	Request, Outcome string
}

// Work is all that such a step keeps apart from its row.
type Work struct {
	Position int
	// Chunks are the requests of its chunks, in order.
	Chunks []string
	// Report, if not nil, is a file for the person.
	Report []byte
}

// putWork replaces the chunks and the reports of some steps.
func putWork(ctx context.Context, tx *sql.Tx, id string, all []Work) error {
	for _, work := range all {
		_, err := tx.ExecContext(ctx, `DELETE FROM chunks`+ofStep, id, work.Position)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM step_reports`+ofStep, id, work.Position)
		}
		if err == nil && work.Report != nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO step_reports (proposal_id, position, data) VALUES ($1, $2, $3)`,
				id, work.Position, work.Report)
		}
		for number := 0; number < len(work.Chunks) && err == nil; number++ {
			_, err = tx.ExecContext(ctx, `INSERT INTO chunks (proposal_id, position, number, request, outcome)
				VALUES ($1, $2, $3, $4, '{}')`, id, work.Position, number, work.Chunks[number])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Chunk returns one of a step's chunks, which count from 0.
func (s *Store) Chunk(ctx context.Context, id string, position, number int) (Chunk, error) {
	return one(ctx, s.reads, func(c *Chunk) []any { return []any{&c.Position, &c.Number, &c.Request, &c.Outcome} },
		`SELECT position, number, request, outcome FROM chunks`+ofStep+` AND number = $3`, id, position, number)
}

// StepReport returns the report of a step.
func (s *Store) StepReport(ctx context.Context, id string, position int) ([]byte, error) {
	return one(ctx, s.reads, scalar[[]byte], `SELECT data FROM step_reports`+ofStep, id, position)
}

// pruneWork drops the work of the proposals that have ended before any step began.
func (s *Store) pruneWork(ctx context.Context) error {
	const unneeded = ` WHERE proposal_id IN (SELECT id FROM proposals WHERE ` + proposalChangedNothing + `)`
	_, err := s.writes.exec(ctx, `DELETE FROM chunks`+unneeded)
	if err == nil {
		_, err = s.writes.exec(ctx, `DELETE FROM step_reports`+unneeded)
	}
	return err
}
