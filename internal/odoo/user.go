package odoo

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"time"
)

// Profile is who a user is in Odoo.
type Profile struct {
	ID          int64
	Login, Name string
	Lang        string
	Zone        *time.Location
	Company     Link
	CompanyIDs  []int64
	// Portal is true for everyone who is not an internal user.
	Portal bool
	// Rights changes when the user's groups do.
	Rights uint64
}

var rightsSeed = maphash.MakeSeed()

// Profile reads the user's own record.
func (c *Conn) Profile(ctx context.Context) (*Profile, error) {
	groupsField := c.server.Version.groupsField()
	users, err := c.Read(ctx, "res.users", []int64{c.UserID()},
		[]string{"login", "name", "lang", "tz", "company_id", "company_ids", "share", groupsField}, Context{})
	if err != nil {
		return nil, err
	}
	if len(users) != 1 {
		return nil, errRejected()
	}
	user := users[0]
	return &Profile{
		ID: c.UserID(), Login: user.Text("login"), Name: user.Text("name"), Lang: user.Text("lang"),
		Zone:    zone(user.Text("tz")),
		Company: user.Link("company_id"), CompanyIDs: user.IDs("company_ids"), Portal: user["share"] != false,
		Rights: maphash.String(rightsSeed, fmt.Sprint(slices.Sorted(slices.Values(user.IDs(groupsField))))),
	}, nil
}

// zones holds each time zone once, so that profiles compare equal.
var zones sync.Map

func zone(name string) *time.Location {
	if known, ok := zones.Load(name); ok {
		return known.(*time.Location)
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		return time.UTC
	}
	known, _ := zones.LoadOrStore(name, location)
	return known.(*time.Location)
}

// HasGroup asks Odoo whether the user is in a group. Nobody is in a group that does not exist.
func (c *Conn) HasGroup(ctx context.Context, externalID string) (member bool, err error) {
	err = c.Call(ctx, c.server.Version.hasGroupCall(c.UserID(), externalID), &member)
	return member, err
}

// HasEitherGroup is HasGroup for two groups, in one call.
func (c *Conn) HasEitherGroup(ctx context.Context, first, second string) (member bool, err error) {
	err = c.Call(ctx, c.server.Version.hasAnyGroupCall(c.UserID(), first, second), &member)
	return member, err
}
