package settings

import (
	"errors"
	"fmt"
	"slices"

	"odoo-mcpd/internal/policy"
)

// These edits are made inside Source.Update, which checks the result.

// RenameGroup renames an access group, also where others name it.
func (c *Config) RenameGroup(from, to string) error {
	if from == PortalGroup && to != from {
		return errors.New("the shipped group for portal users keeps its name")
	}
	for i := range c.AccessGroups {
		if c.AccessGroups[i].Name == from {
			c.AccessGroups[i].Name = to
		}
	}
	for _, names := range c.groupLists() {
		if i := slices.Index(names, from); i >= 0 {
			names[i] = to
		}
	}
	return nil
}

// DeleteGroup deletes an access group that nothing names, so that a later group of that name inherits nothing.
func (c *Config) DeleteGroup(name string) error {
	if name == PortalGroup {
		return errors.New("the shipped group for portal users cannot be deleted; remove its models, or turn the " +
			"portal off")
	}
	for owner, names := range c.groupLists() {
		if slices.Contains(names, name) {
			return fmt.Errorf("%s is offered to this group; take the group off it first", owner)
		}
	}
	c.AccessGroups = slices.DeleteFunc(c.AccessGroups, func(g policy.Group) bool { return g.Name == name })
	return nil
}

// groupLists is every list of access groups' names, by what it belongs to.
func (c *Config) groupLists() map[string][]string {
	lists := map[string][]string{}
	for _, tool := range c.CustomTools {
		lists["the custom tool "+tool.Name] = tool.Groups
	}
	for _, skill := range c.Skills {
		lists["the skill "+skill.Name] = skill.Groups
	}
	return lists
}
