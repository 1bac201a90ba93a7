package store

import (
	"context"
	"time"
)

// SharedMemory stands in for the user of a note that everyone's AI apps read.
const SharedMemory = 0

// Memory is a note for AI apps.
type Memory struct {
	ID, UserID int64
	Text       string
	UpdatedAt  time.Time
}

func (m *Memory) columns() []any { return []any{&m.ID, &m.UserID, &m.Text, timeColumn{&m.UpdatedAt}} }

// Memories lists a user's notes and the shared ones, newest first.
func (s *Store) Memories(ctx context.Context, userID int64) ([]Memory, error) {
	return all(ctx, s.reads, (*Memory).columns,
		`SELECT id, user_id, text, updated_at FROM memories WHERE user_id IN ($1, 0) ORDER BY updated_at DESC, id DESC`,
		userID)
}

// HasMemories reports whether Memories would list any.
func (s *Store) HasMemories(ctx context.Context, userID int64) (bool, error) {
	return one(ctx, s.reads, scalar[bool], `SELECT EXISTS (SELECT 1 FROM memories WHERE user_id IN ($1, 0))`, userID)
}

// AddMemory stores a note, unless its user has limit notes already.
func (s *Store) AddMemory(ctx context.Context, m Memory, limit int) (added bool, err error) {
	rows, err := s.writes.exec(ctx, `INSERT INTO memories (user_id, text, updated_at)
		SELECT $1, $2, $3 WHERE (SELECT count(*) FROM memories WHERE user_id = $1) < $4`, m.UserID, m.Text,
		at(m.UpdatedAt), limit)
	return rows > 0, err
}

// UpdateMemory rewrites a note, if it is its user's.
func (s *Store) UpdateMemory(ctx context.Context, m Memory) (found bool, err error) {
	rows, err := s.writes.exec(ctx, `UPDATE memories SET text = $3, updated_at = $4 WHERE id = $1 AND user_id = $2`,
		m.ID, m.UserID, m.Text, at(m.UpdatedAt))
	return rows > 0, err
}

// DeleteMemory deletes a note, if it is the user's.
func (s *Store) DeleteMemory(ctx context.Context, id, userID int64) (found bool, err error) {
	rows, err := s.writes.exec(ctx, `DELETE FROM memories WHERE id = $1 AND user_id = $2`, id, userID)
	return rows > 0, err
}
