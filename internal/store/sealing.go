package store

import (
	"context"
	"database/sql"
)

// SealingKey returns the fingerprint of the key that the store is sealed under, or "" before the first start.
func (s *Store) SealingKey(ctx context.Context) (string, error) {
	return one(ctx, s.reads, scalar[string], `SELECT coalesce(max(fingerprint), '') FROM sealing_key`)
}

// InitSealingKey notes a key's fingerprint, unless the store has one.
func (s *Store) InitSealingKey(ctx context.Context, fingerprint string) error {
	_, err := s.writes.exec(ctx, `INSERT INTO sealing_key (id, fingerprint) VALUES (1, $1) ON CONFLICT DO NOTHING`,
		fingerprint)
	return err
}

// ReplaceSealingKey notes another key, and passes every credential through reencrypt and the configuration through
// edit, in one transaction. If reencrypt is nil, it deletes the credentials and their connections.
func (s *Store) ReplaceSealingKey(
	ctx context.Context, fingerprint string, reencrypt func(Credential) ([]byte, error),
	edit func(document string) (string, error),
) error {
	return s.writes.transactWithoutTimeout(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx,
			`INSERT INTO sealing_key (id, fingerprint) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET fingerprint = $1`,
			fingerprint)
		if err == nil {
			err = updateConfig(ctx, tx, edit)
		}
		if err != nil {
			return err
		}
		if reencrypt != nil {
			return reencryptCredentials(ctx, tx, reencrypt)
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM credentials`)
		return err
	})
}

func reencryptCredentials(ctx context.Context, tx *sql.Tx, reencrypt func(Credential) ([]byte, error)) error {
	rows, err := tx.QueryContext(ctx, `SELECT `+credentialColumns+` FROM credentials`)
	if err != nil {
		return err
	}
	credentials, err := scanAll(rows, (*Credential).columns)
	if err != nil {
		return err
	}
	for _, credential := range credentials {
		sealed, err := reencrypt(credential)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE credentials SET sealed = $2 WHERE id = $1`, credential.ID, sealed)
		if err != nil {
			return err
		}
	}
	return nil
}
