package admin

import (
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

var (
	groupsPage  = page("groups")
	membersPage = page("members")
)

func listGroups(r *request) error { return r.groupList(nil) }

func (r *request) groupList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	odooGroups, err := r.odoo.Groups(r.ctx())
	if _, err = refusalAsNote(err); err != nil {
		return err
	}
	type row struct {
		policy.Group
		Who, Can []string
	}
	var rows []row
	for _, group := range r.config.AccessGroups {
		entry := row{Group: group}
		for _, id := range group.Members.OdooGroups {
			if i := slices.IndexFunc(odooGroups, func(g odoosetup.Group) bool { return g.ExternalID == id }); i >= 0 {
				id = odooGroups[i].Name
			}
			entry.Who = append(entry.Who, id)
		}
		entry.Who = append(entry.Who, group.Members.Logins...)
		for _, capability := range group.Capabilities {
			entry.Can = append(entry.Can, string(capability))
		}
		rows = append(rows, entry)
	}
	return groupsPage.Render(r.w, p.status, r.frame, "Access groups", struct {
		problem
		Rows   []row
		Name   string
		Portal bool
	}{p, rows, r.value("name"), r.config.Portal})
}

func createGroup(r *request) error {
	name := r.value("name")
	err := r.configure(func(config *settings.Config) error {
		config.AccessGroups = append(config.AccessGroups, policy.Group{Name: name, Portal: r.value("portal") != ""})
		return nil
	})
	if err != nil {
		return r.groupList(err)
	}
	return r.redirect(groupPath("members", name), "Group created. Choose its members, then its models.")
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

func (r *request) groupForm(failure error) (groupForm, error) {
	p, err := problemOf(failure)
	if err != nil {
		return groupForm{}, err
	}
	group, err := findGroup(r.config, r.value("group"))
	if err != nil {
		return groupForm{}, err
	}
	form := groupForm{problem: p, Group: *group, Version: web.Version(*group)}
	form.typed = failure != nil && r.value("version") == form.Version
	return form, nil
}

// editGroup changes the group that the request names, unless someone else has since the form was shown.
func (r *request) editGroup(edit func(*settings.Config, *policy.Group) error) error {
	return r.configure(func(config *settings.Config) error {
		group, err := findGroup(config, r.value("group"))
		if err != nil {
			return err
		}
		if web.Version(*group) != r.value("version") {
			return editConflict(locale.New("admin.this_group"))
		}
		return edit(config, group)
	})
}

func showMembers(r *request) error { return r.membersForm(nil) }

func (r *request) membersForm(failure error) error {
	form, err := r.groupForm(failure)
	if err != nil {
		return err
	}
	name, members := form.Group.Name, form.Group.Members
	if form.typed {
		name, members = r.value("name"), r.postedMembers()
	}
	groups, err := r.odoo.Groups(r.ctx())
	note, err := refusalAsNote(err)
	if err != nil {
		return err
	}
	offered := make([]odoosetup.Named, len(groups))
	for i, group := range groups {
		offered[i] = odoosetup.Named{Name: group.ExternalID, Label: group.Name}
	}
	return membersPage.Render(r.w, form.status, r.frame, form.Group.Name, struct {
		groupForm
		Name, Logins string
		OdooGroups   picker
		BuiltIn      bool
	}{
		form, name, strings.Join(members.Logins, "\n"),
		picker{"odoo_groups", note, choicesOf(offered, members.OdooGroups)},
		form.Group.Name == settings.PortalGroup,
	})
}

func (r *request) postedMembers() policy.Members {
	return policy.Members{OdooGroups: r.picked("odoo_groups"), Logins: sortedSet(r.lines("logins"))}
}

func saveMembers(r *request) error {
	members := r.postedMembers()
	group, err := findGroup(r.config, r.value("group"))
	if err != nil {
		return err
	}
	// A misspelt login would silently keep its owner out, or keep a field from being hidden from them.
	for _, login := range members.Logins {
		if err == nil && !slices.Contains(group.Members.Logins, login) {
			_, err = r.odoo.Person(r.ctx(), login)
		}
	}
	if err == nil {
		err = r.editGroup(func(config *settings.Config, group *policy.Group) error {
			group.Members = members
			return config.RenameGroup(group.Name, r.value("name"))
		})
	}
	if err != nil {
		return r.membersForm(err)
	}
	return r.redirect(groupPath("access", r.value("name")), "Members saved.")
}

func deleteGroup(r *request) error {
	name := r.value("group")
	if !r.confirmed() {
		return r.confirm(confirmation{
			Question: "Delete this access group?", Items: []string{name},
			Button: "Delete", Back: groupPath("members", name),
			Consequence: "Its members lose what only this group allows. Fields that only this group hides become " +
				"visible to them.",
		})
	}
	err := r.editGroup(func(config *settings.Config, _ *policy.Group) error {
		return config.DeleteGroup(name)
	})
	if err != nil {
		return r.membersForm(err)
	}
	return r.redirect("/groups", "Deleted the access group %s.", name)
}
