package admin

import (
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var (
	groupsPage  = page("groups")
	membersPage = page("members")
)

func listGroups(v *visit) error { return v.groupList(nil) }

func (v *visit) groupList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	odooGroups, err := v.odoo.Groups(v.ctx())
	if _, err = optional(err); err != nil {
		return err
	}
	type row struct {
		policy.Group
		Who, Can []string
	}
	var rows []row
	for _, group := range v.config.AccessGroups {
		r := row{Group: group}
		for _, id := range group.Members.OdooGroups {
			if i := slices.IndexFunc(odooGroups, func(g odoosetup.Group) bool { return g.ExternalID == id }); i >= 0 {
				id = odooGroups[i].Name
			}
			r.Who = append(r.Who, id)
		}
		r.Who = append(r.Who, group.Members.Logins...)
		for _, capability := range group.Capabilities {
			r.Can = append(r.Can, string(capability))
		}
		rows = append(rows, r)
	}
	return groupsPage.Render(v.w, p.status, v.frame, "Access groups", struct {
		problem
		Rows   []row
		Name   string
		Portal bool
	}{p, rows, v.text("name"), v.config.Portal})
}

func createGroup(v *visit) error {
	name := v.text("name")
	err := v.configure(func(config *settings.Config) error {
		config.AccessGroups = append(config.AccessGroups, policy.Group{Name: name, Portal: v.text("portal") != ""})
		return nil
	})
	if err != nil {
		return v.groupList(err)
	}
	return v.done(groupPath("members", name), "Group created. Choose its members, then its models.")
}

// groupPath carries the name in the query, since a name may hold anything.
func groupPath(page, name string) string {
	return "/groups/" + page + "?group=" + url.QueryEscape(name)
}

func findGroup(config *settings.Config, name string) (*policy.Group, error) {
	i := slices.IndexFunc(config.AccessGroups, func(g policy.Group) bool { return g.Name == name })
	if i < 0 {
		return nil, fault.New(fault.NotFound, "admin.no_such_group", name)
	}
	return &config.AccessGroups[i], nil
}

// groupForm is what the pages of one group share.
type groupForm struct {
	problem
	Group   policy.Group
	Version string
	// typed is true if the form is to show again what was posted, for correction.
	typed bool
}

func (v *visit) groupForm(failure error) (groupForm, error) {
	p, err := problemOf(failure)
	if err != nil {
		return groupForm{}, err
	}
	group, err := findGroup(v.config, v.text("group"))
	if err != nil {
		return groupForm{}, err
	}
	form := groupForm{problem: p, Group: *group, Version: web.Version(*group)}
	form.typed = failure != nil && v.text("version") == form.Version
	return form, nil
}

// editGroup changes the group that the request names, unless someone else has since the form was shown.
func (v *visit) editGroup(edit func(*settings.Config, *policy.Group) error) error {
	return v.configure(func(config *settings.Config) error {
		group, err := findGroup(config, v.text("group"))
		if err != nil {
			return err
		}
		if web.Version(*group) != v.text("version") {
			return overtaken("this group")
		}
		return edit(config, group)
	})
}

func showMembers(v *visit) error { return v.membersForm(nil) }

func (v *visit) membersForm(failure error) error {
	form, err := v.groupForm(failure)
	if err != nil {
		return err
	}
	name, members := form.Group.Name, form.Group.Members
	if form.typed {
		name, members = v.text("name"), v.postedMembers()
	}
	groups, err := v.odoo.Groups(v.ctx())
	note, err := optional(err)
	if err != nil {
		return err
	}
	offered := make([]odoosetup.Named, len(groups))
	for i, group := range groups {
		offered[i] = odoosetup.Named{Name: group.ExternalID, Label: group.Name}
	}
	return membersPage.Render(v.w, form.status, v.frame, form.Group.Name, struct {
		groupForm
		Name, Logins string
		OdooGroups   picker
		Shipped      bool
	}{
		form, name, strings.Join(members.Logins, "\n"),
		picker{"odoo_groups", note, choicesOf(offered, members.OdooGroups)},
		form.Group.Name == settings.PortalGroup,
	})
}

func (v *visit) postedMembers() policy.Members {
	return policy.Members{OdooGroups: v.picked("odoo_groups"), Logins: sortedSet(v.lines("logins"))}
}

func saveMembers(v *visit) error {
	members := v.postedMembers()
	group, err := findGroup(v.config, v.text("group"))
	if err != nil {
		return err
	}
	// A misspelt login would silently keep its owner out, or keep a field from being hidden from them.
	for _, login := range members.Logins {
		if err == nil && !slices.Contains(group.Members.Logins, login) {
			_, err = v.odoo.Person(v.ctx(), login)
		}
	}
	if err == nil {
		err = v.editGroup(func(config *settings.Config, group *policy.Group) error {
			group.Members = members
			return config.RenameGroup(group.Name, v.text("name"))
		})
	}
	if err != nil {
		return v.membersForm(err)
	}
	return v.done(groupPath("access", v.text("name")), "Members saved.")
}

func deleteGroup(v *visit) error {
	name := v.text("group")
	if !v.confirmed() {
		return v.confirm(confirmation{
			Question: "Delete this access group?", Items: []string{name}, Button: "Delete", Back: groupPath("members",
				name),
			Consequence: "Its members lose what only this group allows. Fields that only this group hides become " +
				"visible to them.",
		})
	}
	err := v.editGroup(func(config *settings.Config, _ *policy.Group) error {
		return config.DeleteGroup(name)
	})
	if err != nil {
		return v.membersForm(err)
	}
	return v.done("/groups", "Deleted the access group %s.", name)
}
