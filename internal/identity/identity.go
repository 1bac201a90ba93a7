// Package identity knows who is calling, and whether they may.
//
// A token leads to a connection, and a connection rests on a credential: an Odoo session or API key, encrypted.
// A browser's console session is a connection too, and the apps allowed from it share its credential.
package identity

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

const (
	// maxRemembered bounds each in-memory table. Whoever drops out is looked up again.
	maxRemembered = 10_000
	// lastUsePrecision spares all but one request a minute a write.
	lastUsePrecision = time.Minute
)

// Caller is a person, acting through an app, for the length of one request.
type Caller struct {
	User       *odoo.Profile
	Odoo       odoo.Handle
	Grant      *policy.Grant
	Config     *settings.Config
	Connection Connection
	Address    netip.Addr

	snapshot *userSnapshot
	// credentialID and rejected are set once the credential behind the caller is stored.
	credentialID string
	// rejected is called when Odoo rejects that credential. Its error takes the place of Odoo's.
	rejected func(context.Context) error
}

func (c *Caller) conn() *odoo.Conn { return odoo.Open[*odoo.Conn](c.Odoo) }

// OdooVersion is the version of the Odoo that the caller is connected to.
func (c *Caller) OdooVersion() odoo.Version {
	return odoo.Open[interface{ Server() *odoo.Server }](c.Odoo).Server().Version
}

// WithPriority returns a context whose calls to Odoo go ahead of those that are waiting.
func WithPriority(ctx context.Context) context.Context { return odoo.WithPriority(ctx) }

// Options are what the service is made of.
type Options struct {
	Odoo  *odoo.Client
	Store *store.Store
	// Data is the folder of the sealing key.
	Data string
	// ResumeURL is the page on which people resume their paused connections.
	ResumeURL string
	Logger    *slog.Logger
}

// Service identifies callers.
type Service struct {
	odoo   *odoo.Client
	store  *store.Store
	logger *slog.Logger
	key    *secrets.Key

	resumeURL  string
	recoveries *recoveries

	loginThrottle *loginThrottle
	snapshots     *lru.Cache[int64, *userSnapshot]
	// keys, by credential id, remember when they were last proven.
	keys      *lru.Cache[string, *odoo.APIKey]
	enrolling singleflight.Group
}

// Open returns the service. It makes the sealing key on the first start,
// and fails if the store was sealed under another.
func Open(ctx context.Context, options Options) (*Service, error) {
	key, err := secrets.OpenKey(ctx, options.Store, options.Data)
	if err != nil {
		return nil, err
	}
	return &Service{
		odoo: options.Odoo, store: options.Store, logger: options.Logger, key: key,
		resumeURL: options.ResumeURL, recoveries: newRecoveries(),
		loginThrottle: newLoginThrottle(options.Store), snapshots: newCache[int64, *userSnapshot](),
		keys: newCache[string, *odoo.APIKey](),
	}, nil
}

func newCache[K comparable, V any]() *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](maxRemembered) // fails only for a size below one
	return cache
}

// Bearer returns whom a bearer token stands for, as last known. Nothing may reach them until Confirm has passed.
func (s *Service) Bearer(
	ctx context.Context, config *settings.Config, token string, from netip.Addr,
) (caller *Caller, err error) {
	switch {
	case token == "":
		return nil, fault.New(fault.Unauthenticated, "identity.no_credential")
	case strings.HasPrefix(token, secrets.Prefix) && !strings.Contains(token, ":"):
		caller, err = s.tokenCaller(ctx, config, token, from)
	case config.AcceptOdooAPIKeys:
		login, key := splitKey(token)
		if err = s.odoo.CheckKeyForm(ctx, login, key); err == nil {
			caller, err = s.odooKeyCaller(ctx, config, login, key, from)
		}
	default:
		return nil, odooKeysOff()
	}
	if err != nil {
		return nil, err
	}
	return caller, s.markUsed(ctx, caller)
}

func (s *Service) markUsed(ctx context.Context, caller *Caller) error {
	connection, from := caller.Connection, store.AddressText(caller.Address)
	if now := time.Now(); now.Sub(connection.LastUsed) > lastUsePrecision || from != connection.LastAddress {
		return s.store.MarkConnectionUsed(ctx, connection.ID, from, now)
	}
	return nil
}

func (s *Service) tokenCaller(
	ctx context.Context, config *settings.Config, token string, from netip.Addr,
) (*Caller, error) {
	access, err := s.accessByToken(ctx, token)
	if err != nil {
		return nil, err
	}
	return s.callerOf(ctx, config, access, from)
}

// accessByToken finds an access token or a personal key.
func (s *Service) accessByToken(ctx context.Context, token string) (store.Access, error) {
	access, err := s.store.AccessByToken(ctx, secrets.Digest(token), time.Now())
	if errors.Is(err, store.ErrNotFound) ||
		err == nil && access.Connection.Kind != OAuth && access.Connection.Kind != PersonalKey {
		return store.Access{}, fault.New(fault.Unauthenticated, "identity.token_expired")
	}
	return access, err
}

// CallerByConnection is Bearer for a connection's id.
func (s *Service) CallerByConnection(
	ctx context.Context, config *settings.Config, connectionID string, from netip.Addr,
) (*Caller, error) {
	access, err := s.store.AccessByID(ctx, connectionID, time.Now())
	if err != nil {
		return nil, endedIfMissing(err)
	}
	return s.callerOf(ctx, config, access, from)
}

func (s *Service) callerOf(
	ctx context.Context, config *settings.Config, access store.Access, from netip.Addr,
) (*Caller, error) {
	if err := checkSettings(config, access.Connection); err != nil {
		return nil, err
	}
	if access.Connection.IsPaused() {
		return nil, s.refusePaused(ctx, config, access.Connection)
	}
	credential, err := s.decryptCredential(ctx, access.Credential)
	if err != nil {
		return nil, err
	}
	conn, err := s.odoo.As(ctx, credential, from)
	if err != nil {
		return nil, err
	}
	return s.withSnapshot(ctx, Caller{
		Odoo: odoo.NewHandle(conn), Config: config, Connection: access.Connection, Address: from,
		credentialID: access.Credential.ID, rejected: func(ctx context.Context) error {
			return s.rejectAccess(ctx, access)
		},
	})
}

// checkSettings refuses a connection of a kind or of an app that the settings keep out.
func checkSettings(config *settings.Config, c Connection) error {
	switch {
	case c.Kind == OdooKey && !config.AcceptOdooAPIKeys && !config.LegacyAPI:
		return odooKeysOff()
	case c.Kind == OAuth && !config.AppMayCall(c.AppID, c.Created):
		return fault.New(fault.Unauthenticated, "identity.app_withdrawn")
	}
	return nil
}
