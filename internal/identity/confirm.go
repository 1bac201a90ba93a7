package identity

import (
	"context"
	"errors"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
)

// The Odoo groups whose members administer the gateway, and always count as members of the user group.
const (
	AdminGroup    = "odoo_mcpd.group_admin"
	SettingsGroup = odoo.SettingsGroup
)

// PassedLastCheck reports whether the caller passed their last check, so that a read may run beside the next one.
func (c *Caller) PassedLastCheck() bool {
	return !c.snapshot.blocked && slices.Contains(c.admittingGroups(), c.snapshot.admittedBy)
}

// Confirm asks Odoo whether the caller's credential still works and they are still in the user group.
// It returns the same pointer if all that was assumed of the caller holds, and a corrected caller if not.
func (s *Service) Confirm(ctx context.Context, caller *Caller) (*Caller, error) {
	// The answer may carry the session's next id, which must not be lost because an app hung up.
	ctx = context.WithoutCancel(ctx)
	last, current := caller.snapshot, caller.snapshot
	var checks parallel.Group
	if verify := caller.conn().Verifier(); verify != nil {
		checks.Go(func() error { return verify(ctx) })
	}
	if time.Since(last.profileAt) > snapshotTTL {
		checks.Go(func() (err error) {
			current, err = s.loadSnapshot(ctx, caller, last)
			return err
		})
	}
	admittedBy, err := firstGroup(ctx, caller, caller.admittingGroups())
	if err = errors.Join(err, checks.Wait()); err == nil && current.profile.Portal != last.profile.Portal {
		admittedBy, err = firstGroup(ctx, caller, caller.with(current).admittingGroups())
	}
	if err != nil {
		return nil, caller.refused(ctx, err)
	}
	if current != last || admittedBy != last.admittedBy {
		next := *current
		next.admittedBy = admittedBy
		current = &next
		s.snapshots.Add(caller.User.ID, current)
	}
	if current.grant != last.grant || current.profile != last.profile {
		caller = caller.with(current)
	}
	if admittedBy == "" || current.blocked {
		return nil, explainRefusal(ctx, caller)
	}
	return caller, nil
}

// refused pauses or ends what rests on the caller's credential, if err is Odoo's rejection of it.
func (c *Caller) refused(ctx context.Context, err error) error {
	if c.rejected != nil && fault.Is(err, fault.Unauthenticated) {
		if failure := c.rejected(context.WithoutCancel(ctx)); failure != nil {
			return failure
		}
	}
	return err
}

// admittingGroups lists the groups of which any lets the caller in.
func (c *Caller) admittingGroups() []string {
	switch {
	case !c.User.Portal:
		return []string{c.Config.UserGroup, SettingsGroup, AdminGroup}
	case c.Config.Portal:
		return []string{settings.OdooPortalGroup}
	}
	return nil
}

// firstGroup returns one of the groups that the caller is in, or "".
// It starts with the one that let them in last time, so that it usually takes one call.
func firstGroup(ctx context.Context, caller *Caller, groups []string) (string, error) {
	if last := slices.Index(groups, caller.snapshot.admittedBy); last > 0 {
		groups[0], groups[last] = groups[last], groups[0]
	}
	for _, group := range groups {
		if member, err := caller.conn().HasGroup(ctx, group); member || err != nil {
			return group, err
		}
	}
	return "", nil
}

func explainRefusal(ctx context.Context, caller *Caller) error {
	login, group := fault.Safe(caller.User.Login), fault.Safe(caller.Config.UserGroup)
	switch {
	case caller.snapshot.blocked:
		return blockedFault(caller.User.Login)
	case caller.User.Portal && caller.Config.Portal:
		return fault.New(fault.Barred, "identity.public_user", login)
	case caller.User.Portal:
		return fault.New(fault.Barred, "identity.portal_user", login)
	}
	if id, err := caller.conn().Ref(ctx, caller.Config.UserGroup); id == 0 && err == nil {
		return fault.New(fault.Barred, "identity.group_missing", login, group)
	}
	return fault.New(fault.Barred, "identity.not_in_group", login, group)
}
