package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresTimeout is how long a call waits for the database before it fails.
const postgresTimeout = 10 * time.Second

// The advisory locks. Their first key is "mcpd" in ASCII.
const (
	// Every connection holds the shared lock, unless one holds the exclusive lock.
	sharedLock    = `SELECT pg_try_advisory_lock_shared(1835233380, 1)`
	exclusiveLock = `SELECT pg_try_advisory_lock(1835233380, 1)`
	// With writeLock, READ COMMITTED is enough: each later statement sees every earlier write.
	writeLock = `SELECT pg_advisory_xact_lock(1835233380, 2)`
)

// The settings of sessions. The server ends one whose replica vanished while it held a lock.
const (
	everySession  = `SET default_transaction_isolation = 'read committed';`
	writeSession  = `SET idle_in_transaction_session_timeout = '8s'`
	lockSession   = `SET idle_in_transaction_session_timeout = '10min'`
	appendSession = `SET synchronous_commit = off`
)

var postgresDialect = dialect{
	migrations: "postgres",
	// The tallies are in the backup. Counting them anew, in one transaction, would take quadratic time.
	beforeLoad: `ALTER TABLE log DISABLE TRIGGER log_count`,
	afterLoad: `ALTER TABLE log ENABLE TRIGGER log_count;
		SELECT setval(pg_get_serial_sequence('log', 'id'), max(id)) FROM log;
		SELECT setval(pg_get_serial_sequence('log_inbox', 'id'), max(id)) FROM log_inbox;
		SELECT setval(pg_get_serial_sequence('memories', 'id'), max(id)) FROM memories;
		ANALYZE log`,
}

func openPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := postgresConfig(address)
	if err != nil {
		return nil, err
	}
	s := &Store{
		dialect: &postgresDialect, localLocks: newLocalLocks(),
		reads:   postgresPool(config, 8, sharedLock, ""),
		writes:  postgresPool(config, 1, sharedLock, writeSession),
		appends: postgresPool(config, 4, sharedLock, appendSession),
		locks:   postgresPool(config, 8, sharedLock, lockSession),
	}
	s.writes.lock = writeLock
	return postgresOpened(s.migrate(ctx))
}

func openPostgresExclusive(ctx context.Context, address string) (*Store, error) {
	config, err := postgresConfig(address)
	if err != nil {
		return nil, err
	}
	only := postgresPool(config, 1, exclusiveLock, "")
	only.timeout = 0
	return postgresOpened((&Store{
		dialect: &postgresDialect, localLocks: newLocalLocks(), reads: only, writes: only, appends: only,
	}).migrate(ctx))
}

func postgresOpened(s *Store, err error) (*Store, error) {
	if err != nil {
		return nil, fmt.Errorf("cannot use the PostgreSQL database named by --store: %w", err)
	}
	return s, nil
}

// postgresConfig repeats no part of the address in its errors. It also refuses one in which
// a password could be read as a host or a database, since those do appear in later errors.
func postgresConfig(address string) (*pgx.ConnConfig, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	account := rest[:max(0, strings.LastIndexByte(rest, '@'))]
	config, err := pgx.ParseConfig(address)
	if err != nil || scheme != "postgres" && scheme != "postgresql" || strings.ContainsAny(account, "@/?#") {
		return nil, errors.New("--store must be a URL such as " +
			"postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=verify-full, " +
			"with valid options and certificate files that can be read; " +
			"percent-encode any of @ / ? # % in the password")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, postgresTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "odoo-mcpd")
	return config, nil
}

func postgresPool(config *pgx.ConnConfig, size int, lock, settings string) *pool {
	connector := stdlib.GetConnector(*config,
		stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			err := lockStore(ctx, conn, lock)
			if err == nil {
				_, err = conn.Exec(ctx, everySession+settings)
			}
			if err != nil {
				_ = conn.Close(ctx) // err says more
			}
			return err
		}))
	p := newPool(sql.OpenDB(postgresConnector{connector}), size)
	p.timeout = postgresTimeout
	return p
}

// lockStore tries for a second, since the server drops a closed connection's locks a moment later.
func lockStore(ctx context.Context, conn *pgx.Conn, lock string) error {
	for range 20 {
		var taken bool
		if err := conn.QueryRow(ctx, lock).Scan(&taken); taken || err != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
	return ErrInUse
}

type postgresConnector struct{ driver.Connector }

func (c postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return postgresConn{conn.(*stdlib.Conn)}, nil
}

// postgresConn takes any text, as SQLite does. PostgreSQL refuses a NUL or broken UTF-8,
// so a caller could otherwise keep an attempt out of the log by putting one in a name.
type postgresConn struct{ *stdlib.Conn }

func (postgresConn) CheckNamedValue(argument *driver.NamedValue) (err error) {
	argument.Value, err = driver.DefaultParameterConverter.ConvertValue(argument.Value)
	if text, ok := argument.Value.(string); ok {
		argument.Value = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
	}
	return err
}
