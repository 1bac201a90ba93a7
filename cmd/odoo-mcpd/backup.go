package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"odoo-mcpd/internal/secrets"
	"odoo-mcpd/internal/store"
)

// storeCommands are the commands that work on the store as a whole.
type storeCommands struct {
	Backup  backupCommand  `cmd:"" help:"Write the store to a new file, without the sealing key. The gateway may be running."`
	Restore restoreCommand `cmd:"" help:"Fill the store from a backup. The gateway must be stopped."`
	Key     keyCommand     `cmd:"" help:"Manage the key that seals Odoo credentials and secret settings."`
}

type backupCommand struct {
	File string `arg:"" type:"path" help:"The file to make."`
}

// Run writes the backup.
func (c *backupCommand) Run(ctx context.Context, at *storage) error {
	return at.withStore(ctx, func(db *store.Store) error {
		// A nightly backup of the wrong folder must not look like a success.
		if held, err := db.HoldsData(ctx); err != nil {
			return err
		} else if !held {
			return errors.New("the store is empty, so there is nothing to back up: give the same --data and --store as to serve")
		}
		if err := db.Backup(ctx, c.File); err != nil {
			return err
		}
		_, err := fmt.Printf("Wrote %s. It does not hold the sealing key: keep a copy of %s in another place.\n", c.File, at.keyFile())
		return err
	})
}

type restoreCommand struct {
	File  *os.File `arg:"" help:"A file made by backup, or - for standard input."`
	Force bool     `env:"-" help:"Replace what the store holds."`
}

// Run restores the backup, whole or not at all.
func (c *restoreCommand) Run(ctx context.Context, at *storage) error {
	return at.withStoreAlone(ctx, func(db *store.Store) error {
		if err := db.Restore(ctx, c.File, c.Force); errors.Is(err, store.ErrHoldsData) {
			return fmt.Errorf("%w: add --force to replace it with the backup", err)
		} else if err != nil {
			return fmt.Errorf("nothing was restored from %s: %w", c.File.Name(), err)
		}
		fmt.Println("Restored. Proposals that were waiting have expired. Apps that were disconnected since the backup are connected again.")
		if err := secrets.CheckKey(ctx, db, at.Data); err != nil && !errors.Is(err, secrets.ErrNoKeyYet) {
			fmt.Printf("The gateway will not start yet: %v.\n", err)
		}
		return nil
	})
}

func (s *storage) keyFile() string { return filepath.Join(s.Data, secrets.KeyFile) }
