package admin

import (
	"slices"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var blockedPage = page("blocked")

func showBlocked(r *request) error { return r.blockedList(nil) }

func (r *request) blockedList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	blocks, err := parallel.Map(r.ctx(), maxParallel, r.config.BlockedUsers, r.blockOf)
	if err != nil {
		return err
	}
	return blockedPage.Render(r.w, p.status, r.frame, "People", struct {
		problem
		Blocks []blockRow
		Login  string
	}{p, blocks, r.value("login")})
}

// blockRow is an entry of blocked_users, with the people whom it has followed to another login.
type blockRow struct {
	Login   string
	Renamed []odoosetup.Person
}

func (r *request) blockOf(login string) (blockRow, error) {
	ids, err := r.Identity.LoginHolders(r.ctx(), login)
	if err != nil || len(ids) == 0 {
		return blockRow{Login: login}, err
	}
	people, err := r.odoo.PeopleByID(r.ctx(), ids)
	return blockRow{
		login, slices.DeleteFunc(people, func(p odoosetup.Person) bool { return policy.SameLogin(login, p.Login) }),
	}, err
}

func block(r *request) error {
	person, err := r.odoo.Person(r.ctx(), r.value("login"))
	if err == nil && person.ID == r.actor.UserID {
		err = fault.New(fault.Invalid, "admin.block_self")
	}
	if err != nil {
		return r.blockedList(err)
	}
	if !r.confirmed() {
		return r.confirm(confirmation{
			Question: "Block this person?", Items: []string{person.Name + " (" + person.Login + ")"},
			Button: "Block", Back: "/people/blocked",
			Consequence: "Their connected apps and keys are revoked for good, and they cannot sign in here. " +
				"Their Odoo account is not affected.",
		})
	}
	if err := r.Identity.NoteLogin(r.ctx(), r.config, person.ID, person.Login); err != nil {
		return err
	}
	err = r.configure(func(config *settings.Config) error {
		if !config.Blocks(person.Login) {
			config.BlockedUsers = append(config.BlockedUsers, person.Login)
		}
		return nil
	})
	if err == nil {
		err = r.Identity.EndUser(r.ctx(), person.ID)
	}
	if err != nil {
		return err
	}
	return r.redirect("/people/blocked", "Blocked %s.", person.Login)
}

func unblock(r *request) error {
	login := r.value("login")
	err := r.configure(func(config *settings.Config) error {
		config.BlockedUsers = slices.DeleteFunc(config.BlockedUsers,
			func(blocked string) bool { return blocked == login })
		return nil
	})
	if err != nil {
		return err
	}
	return r.redirect("/people/blocked", "Unblocked %s. They can connect their apps again.", login)
}
