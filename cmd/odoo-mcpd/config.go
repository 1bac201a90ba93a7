package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/user"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

type configCommand struct {
	Apply  applyCommand  `cmd:"" help:"Set the settings that a file names, and replace the lists that it contains."`
	Export exportCommand `cmd:"" help:"Print the settings and policy, without secrets."`
}

type applyCommand struct {
	File *os.File `arg:"" help:"A YAML file, or - for standard input."`
}

// Run applies the file, whole or not at all.
func (c *applyCommand) Run(ctx context.Context, flags *storeFlags) error {
	file, err := io.ReadAll(io.LimitReader(c.File, settings.MaxFileBytes+1))
	if err != nil {
		return err
	}
	actor := audit.Actor{Via: "command line"}
	if operator, err := user.Current(); err == nil {
		actor.Login = operator.Username
	}
	return flags.withStore(ctx, func(db *store.Store) error {
		var applied *settings.Config
		merge := func(config *settings.Config) error {
			applied = config
			return config.Apply(file)
		}
		err := audit.New(db).Configure(ctx, settings.NewSource(db).WithKeyDir(flags.Data), actor, merge)
		if fault.Is(err, fault.Invalid) {
			return fmt.Errorf("nothing was changed. %s:\n%w", c.File.Name(), err)
		} else if err != nil {
			return err
		}
		// An earlier release may have stored such rules, in a list that this file leaves alone.
		for _, group := range applied.AccessGroups {
			for _, note := range group.Ineffective() {
				fmt.Fprintf(os.Stderr, "Note on %s: %s\n", group.Name, note)
			}
		}
		_, err = fmt.Printf("Applied %s to %s.\n", c.File.Name(), flags.Data)
		return err
	})
}

type exportCommand struct{}

// Run prints the configuration.
func (exportCommand) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withStore(ctx, func(db *store.Store) error {
		config, err := settings.NewSource(db).Current(ctx)
		if err != nil {
			return err
		}
		file, err := config.Export()
		if err == nil {
			_, err = os.Stdout.Write(file)
		}
		return err
	})
}
