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

// userList is the form that picks the members of the gateway's two Odoo groups.
type userList struct {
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
func (l userList) Searchable() bool { return l.Query != "" || l.Page > 0 || len(l.People) > 15 }

type member struct {
	odoosetup.Person
	User, Administrator, SettingsAdministrator bool
}

// ownGroups lists the Odoo groups that the console manages.
func (r *request) ownGroups() []odoosetup.Group {
	if r.config.UserGroup != odoosetup.UserGroup.ExternalID {
		return []odoosetup.Group{odoosetup.AdminGroup}
	}
	return []odoosetup.Group{odoosetup.UserGroup, odoosetup.AdminGroup}
}

func (r *request) userList() (userList, error) {
	number, _ := strconv.ParseUint(r.value("page"), 10, 16) // anything else is the first page
	list := userList{Query: r.value("q"), Page: int(number), Previous: int(number) - 1, Next: -1}
	if r.config.UserGroup != odoosetup.UserGroup.ExternalID {
		list.OtherUserGroup = r.config.UserGroup
	}
	ids := map[string]int64{}
	for _, group := range []string{r.config.UserGroup, odoosetup.AdminGroup.ExternalID, odoo.SettingsGroup} {
		id, err := r.odoo.GroupID(r.ctx(), group)
		if err != nil {
			return list, err
		}
		ids[group] = id
	}
	for _, group := range r.ownGroups() {
		if ids[group.ExternalID] == 0 {
			list.Missing = append(list.Missing, group.Name)
		}
	}
	people, err := r.odoo.People(r.ctx(), list.Query, list.Page*peoplePerPage, peoplePerPage+1)
	if err != nil {
		return list, err
	}
	if len(people) > peoplePerPage {
		people, list.Next = people[:peoplePerPage], list.Page+1
	}
	for _, p := range people {
		list.People = append(list.People, member{
			p, p.In(ids[r.config.UserGroup]), p.In(ids[odoosetup.AdminGroup.ExternalID]),
			p.In(ids[odoo.SettingsGroup]),
		})
	}
	mayEdit, err := r.odoo.MayEditGroups(r.ctx())
	list.ReadOnly = !mayEdit
	return list, err
}

func showPeople(r *request) error {
	list, err := r.userList()
	if err != nil {
		return err
	}
	return r.render(peoplePage, "People", list)
}

func savePeople(r *request) error {
	if err := r.saveUserList(); err != nil {
		return err
	}
	return r.redirect("/people?"+r.http.URL.Query().Encode(), "Members saved in Odoo.")
}

// saveUserList creates the groups if need be, and makes only the changes that this administrator ticked.
func (r *request) saveUserList() error {
	for _, group := range r.ownGroups() {
		if created, err := r.odoo.CreateGroup(r.ctx(), group); err != nil {
			return err
		} else if created {
			if err := r.logAction("Created the Odoo group " + group.Name); err != nil {
				return err
			}
		}
		now, was := r.ids(group.ExternalID), r.ids("was."+group.ExternalID)
		if err := r.changeMembers(group, without(now, was), without(was, now)); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) changeMembers(group odoosetup.Group, add, remove []int64) error {
	if len(add)+len(remove) == 0 {
		return nil
	}
	people, err := r.odoo.PeopleByID(r.ctx(), slices.Concat(add, remove))
	if err != nil {
		return err
	}
	id, err := r.odoo.GroupID(r.ctx(), group.ExternalID)
	if err == nil {
		err = r.odoo.ChangeMembers(r.ctx(), id, add, remove)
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
	return r.logAction(lines...)
}

// ids is the numbers among the ticked values.
func (r *request) ids(name string) []int64 {
	var ids []int64
	for _, text := range r.values(name) {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}
