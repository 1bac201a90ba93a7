package settings

import (
	"context"
	"errors"
	"sync/atomic"

	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

// Source hands out the configuration in the store.
type Source struct {
	store *store.Store
	// keyDir is the folder of the sealing key, if it is known.
	keyDir string
	latest atomic.Pointer[snapshot]
}

type snapshot struct {
	revision int64
	config   *Config
}

// NewSource returns the source of a store's configuration.
func NewSource(s *store.Store) *Source { return &Source{store: s} }

// Current returns the configuration as it is now, whichever process changed it last.
// The pointer stays the same for as long as the configuration does.
func (s *Source) Current(ctx context.Context) (*Config, error) {
	revision, err := s.store.ConfigRevision(ctx)
	if err != nil {
		return nil, err
	}
	if known := s.latest.Load(); known != nil && known.revision == revision {
		return known.config, nil
	}
	stored, err := s.store.Config(ctx)
	if err != nil {
		return nil, err
	}
	config, err := decode(stored.Document)
	if err != nil {
		return nil, err
	}
	s.latest.Store(&snapshot{stored.Revision, config})
	return config, nil
}

// WithKeyDir lets Update encrypt secret settings, under the key in a data folder.
// The key is not needed until an edit gives one.
func (s *Source) WithKeyDir(dir string) *Source {
	return &Source{store: s.store, keyDir: dir}
}

var errNeedsKey = errors.New("a secret setting cannot be stored without the sealing key")

// Update stores what edit makes of a private copy of the configuration, if that is valid. edit may run twice.
func (s *Source) Update(ctx context.Context, edit func(*Config) error) error {
	err := s.update(ctx, edit, nil)
	if !errors.Is(err, errNeedsKey) || s.keyDir == "" {
		return err
	}
	// Opening the key writes to the store, so it cannot happen inside the edit's transaction.
	key, err := secrets.OpenKey(ctx, s.store, s.keyDir)
	if err != nil {
		return err
	}
	return s.update(ctx, edit, key)
}

func (s *Source) update(ctx context.Context, edit func(*Config) error, key *secrets.Key) error {
	return s.store.UpdateConfig(ctx, func(document string) (string, error) {
		config, err := decode(document)
		if err != nil {
			return "", err
		}
		before := config.Settings
		if err = edit(config); err == nil {
			err = config.normalize()
		}
		if err != nil {
			return "", err
		}
		if !config.encryptSecrets(before, key) {
			return "", errNeedsKey
		}
		return encode(config)
	})
}
