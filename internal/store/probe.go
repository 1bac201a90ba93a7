package store

import (
	"context"
	"crypto/rand"
)

// probeBytes is more than any one call writes.
const probeBytes = 256 << 10

// CheckWritable fails if the store does not take writes, as when its disk is full.
func (s *Store) CheckWritable(ctx context.Context) error {
	// A small write may still fit where a call's did not, so after a failure it takes a large one to pass.
	data := make([]byte, 1)
	if s.appends.failed.Load() || s.writes.failed.Load() {
		data = make([]byte, probeBytes)
		_, _ = rand.Read(data) // never fails, and PostgreSQL cannot compress it
	}
	if _, err := s.appends.exec(ctx, `INSERT INTO probes (data) VALUES ($1)`, data); err != nil {
		return err
	}
	if _, err := s.appends.exec(ctx, `DELETE FROM probes`); err != nil {
		return err
	}
	if len(data) == probeBytes {
		s.appends.failed.Store(false)
		s.writes.failed.Store(false)
	}
	return nil
}
