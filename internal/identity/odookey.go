package identity

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

func odooKeysOff() error {
	return fault.New(fault.Unauthenticated, "identity.token_unknown")
}

// splitKey takes apart a token of the form key or login:key.
func splitKey(token string) (login, key string) {
	colon := strings.LastIndexByte(token, ':')
	return token[:max(colon, 0)], token[colon+1:]
}

// OdooKey is Bearer for an API that takes Odoo API keys only, whatever accept_odoo_api_keys says.
// A key that has once come with its login needs none again, on any version.
func (s *Service) OdooKey(
	ctx context.Context, config *settings.Config, token string, from netip.Addr,
) (*Caller, error) {
	login, key := splitKey(token)
	if strings.HasPrefix(key, secrets.Prefix) {
		return nil, fault.New(fault.Unauthenticated, "identity.odoo_key_needed")
	}
	if !odoo.IsKey(key) {
		return nil, s.odoo.CheckKeyForm(ctx, login, key)
	}
	caller, err := s.odooKeyCaller(ctx, config, login, key, from)
	if err != nil {
		return nil, err
	}
	return caller, s.markUsed(ctx, caller)
}

// odooKeyCaller identifies a well-formed key. With or without its login, it is the same connection.
func (s *Service) odooKeyCaller(
	ctx context.Context, config *settings.Config, login, key string, from netip.Addr,
) (*Caller, error) {
	access, err := s.store.AccessByToken(ctx, secrets.Digest(key), time.Now())
	if errors.Is(err, store.ErrNotFound) {
		// An app's parallel first requests are one guess, which none of them may cancel for the others.
		_, err, _ = s.enrolling.Do(secrets.Digest(login+":"+key), func() (any, error) {
			return nil, s.registerKey(context.WithoutCancel(ctx), config, login, key, from)
		})
		if err == nil {
			access, err = s.store.AccessByToken(ctx, secrets.Digest(key), time.Now())
		}
	}
	if err != nil {
		return nil, endedIfMissing(err)
	}
	caller, err := s.callerOf(ctx, config, access, from)
	if err != nil {
		return nil, err
	}
	return caller, checkOwner(caller, login)
}

// registerKey gives a key that Odoo accepts a stored connection.
func (s *Service) registerKey(ctx context.Context, config *settings.Config, login, key string, from netip.Addr) error {
	if known, err := s.store.BearerKey(ctx, secrets.Digest(key)); err != nil {
		return err
	} else if known.Disconnected {
		return fault.New(fault.Unauthenticated, "identity.odoo_key_revoked")
	}
	credential, err := s.identifyKey(ctx, login, key, LoginSource{Address: from})
	if err != nil {
		return err
	}
	if err := s.store.AddBearerKey(ctx, secrets.Digest(key)); err != nil {
		return err
	}
	caller, err := s.newCaller(ctx, config, credential, newConnection(OdooKey, Terms{App: "Odoo API key"}), from)
	if err != nil {
		return err
	}
	return s.keep(ctx, caller, false, secret{Value: key, Login: caller.User.Login, Proof: credential.Proof()}, key)
}

func (s *Service) identifyKey(
	ctx context.Context, login, key string, from LoginSource,
) (credential *odoo.APIKey, err error) {
	if err := s.odoo.CheckKeyForm(ctx, login, key); err != nil {
		return nil, err // no guess, since Odoo is not asked
	}
	err = s.loginThrottle.attempt(ctx, from, key, "identity.too_many_wrong_keys", func() error {
		credential, err = s.odoo.IdentifyKey(ctx, login, key, from.Address)
		return err
	})
	return credential, err
}

// checkOwner compares the login that came with a key, if one did, with its user's.
func checkOwner(caller *Caller, login string) error {
	if login != "" && !policy.SameLogin(login, caller.User.Login) {
		return fault.New(fault.Unauthenticated, "identity.key_login_mismatch")
	}
	return nil
}
