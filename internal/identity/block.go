package identity

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

// Blocked reports whether blocked_users names a user's login, or one that they had before.
func (s *Service) Blocked(ctx context.Context, config *settings.Config, userID int64, login string) (bool, error) {
	logins, err := s.store.Logins(ctx, userID)
	return slices.ContainsFunc(append(logins, login), config.Blocks), err
}

// LoginHolders lists the users who have been seen with a login, in any case.
func (s *Service) LoginHolders(ctx context.Context, login string) ([]int64, error) {
	return s.store.LoginHolders(ctx, login)
}

// NoteLogin remembers whose a login is, so that a block of it follows the person to their next login.
// Whoever had it before is forgotten, unless it is blocked: passing a login on lifts no block.
func (s *Service) NoteLogin(ctx context.Context, config *settings.Config, userID int64, login string) error {
	return s.store.AddLogin(ctx, userID, login, config.Blocks(login))
}

// checkBlock is Blocked for a login that Odoo has just given, and notes it if it is new.
func (s *Service) checkBlock(ctx context.Context, config *settings.Config, userID int64, login string) (bool, error) {
	logins, err := s.store.Logins(ctx, userID)
	if err == nil && !slices.Contains(logins, login) {
		logins, err = append(logins, login), s.NoteLogin(ctx, config, userID, login)
	}
	return slices.ContainsFunc(logins, config.Blocks), err
}

func blockedFault(login string) error {
	return fault.New(
		fault.Barred, "identity.blocked", fault.Safe(login),
	)
}
