package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"odoo-mcpd/internal/store"
)

// storeFlags say where the gateway keeps its state.
type storeFlags struct {
	Data  string `type:"path" default:"${data}" placeholder:"DIR" help:"The folder for the gateway's own data (default: ${data})."`
	Store string `placeholder:"URL" help:"A PostgreSQL database to use instead of SQLite, as postgres://USER@HOST/NAME."`
}

func (s *storeFlags) open(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, s.location())
}

func (s *storeFlags) location() store.Location { return store.Location{Data: s.Data, URL: s.Store} }

func (s *storeFlags) withStore(ctx context.Context, use func(*store.Store) error) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// withExclusiveStore is withStore for work during which no gateway may run.
func (s *storeFlags) withExclusiveStore(ctx context.Context, use func(*store.Store) error) error {
	db, err := store.OpenExclusive(ctx, s.location())
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// defaultDataFolder does not depend on the working directory,
// so that `config apply` and `serve` agree wherever they run.
func defaultDataFolder() string {
	home, _ := os.UserConfigDir() // for a user without a home, the working directory
	return filepath.Join(home, "odoo-mcpd")
}
