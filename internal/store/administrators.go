package store

import "context"

// WasAdministrator reports whether a console session's person was an administrator when Odoo last confirmed them.
func (s *Store) WasAdministrator(ctx context.Context, connectionID string) (bool, error) {
	return one(ctx, s.reads, scalar[bool],
		`SELECT EXISTS (SELECT 1 FROM administrator_sessions WHERE connection_id = $1)`, connectionID)
}

// SetAdministrator sets what WasAdministrator reports. It writes only if that changes.
func (s *Store) SetAdministrator(ctx context.Context, connectionID string, is bool) error {
	was, err := s.WasAdministrator(ctx, connectionID)
	switch {
	case err != nil || was == is:
	case is:
		_, err = s.writes.exec(ctx, `INSERT INTO administrator_sessions (connection_id)
			SELECT id FROM connections WHERE id = $1 ON CONFLICT DO NOTHING`, connectionID)
	default:
		_, err = s.writes.exec(ctx, `DELETE FROM administrator_sessions WHERE connection_id = $1`, connectionID)
	}
	return err
}
