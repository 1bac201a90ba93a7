package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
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
func (c *backupCommand) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withStore(ctx, func(db *store.Store) error {
		// A nightly backup of the wrong folder must not look like a success.
		if held, err := db.HasData(ctx); err != nil {
			return err
		} else if !held {
			return errors.New("the store is empty, so there is nothing to back up: " +
				"give the same --data and --store as to serve")
		}
		if err := db.Backup(ctx, c.File); err != nil {
			return err
		}
		_, err := fmt.Printf("Wrote %s. It does not hold the sealing key: keep a copy of %s in another place.\n",
			c.File, flags.keyFile())
		return err
	})
}

type restoreCommand struct {
	File  *os.File `arg:"" help:"A file made by backup, or - for standard input."`
	Force bool     `env:"-" help:"Replace what the store holds."`
	From  string   `env:"-" placeholder:"URL" help:"For a move, the PostgreSQL database that the backup was made of."`
}

// Run restores the backup, whole or not at all.
func (c *restoreCommand) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withExclusiveStore(ctx, func(db *store.Store) error {
		source, err := c.openSource(ctx, flags, db)
		if err != nil {
			return err
		}
		err = c.restore(ctx, db, source)
		if source != nil {
			err = errors.Join(err, source.Close())
		}
		if err != nil {
			return err
		}
		if err := secrets.CheckKey(ctx, db, flags.Data); err != nil && !errors.Is(err, secrets.ErrNoKeyYet) {
			fmt.Printf("The gateway will not start yet: %v.\n", err)
		}
		return nil
	})
}

// openSource opens the store that the data is being moved from, or returns nil for an ordinary restore.
// Without --from, a move goes from the data folder's SQLite store to an empty PostgreSQL database.
func (c *restoreCommand) openSource(ctx context.Context, flags *storeFlags, target *store.Store) (*store.Store, error) {
	from := store.Location{Data: flags.Data, URL: c.From}
	if c.From == "" {
		if held, err := target.HasData(ctx); err != nil || held || flags.Store == "" || !store.HasSQLite(flags.Data) {
			return nil, err
		}
	}
	source, err := store.OpenExclusive(ctx, from)
	switch {
	case err == nil:
		return source, nil
	case c.From != "":
		return nil, fmt.Errorf("nothing was restored, since --from cannot be opened: %w", err)
	}
	fmt.Printf("The SQLite store cannot show that nothing has happened since the backup: %v.\n", err)
	return nil, nil
}

func (c *restoreCommand) restore(ctx context.Context, db, source *store.Store) error {
	switch moved, err := db.Restore(ctx, c.File, store.RestoreOptions{Overwrite: c.Force, Source: source}); {
	case errors.Is(err, store.ErrHasData):
		return fmt.Errorf("%w: add --force to replace it with the backup", err)
	case err != nil:
		return fmt.Errorf("nothing was restored from %s: %w", c.File.Name(), err)
	case moved:
		fmt.Println("Restored. Nothing has happened since the backup, so apps stay connected and proposals still wait.")
		return source.MarkMoved(ctx)
	}
	fmt.Println("Restored. Apps and keys are paused, since some may have been revoked after the backup: " +
		"people sign in to the console and resume theirs.\n" +
		"Proposals that were waiting are now unknown, since they may have been applied.\n" +
		"Settings and blocks are those of the backup: repeat any later change.")
	return nil
}

func (s *storeFlags) keyFile() string { return filepath.Join(s.Data, secrets.KeyFile) }
