package admin

import (
	"slices"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var blockedPage = page("blocked")

func showBlocked(v *visit) error { return v.blockedList(nil) }

func (v *visit) blockedList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	blocks, err := sideBySide(v.config.BlockedUsers, v.blockOf)
	if err != nil {
		return err
	}
	return blockedPage.Render(v.w, p.status, v.frame, "People", struct {
		problem
		Blocks []blockRow
		Login  string
	}{p, blocks, v.text("login")})
}

// blockRow is an entry of blocked_users, with the people whom it has followed to another login.
type blockRow struct {
	Login   string
	Renamed []odoosetup.Person
}

func (v *visit) blockOf(login string) (blockRow, error) {
	ids, err := v.Identity.LoginHolders(v.ctx(), login)
	if err != nil || len(ids) == 0 {
		return blockRow{Login: login}, err
	}
	people, err := v.odoo.PeopleByID(v.ctx(), ids)
	return blockRow{
		login, slices.DeleteFunc(people, func(p odoosetup.Person) bool { return policy.SameLogin(login, p.Login) }),
	}, err
}

func block(v *visit) error {
	person, err := v.odoo.Person(v.ctx(), v.text("login"))
	if err == nil && person.ID == v.actor.UserID {
		err = fault.New(fault.Invalid, "admin.block_self")
	}
	if err != nil {
		return v.blockedList(err)
	}
	if !v.confirmed() {
		return v.confirm(confirmation{
			Question: "Block this person?", Items: []string{
				person.Name + " (" + person.Login + ")",
			}, Button: "Block", Back: "/people/blocked",
			Consequence: "Their connected apps and keys are revoked for good, and they cannot sign in here. " +
				"Their Odoo account is not affected.",
		})
	}
	if err := v.Identity.NoteLogin(v.ctx(), v.config, person.ID, person.Login); err != nil {
		return err
	}
	err = v.configure(func(config *settings.Config) error {
		if !config.Blocks(person.Login) {
			config.BlockedUsers = append(config.BlockedUsers, person.Login)
		}
		return nil
	})
	if err == nil {
		err = v.Identity.EndUser(v.ctx(), person.ID)
	}
	if err != nil {
		return err
	}
	return v.done("/people/blocked", "Blocked %s.", person.Login)
}

func unblock(v *visit) error {
	login := v.text("login")
	err := v.configure(func(config *settings.Config) error {
		config.BlockedUsers = slices.DeleteFunc(config.BlockedUsers,
			func(blocked string) bool { return blocked == login })
		return nil
	})
	if err != nil {
		return err
	}
	return v.done("/people/blocked", "Unblocked %s. They can connect their apps again.", login)
}
