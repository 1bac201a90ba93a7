package identity

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

const (
	// keepAliveInterval leaves a wide margin to the seven idle days after which Odoo ends a session.
	keepAliveInterval = 6 * time.Hour
	// odooKeyIdleLife is how long an unused Odoo API key stays stored. It connects anew if it comes back.
	odooKeyIdleLife = 30 * 24 * time.Hour
	// farewellTimeout bounds the wait for Odoo to destroy sessions.
	// One that it misses is known to nobody, and idles out.
	farewellTimeout = 5 * time.Second
)

// secret is the encrypted part of a credential.
type secret struct {
	// Value is the session id or the key.
	Value  string        `json:"value"`
	Device odoo.Device   `json:"device,omitzero"`
	Login  string        `json:"login,omitzero"`
	Proof  odoo.KeyProof `json:"proof,omitempty"`
}

// Key is the store's sealing key.
func (s *Service) Key() *secrets.Key { return s.key }

// encryptInto puts a secret into a credential. It opens in no other row.
func (s *Service) encryptInto(row store.Credential, content secret) (store.Credential, error) {
	plain, err := json.Marshal(content)
	row.Fingerprint, row.Ciphertext = secrets.Digest(content.Value), s.key.Encrypt(row.ID, plain)
	return row, err
}

// keep stores a caller's new credential, their connection, and the token that leads to it.
func (s *Service) keep(ctx context.Context, caller *Caller, isSession bool, content secret, token string) error {
	row, err := s.encryptInto(store.Credential{
		ID: rand.Text(), UserID: caller.User.ID, Login: caller.User.Login, IsSession: isSession,
	}, content)
	if err != nil {
		return err
	}
	if err := s.store.AddCredential(ctx, row, caller.Connection, secrets.Digest(token)); err != nil {
		return err
	}
	// Making room loses nothing: a key connects anew when it comes back, and a browser signs in again.
	if trimmed, err := s.store.TrimConnections(ctx, row.UserID, caller.Connection.Kind, maxConnections); !trimmed {
		return err
	}
	return s.release(ctx)
}

func (s *Service) decryptSecret(row store.Credential) (content secret, err error) {
	plain, err := s.key.Decrypt(row.ID, row.Ciphertext)
	if err != nil {
		return content, fmt.Errorf("credential %s was not sealed under this %s: %w", row.ID, secrets.KeyFile, err)
	}
	err = json.Unmarshal(plain, &content)
	return content, err
}

func (s *Service) decryptCredential(ctx context.Context, row store.Credential) (odoo.Credential, error) {
	if row.IsSession {
		return s.openSession(ctx, row)
	}
	if key, ok := s.keys.Get(row.ID); ok {
		return key, nil
	}
	content, err := s.decryptSecret(row)
	if err != nil {
		return nil, err
	}
	key := odoo.NewAPIKey(row.UserID, content.Login, content.Value).WithProof(content.Proof)
	s.keys.Add(row.ID, key)
	return key, nil
}

// decryptSession returns a session that stores each new id that Odoo gives it.
func (s *Service) decryptSession(row store.Credential) (*odoo.Session, error) {
	content, err := s.decryptSecret(row)
	if err != nil {
		return nil, err
	}
	return odoo.NewSession(row.UserID, content.Value, content.Device, &rotationWatcher{s, row, content.Device}), nil
}

// openSession is decryptSession for one that is to go on. It notes the use first, for RecoverSessions after a crash.
func (s *Service) openSession(ctx context.Context, row store.Credential) (*odoo.Session, error) {
	if now := time.Now(); now.Sub(row.Used) > lastUsePrecision {
		if err := s.store.MarkSessionUsed(context.WithoutCancel(ctx), row.ID, now); err != nil {
			// The console must open even on a full disk.
			s.logger.ErrorContext(ctx, "cannot note the use of an Odoo session", "login", row.Login, "error", err)
		}
	}
	return s.decryptSession(row)
}

// rotationWatcher implements odoo.RotationWatcher for a stored session.
type rotationWatcher struct {
	service *Service
	row     store.Credential
	device  odoo.Device
}

func (w *rotationWatcher) Rotated(ctx context.Context, from, to string) {
	rotated, err := w.service.encryptInto(w.row, secret{Value: to, Device: w.device})
	if err == nil {
		err = w.service.store.RotateCredential(ctx, secrets.Digest(from), rotated)
	}
	if err != nil {
		w.service.logger.ErrorContext(ctx, "cannot store an Odoo session's new id", "login", w.row.Login, "error", err)
		w.AnswerLost()
	}
}

func (w *rotationWatcher) AnswerLost() { w.service.recoveries.add(w.row.ID, time.Now()) }

// release deletes the credentials on which nothing rests any more, and ends their sessions in Odoo.
func (s *Service) release(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	unused, err := s.store.DeleteUnusedCredentials(ctx)
	ctx, cancel := context.WithTimeout(ctx, farewellTimeout)
	defer cancel()
	for _, row := range unused {
		s.keys.Remove(row.ID)
		if session, err := s.decryptSession(row); row.IsSession && err == nil && ctx.Err() == nil {
			s.destroy(ctx, session)
		}
	}
	return err
}

func (s *Service) destroy(ctx context.Context, session *odoo.Session) {
	if err := s.odoo.Destroy(ctx, session); err != nil {
		s.logger.WarnContext(ctx, "cannot end a session in Odoo, so it is left to expire", "error", err)
	}
}

// RemoveLapsed deletes expired tokens and connections, and the credentials that only they used.
func (s *Service) RemoveLapsed(ctx context.Context) error {
	if err := s.store.DeleteExpiredAccess(ctx, time.Now(), time.Now().Add(-odooKeyIdleLife)); err != nil {
		return err
	}
	return s.release(ctx)
}

// KeepAlive renews the stored sessions that are due. It stops if Odoo is away, but not for one session's trouble.
func (s *Service) KeepAlive(ctx context.Context) error {
	due, err := s.store.SessionsNotKeptAliveSince(ctx, time.Now().Add(-keepAliveInterval), math.MaxInt32)
	answering := false
	for _, row := range due {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !answering {
			if away := s.odoo.CheckDatabase(ctx); away != nil {
				return away
			}
		}
		_, failure := s.renew(ctx, row)
		if answering = failure == nil; !answering && !fault.Is(failure, fault.Unauthenticated) {
			err = failure
		}
	}
	return err
}

func (s *Service) renew(ctx context.Context, row store.Credential) (odoo.SessionInfo, error) {
	ctx = context.WithoutCancel(ctx) // as in Confirm
	session, err := s.openSession(ctx, row)
	if err != nil {
		return odoo.SessionInfo{}, err
	}
	info, err := s.odoo.Renew(ctx, session)
	if err == nil {
		return info, s.store.MarkKeptAlive(ctx, row.ID, time.Now())
	}
	if fault.Is(err, fault.Unauthenticated) {
		if failure := s.reject(ctx, row); failure != nil {
			return info, failure
		}
	}
	return info, err
}
