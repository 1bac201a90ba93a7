package identity

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

const (
	// ConsoleApp is the app that the log names for what people do in the console.
	ConsoleApp = "Console"
	// ConsoleLifetime is how long a person stays signed in to the console.
	ConsoleLifetime = 12 * time.Hour
	// secondTabWindow is how long after a sign-in another one in that browser is taken for a second tab's.
	secondTabWindow = time.Hour
	// maxBaseURLLookups is how many stored sessions are tried for the value of web.base.url.
	maxBaseURLLookups = 3
)

// SignIn is how far an attempt to sign in to the console got.
type SignIn struct {
	// User is set once Odoo has said who it is, even if they are then refused.
	User *odoo.Profile
	// Token names the new console session.
	Token string
	// Challenge is set in its place while Odoo waits for a two-factor code.
	Challenge *odoo.Challenge
}

// SignInWithPassword takes a password, or an Odoo API key in its place.
func (s *Service) SignInWithPassword(
	ctx context.Context, config *settings.Config, login, password string, from LoginSource,
) (SignIn, error) {
	// Odoo counts a wrong guess even if its sender hangs up, so the gateway must stay for the answer and count it too.
	ctx = context.WithoutCancel(ctx)
	if odoo.IsKey(password) {
		// A password may happen to look like a key.
		if result, err := s.signInWithKey(ctx, config, login, password, from); result.User != nil || login == "" ||
			!fault.Is(err, fault.Unauthenticated) {
			return result, err
		}
	}
	var session *odoo.Session
	var challenge *odoo.Challenge
	err := s.loginThrottle.attempt(ctx, from, login, "identity.too_many_wrong_passwords", func() (err error) {
		if s.odoo.MayRewriteBaseURL() {
			err = s.odoo.CheckBaseURL(ctx, s.currentBaseURL(ctx), login, password, from.Address)
		}
		if err == nil {
			session, challenge, err = s.odoo.SignIn(ctx, login, password, odoo.Device{Address: from.Address})
		}
		return err
	})
	if err != nil || challenge != nil {
		return SignIn{Challenge: challenge}, err
	}
	return s.SignInWithSession(ctx, config, session, from.Address)
}

// currentBaseURL reads web.base.url from a stored session, and is "" if none can tell.
func (s *Service) currentBaseURL(ctx context.Context) string {
	// not knowing is the safe answer
	sessions, _ := s.store.SessionsNotKeptAliveSince(ctx, time.Now(), maxBaseURLLookups)
	for _, row := range sessions {
		if info, err := s.renew(ctx, row); !fault.Is(err, fault.Unauthenticated) {
			return string(info.BaseURL)
		}
	}
	return ""
}

// SignInWithCode answers a challenge. After a fault.Unauthenticated it may be answered again.
func (s *Service) SignInWithCode(
	ctx context.Context, config *settings.Config, login string, challenge odoo.Challenge, code string, from LoginSource,
) (SignIn, error) {
	ctx = context.WithoutCancel(ctx) // as for a password
	server, err := s.odoo.Server(ctx)
	if err != nil {
		return SignIn{}, err
	}
	subject := login
	if server.Version.LimitsCodes() {
		subject = "" // only Odoo knows when the account is locked, and that is for longer than the gateway would say
	}
	var session *odoo.Session
	err = s.loginThrottle.attempt(ctx, from, subject, "identity.too_many_wrong_codes", func() (err error) {
		session, err = s.odoo.SubmitCode(ctx, challenge, code)
		return err
	})
	if err != nil {
		return SignIn{}, err
	}
	return s.SignInWithSession(ctx, config, session, from.Address)
}

// SignInWithSession takes an Odoo session that nobody else uses. It is destroyed if its user may not come in.
func (s *Service) SignInWithSession(
	ctx context.Context, config *settings.Config, session *odoo.Session, from netip.Addr,
) (result SignIn, err error) {
	ctx = context.WithoutCancel(ctx)
	caller, err := s.newCaller(ctx, config, session, newConsoleSession(), from)
	if err == nil {
		result, err = s.openConsoleSession(ctx, caller, true, func() secret {
			return secret{Value: session.ID(), Device: session.Device()}
		})
	}
	if err != nil {
		s.destroy(ctx, session)
	}
	return result, err
}

func (s *Service) signInWithKey(
	ctx context.Context, config *settings.Config, login, key string, from LoginSource,
) (SignIn, error) {
	if err := s.checkNeverBearer(ctx, secrets.Digest(key)); err != nil {
		return SignIn{}, err
	}
	credential, err := s.identifyKey(ctx, login, key, from)
	if err != nil {
		return SignIn{}, err
	}
	caller, err := s.newCaller(ctx, config, credential, newConsoleSession(), from.Address)
	if err != nil {
		return SignIn{}, err
	}
	if err := checkOwner(caller, login); err != nil {
		return SignIn{User: caller.User}, err
	}
	return s.openConsoleSession(ctx, caller, false, func() secret {
		return secret{Value: key, Login: caller.User.Login, Proof: credential.Proof()}
	})
}

// checkNeverBearer keeps an app from approving its own proposals with the key that it was given.
func (s *Service) checkNeverBearer(ctx context.Context, fingerprint string) error {
	known, err := s.store.BearerKey(ctx, fingerprint)
	if known.Served && err == nil {
		return fault.New(fault.Barred, "identity.key_used_by_app")
	}
	return err
}

func newConsoleSession() Connection {
	return newConnection(Console, Terms{App: ConsoleApp, Expires: time.Now().Add(ConsoleLifetime)})
}

// newCaller is the caller of a credential that is not stored yet. Their profile is read afresh.
func (s *Service) newCaller(
	ctx context.Context, config *settings.Config, credential odoo.Credential, connection Connection, from netip.Addr,
) (*Caller, error) {
	conn, err := s.odoo.As(ctx, credential, from)
	if err != nil {
		return nil, err
	}
	s.snapshots.Remove(credential.UserID())
	return s.withSnapshot(ctx, Caller{Odoo: odoo.NewHandle(conn), Config: config, Connection: connection, Address: from})
}

// openConsoleSession opens a console session for a new caller, if they may have one.
// content is read last, after any rotation.
func (s *Service) openConsoleSession(
	ctx context.Context, caller *Caller, isSession bool, content func() secret,
) (SignIn, error) {
	result := SignIn{User: caller.User}
	caller, _, err := s.confirmPerson(ctx, caller)
	if err != nil {
		return result, err
	}
	token := secrets.New("console")
	if err = s.keep(ctx, caller, isSession, content(), token); err == nil {
		result.Token = token
	}
	return result, err
}

// confirmPerson is Confirm for the console, which administrators may use while the master switch is off.
func (s *Service) confirmPerson(ctx context.Context, caller *Caller) (_ *Caller, administrator bool, err error) {
	var beside parallel.Group
	if !caller.User.Portal {
		beside.Go(func() (err error) {
			administrator, err = caller.conn().HasEitherGroup(ctx, SettingsGroup, AdminGroup)
			return caller.refused(ctx, err)
		})
	}
	confirmed, refusal := s.Confirm(ctx, caller)
	switch err := beside.Wait(); {
	case refusal != nil && !fault.Is(refusal, fault.Barred):
		return nil, false, refusal
	case err != nil:
		return nil, false, err
	case !administrator && !caller.Config.Enabled:
		return nil, false, fault.New(fault.SwitchedOff, "identity.switched_off")
	}
	return confirmed, administrator && refusal == nil && !confirmed.User.Portal, refusal
}

// Person returns who is signed in to a console session, confirmed by Odoo, and whether they administer the gateway.
func (s *Service) Person(
	ctx context.Context, config *settings.Config, token string, from netip.Addr,
) (_ *Caller, administrator bool, err error) {
	access, err := s.consoleAccess(ctx, token)
	if err != nil {
		return nil, false, err
	}
	if !access.Credential.IsSession {
		if err := s.checkNeverBearer(ctx, access.Credential.Fingerprint); fault.Is(err, fault.Barred) {
			return nil, false, errors.Join(s.End(ctx, access.Connection.ID), signedOut())
		} else if err != nil {
			return nil, false, err
		}
	}
	caller, err := s.callerOf(ctx, config, access, from)
	if err != nil {
		return nil, false, err
	}
	if caller, administrator, err = s.confirmPerson(ctx, caller); err == nil ||
		fault.Is(err, fault.Barred, fault.SwitchedOff) {
		s.noteAdministrator(ctx, access.Connection, administrator)
	}
	return caller, administrator, err
}

// ConsoleSession returns the console session of a token, without asking Odoo.
func (s *Service) ConsoleSession(ctx context.Context, token string) (Connection, error) {
	access, err := s.consoleAccess(ctx, token)
	return access.Connection, err
}

// KeepOneSession ends one of a browser's two console sessions, and returns the other's token. The earlier one stays
// if the same person has just opened it in another tab, whose forms belong to it.
func (s *Service) KeepOneSession(
	ctx context.Context, config *settings.Config, earlier, fresh string, from netip.Addr,
) (string, error) {
	kept, ended := fresh, earlier
	if s.isSecondTab(ctx, earlier, fresh) {
		if _, _, err := s.Person(ctx, config, earlier, from); err == nil {
			kept, ended = earlier, fresh
		}
	}
	if _, err := s.SignOut(ctx, ended); err != nil && !fault.Is(err, fault.Unauthenticated) {
		return "", err
	}
	return kept, nil
}

func (s *Service) isSecondTab(ctx context.Context, earlier, fresh string) bool {
	first, err := s.consoleAccess(ctx, earlier)
	if err != nil || time.Since(first.Connection.Created) > secondTabWindow {
		return false
	}
	second, err := s.consoleAccess(ctx, fresh)
	// Whoever signs in with an API key, or no longer does, means their apps to rest on the new credential.
	return err == nil && first.Connection.UserID == second.Connection.UserID &&
		first.Credential.IsSession && second.Credential.IsSession
}

// SignOut ends a console session, and returns it. The connections that were made from it go on.
func (s *Service) SignOut(ctx context.Context, token string) (Connection, error) {
	access, err := s.consoleAccess(ctx, token)
	if err != nil {
		return Connection{}, err
	}
	return access.Connection, s.End(ctx, access.Connection.ID)
}

func (s *Service) consoleAccess(ctx context.Context, token string) (store.Access, error) {
	access, err := s.store.AccessByToken(ctx, secrets.Digest(token), time.Now())
	if errors.Is(err, store.ErrNotFound) || err == nil && access.Connection.Kind != Console {
		return store.Access{}, signedOut()
	}
	return access, err
}

func signedOut() error { return fault.New(fault.Unauthenticated, "identity.not_signed_in") }
