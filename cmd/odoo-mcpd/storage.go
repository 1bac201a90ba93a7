package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"odoo-mcpd/internal/store"
)

// storage is the flags that say where the gateway keeps its state.
type storage struct {
	Data  string `type:"path" default:"${data}" placeholder:"DIR" help:"The folder for the gateway's own data (default: ${data})."`
	Store string `placeholder:"URL" help:"A PostgreSQL database to use instead of SQLite, as postgres://USER@HOST/NAME."`
}

func (s *storage) open(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, s.location())
}

func (s *storage) location() store.Location { return store.Location{Data: s.Data, URL: s.Store} }

func (s *storage) withStore(ctx context.Context, use func(*store.Store) error) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// withStoreAlone is withStore for work during which no gateway may run.
func (s *storage) withStoreAlone(ctx context.Context, use func(*store.Store) error) error {
	db, err := store.OpenAlone(ctx, s.location())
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
