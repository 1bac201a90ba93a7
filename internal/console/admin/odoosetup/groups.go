package odoosetup

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
)

// Group is a group in Odoo.
type Group struct {
	ExternalID, Name string
}

// The gateway's own groups. They grant nothing inside Odoo.
var (
	UserGroup  = Group{"odoo_mcpd.group_user", "MCP User"}
	AdminGroup = Group{identity.AdminGroup, "MCP Administrator"}
)

// GroupID returns the id of a group, or 0 if there is none.
func (c Client) GroupID(ctx context.Context, externalID string) (int64, error) {
	return c.conn.Ref(ctx, externalID)
}

// MayEditGroups reports whether Odoo lets the administrator create groups and change their members.
func (c Client) MayEditGroups(ctx context.Context) (bool, error) {
	return c.conn.HasGroup(ctx, "base.group_erp_manager")
}

// CreateGroup creates a group unless it exists, in which case it keeps its name and its members.
func (c Client) CreateGroup(ctx context.Context, group Group) (created bool, err error) {
	if id, err := c.GroupID(ctx, group.ExternalID); id != 0 || err != nil {
		return false, err
	}
	_, err = c.load(ctx, "res.groups", group.ExternalID, [2]string{"name", group.Name})
	return err == nil, explainDenied(err, "admin.to_create_groups")
}

// ChangeMembers puts some users in a group and takes others out, and leaves the rest as they are.
func (c Client) ChangeMembers(ctx context.Context, groupID int64, add, remove []int64) error {
	const link, unlink = 4, 3
	var commands [][2]int64
	for _, id := range add {
		commands = append(commands, [2]int64{link, id})
	}
	for _, id := range remove {
		commands = append(commands, [2]int64{unlink, id})
	}
	if commands == nil {
		return nil
	}
	return explainDenied(c.conn.Call(ctx, odoo.Call{
		Model: "res.groups", Method: "write", IDs: []int64{groupID},
		Args: []odoo.Arg{{Name: "vals", Value: map[string]any{c.fields().Members: commands}}},
	}, nil), "admin.to_change_members")
}

// Groups lists the groups that have an external id: policy can name no other.
func (c Client) Groups(ctx context.Context) ([]Group, error) {
	found, err := c.conn.SearchRead(ctx, odoo.Search{Model: "res.groups", Order: "id", Context: c.context()},
		[]string{"full_name"})
	if err != nil {
		return nil, explainDenied(err, "admin.to_list_groups")
	}
	ids := make([]int64, len(found))
	for i, group := range found {
		ids[i] = group.ID()
	}
	var externalIDs map[string]string
	if err := c.conn.Call(ctx, odoo.Call{
		Model: "res.groups", Method: "get_external_id", IDs: ids,
	}, &externalIDs); err != nil {
		return nil, explainDenied(err, "admin.to_list_groups")
	}
	var groups []Group
	for _, group := range found {
		if id := externalIDs[strconv.FormatInt(group.ID(), 10)]; id != "" {
			groups = append(groups, Group{id, group.Text("full_name")})
		}
	}
	// Roles in an app, such as "Sales / User", come before the switches of single features.
	rank := func(g Group) int { return -min(1, strings.Count(g.Name, " / ")) }
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(rank(a)-rank(b), byName(a.Name, b.Name)) })
	return groups, nil
}

func byName(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) }
