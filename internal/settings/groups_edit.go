package settings

import (
	"slices"

	"odoo-mcpd/internal/policy"
)

// These edits are made inside Source.Update, which checks the result.

// RenameGroup renames an access group, also where others name it.
func (c *Config) RenameGroup(from, to string) error {
	if from == PortalGroup && to != from {
		return invalid("settings.portal_group_renamed")
	}
	for i := range c.AccessGroups {
		if c.AccessGroups[i].Name == from {
			c.AccessGroups[i].Name = to
		}
	}
	rename := func(groups []string) {
		if i := slices.Index(groups, from); i >= 0 {
			groups[i] = to
		}
	}
	for _, tool := range c.CustomTools {
		rename(tool.Groups)
	}
	for _, skill := range c.Skills {
		rename(skill.Groups)
	}
	return nil
}

// DeleteGroup deletes an access group that nothing names, so that a later group of that name inherits nothing.
func (c *Config) DeleteGroup(name string) error {
	if name == PortalGroup {
		return invalid("settings.portal_group_deleted")
	}
	for _, tool := range c.CustomTools {
		if slices.Contains(tool.Groups, name) {
			return invalid("settings.group_has_tool", tool.Name)
		}
	}
	for _, skill := range c.Skills {
		if slices.Contains(skill.Groups, name) {
			return invalid("settings.group_has_skill", skill.Name)
		}
	}
	c.AccessGroups = slices.DeleteFunc(c.AccessGroups, func(g policy.Group) bool { return g.Name == name })
	return nil
}
