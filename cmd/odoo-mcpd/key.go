package main

import (
	"context"
	"fmt"

	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

type keyCommand struct {
	Replace replaceKeyCommand `cmd:"" help:"Seal the store under a new key. The gateway must be stopped."`
}

type replaceKeyCommand struct {
	EndConnections bool `env:"-" help:"Sign everyone out, disconnect every app and forget brave_api_key. This needs no old key."`
}

// Run replaces the key.
func (c *replaceKeyCommand) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withExclusiveStore(ctx, func(db *store.Store) error {
		if err := secrets.ReplaceKey(ctx, db, flags.Data, c.EndConnections, settings.ReencryptSecrets); err != nil {
			return err
		}
		_, err := fmt.Printf("The new key is in %s. Copy it to every replica, and make a new backup: "+
			"earlier ones need the old key.\n", flags.keyFile())
		return err
	})
}
