package audit

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// Actor is who changes the configuration, and from where.
type Actor struct {
	UserID int64
	Login  string
	// Via is the console or the command line.
	Via     string
	Address netip.Addr
}

// Configure is [settings.Source.Update], and logs what it changed, even while logging is off.
func (l *Log) Configure(
	ctx context.Context, source *settings.Source, actor Actor, edit func(*settings.Config) error,
) error {
	var before flatConfig
	var edited *settings.Config
	err := source.Update(ctx, func(config *settings.Config) (err error) {
		if before, err = flattenConfig(config); err != nil {
			return err
		}
		edited = config
		return edit(config)
	})
	if err != nil {
		return err
	}
	after, err := flattenConfig(edited)
	if err != nil {
		return err
	}
	return l.RecordAdmin(ctx, actor, before.changesTo(after)...)
}

// RecordAdmin logs what an administrator did, one line for each thing, even while logging is off.
func (l *Log) RecordAdmin(ctx context.Context, actor Actor, lines ...string) error {
	if len(lines) == 0 {
		return nil
	}
	err := l.store.AppendLog(context.WithoutCancel(ctx), store.LogEntry{
		Time: time.Now(), Event: string(Configuration), UserID: actor.UserID, Login: truncate(actor.Login),
		App: actor.Via, Address: store.AddressText(actor.Address), Outcome: "ok", Detail: strings.Join(lines, "\n"),
	})
	if err != nil {
		return fmt.Errorf("the change was made, but could not be logged: %w", err)
	}
	return nil
}

// Prune deletes the entries that are older than the configuration keeps them.
func (l *Log) Prune(ctx context.Context, config *settings.Config) error {
	if config.LogRetentionDays == 0 {
		return nil
	}
	return l.store.PruneLog(ctx, time.Now().AddDate(0, 0, -config.LogRetentionDays))
}
