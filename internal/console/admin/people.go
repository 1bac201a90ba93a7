package admin

import (
	"fmt"
	"slices"
	"strconv"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/odoo"
)

var peoplePage = page("people")

const peoplePerPage = 100

// roster is the form that picks the members of the gateway's two Odoo groups.
type roster struct {
	People []member
	Query  string
	// Page counts from 0. Previous and Next are -1 where there is no such page.
	Page, Previous, Next int
	// Missing names the groups that saving will create.
	Missing []string
	// OtherUserGroup is set if the setting user_group names a group that is not the gateway's own.
	// Such a group may carry rights in Odoo, so its members are not changed from here.
	OtherUserGroup string
	ReadOnly       bool
}

// Searchable reports whether the list is long enough to need a search, or the result of one.
func (r roster) Searchable() bool { return r.Query != "" || r.Page > 0 || len(r.People) > 15 }

type member struct {
	odoosetup.Person
	User, Administrator, SettingsAdministrator bool
}

// ownGroups lists the Odoo groups that the console looks after.
func (v *visit) ownGroups() []odoosetup.Group {
	if v.config.UserGroup != odoosetup.Users.ExternalID {
		return []odoosetup.Group{odoosetup.Administrators}
	}
	return []odoosetup.Group{odoosetup.Users, odoosetup.Administrators}
}

func (v *visit) roster() (roster, error) {
	number, _ := strconv.ParseUint(v.text("page"), 10, 16) // anything else is the first page
	r := roster{Query: v.text("q"), Page: int(number), Previous: int(number) - 1, Next: -1}
	if v.config.UserGroup != odoosetup.Users.ExternalID {
		r.OtherUserGroup = v.config.UserGroup
	}
	ids := map[string]int64{}
	for _, group := range []string{v.config.UserGroup, odoosetup.Administrators.ExternalID, odoo.SettingsGroup} {
		id, err := v.odoo.GroupID(v.ctx(), group)
		if err != nil {
			return r, err
		}
		ids[group] = id
	}
	for _, group := range v.ownGroups() {
		if ids[group.ExternalID] == 0 {
			r.Missing = append(r.Missing, group.Name)
		}
	}
	people, err := v.odoo.People(v.ctx(), r.Query, r.Page*peoplePerPage, peoplePerPage+1)
	if err != nil {
		return r, err
	}
	if len(people) > peoplePerPage {
		people, r.Next = people[:peoplePerPage], r.Page+1
	}
	for _, p := range people {
		r.People = append(r.People, member{
			p, p.In(ids[v.config.UserGroup]), p.In(ids[odoosetup.Administrators.ExternalID]),
			p.In(ids[odoo.SettingsGroup]),
		})
	}
	mayEdit, err := v.odoo.MayEditGroups(v.ctx())
	r.ReadOnly = !mayEdit
	return r, err
}

func showPeople(v *visit) error {
	r, err := v.roster()
	if err != nil {
		return err
	}
	return v.show(peoplePage, "People", r)
}

func savePeople(v *visit) error {
	if err := v.saveRoster(); err != nil {
		return err
	}
	return v.done("/people?"+v.r.URL.Query().Encode(), "Members saved in Odoo.")
}

// saveRoster creates the groups if need be, and makes only the changes that this administrator ticked.
func (v *visit) saveRoster() error {
	for _, group := range v.ownGroups() {
		if created, err := v.odoo.CreateGroup(v.ctx(), group); err != nil {
			return err
		} else if created {
			if err := v.logAct("Created the Odoo group " + group.Name); err != nil {
				return err
			}
		}
		now, was := v.ids(group.ExternalID), v.ids("was."+group.ExternalID)
		if err := v.changeMembers(group, without(now, was), without(was, now)); err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) changeMembers(group odoosetup.Group, add, remove []int64) error {
	if len(add)+len(remove) == 0 {
		return nil
	}
	people, err := v.odoo.PeopleByID(v.ctx(), slices.Concat(add, remove))
	if err != nil {
		return err
	}
	id, err := v.odoo.GroupID(v.ctx(), group.ExternalID)
	if err == nil {
		err = v.odoo.ChangeMembers(v.ctx(), id, add, remove)
	}
	if err != nil {
		return err
	}
	var lines []string
	for _, person := range people {
		format := "Removed %s from %s"
		if slices.Contains(add, person.ID) {
			format = "Added %s to %s"
		}
		lines = append(lines, fmt.Sprintf(format, person.Login, group.Name))
	}
	return v.logAct(lines...)
}

// ids is the numbers among the ticked values.
func (v *visit) ids(name string) []int64 {
	var ids []int64
	for _, text := range v.ticked(name) {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}
