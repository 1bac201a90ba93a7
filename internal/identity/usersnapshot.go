package identity

import (
	"context"
	"maps"
	"reflect"
	"sync"
	"time"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

const (
	// snapshotTTL is how old a user's profile and groups may be. The user group itself is checked on every request.
	snapshotTTL = 10 * time.Second
	// membershipTTL is how long an external id is trusted to name the same group.
	membershipTTL = 5 * time.Minute
)

// userSnapshot is what was last learnt about a user. It is replaced, never changed.
type userSnapshot struct {
	profile    *odoo.Profile
	profileAt  time.Time
	membership map[string]bool
	memberAt   time.Time
	// config is the configuration that grant was worked out from.
	config *settings.Config
	grant  *policy.Grant
	// admittedBy is the group that last let the user in, if any did.
	admittedBy string
	blocked    bool
}

// withSnapshot completes a caller with their last snapshot.
func (s *Service) withSnapshot(ctx context.Context, caller Caller) (*Caller, error) {
	userID := caller.conn().UserID()
	last, ok := s.snapshots.Get(userID)
	if !ok || last.config != caller.Config {
		var err error
		if last, err = s.loadSnapshot(ctx, &caller, last); err != nil {
			return nil, caller.refused(ctx, err)
		}
		s.snapshots.Add(userID, last)
	}
	return caller.with(last), nil
}

func (c Caller) with(s *userSnapshot) *Caller {
	c.snapshot, c.User, c.Grant = s, s.profile, s.grant
	c.Connection.ReadOnly = c.Connection.ReadOnly || s.profile.Portal
	return &c
}

// loadSnapshot reads the caller's snapshot afresh. What has not changed since last, which may be nil, keeps its pointer.
func (s *Service) loadSnapshot(ctx context.Context, caller *Caller, last *userSnapshot) (*userSnapshot, error) {
	if last == nil {
		last = &userSnapshot{}
	}
	next := *last
	next.config, next.profileAt = caller.Config, time.Now()
	profile, err := caller.conn().Profile(ctx)
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(profile, last.profile) {
		next.profile = profile
	}
	// While the user's set of groups is the same, so is their membership of each.
	changed := next.profile != last.profile || next.config != last.config
	if changed {
		if next.blocked, err = s.checkBlock(ctx, caller.Config, profile.ID, profile.Login); err != nil {
			return nil, err
		}
	}
	if changed || time.Since(last.memberAt) > membershipTTL {
		if next.membership, err = membership(ctx, caller.conn(),
			policy.OdooGroups(caller.Config.AccessGroups)); err != nil {
			return nil, err
		}
		next.memberAt = next.profileAt
	}
	if changed || !maps.Equal(next.membership, last.membership) {
		next.grant = policy.GrantFor(caller.Config.AccessGroups, policy.Subject{
			Login: profile.Login, Portal: profile.Portal, OdooGroups: next.membership,
		})
	}
	return &next, nil
}

func membership(ctx context.Context, conn *odoo.Conn, groups []string) (map[string]bool, error) {
	var mu sync.Mutex
	member := make(map[string]bool, len(groups))
	calls, ctx := parallel.WithContext(ctx)
	for _, group := range groups {
		calls.Go(func() error {
			in, err := conn.HasGroup(ctx, group)
			mu.Lock()
			defer mu.Unlock()
			member[group] = in
			return err
		})
	}
	return member, calls.Wait()
}
