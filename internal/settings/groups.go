package settings

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

const (
	// PortalGroup names the access group that always exists for portal users. Removing it only empties it.
	PortalGroup = "Portal users (MCP)"
	// OdooPortalGroup is Odoo's group of all portal users.
	OdooPortalGroup = "base.group_portal"
)

// AccessLists is who gets what.
type AccessLists struct {
	AccessGroups []policy.Group `yaml:"access_groups"`
	// BlockedUsers are the logins that are refused everywhere.
	BlockedUsers []string `yaml:"blocked_users"`
}

// Blocks reports whether a login is blocked.
func (l *AccessLists) Blocks(login string) bool {
	return slices.ContainsFunc(l.BlockedUsers, func(blocked string) bool { return policy.SameLogin(blocked, login) })
}

func (l *AccessLists) ensurePortalGroup() {
	i := slices.IndexFunc(l.AccessGroups, func(g policy.Group) bool { return g.Name == PortalGroup })
	if i < 0 {
		i, l.AccessGroups = len(l.AccessGroups), append(l.AccessGroups, policy.Group{Name: PortalGroup})
	}
	group := &l.AccessGroups[i]
	if group.Portal = true; len(group.Members.OdooGroups)+len(group.Members.Logins) == 0 {
		group.Members.OdooGroups = []string{OdooPortalGroup}
	}
}

func (l *AccessLists) check() error {
	var problems []error
	for i := range l.AccessGroups {
		group := &l.AccessGroups[i]
		err := group.Normalize()
		if err == nil && slices.ContainsFunc(l.AccessGroups[:i], func(g policy.Group) bool {
			return g.Name == group.Name
		}) {
			err = invalid("settings.group_taken")
		}
		problems = append(problems, fault.Within(locale.New("settings.at_group", i+1, group.Name), err))
	}
	l.ensurePortalGroup()
	for i, login := range l.BlockedUsers {
		if l.BlockedUsers[i] = strings.TrimSpace(login); l.BlockedUsers[i] == "" {
			problems = append(problems, invalid("settings.empty_blocked_user", i+1))
		}
	}
	return fault.Join(problems...)
}
