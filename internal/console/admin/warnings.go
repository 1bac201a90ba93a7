package admin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// warning is something amiss, with its fix. Path, below Root, leads to where it is fixed.
type warning struct {
	Title, Fix, Link, Path string
}

func (r *request) warnings(database string) ([]warning, error) {
	// The user group comes first, since it alone takes two calls.
	checks := []func() (*warning, error){
		r.checkUserGroup, r.checkOdoo, func() (*warning, error) { return r.checkDatabase(database) },
	}
	for _, group := range r.config.AccessGroups {
		for _, model := range slices.Sorted(maps.Keys(group.Models)) {
			if len(group.Models[model].Hide) > 0 {
				checks = append(checks, func() (*warning, error) { return r.checkHidden(group, model) })
			}
		}
	}
	results, err := parallel.Map(r.ctx(), maxParallel, checks, func(check func() (*warning, error)) (*warning, error) {
		w, err := check()
		_, err = refusalAsNote(err)
		return w, err
	})
	if err != nil {
		return nil, err
	}
	var found []warning
	for _, w := range results {
		if w != nil {
			found = append(found, *w)
		}
	}
	for _, group := range r.config.AccessGroups {
		for _, note := range group.Ineffective() {
			found = append(found, warning{
				"A rule of " + group.Name + " has no effect", note.String(),
				"Open the group", groupPath("access", group.Name),
			})
		}
	}
	if r.PublicURL.Scheme != "https" {
		found = append(found, warning{
			Title: "The public address is not https",
			Fix: "Claude and ChatGPT connect only to an https address, and over a network, passwords travel " +
				"unprotected without one. " +
				"Put the gateway behind a proxy with a certificate, and start it with --public-url https://…",
		})
	}
	if !allowsAnyModel(r.config) {
		found = append(found, warning{
			"Apps can see nothing yet", "No access group opens a model.", "Choose what to expose", "/setup/data",
		})
	}
	if c := r.config; c.OAuthOn && !c.DynamicRegistration && !c.ClientMetadataDocuments && len(c.Apps) == 0 {
		found = append(found, warning{
			"No AI app can connect by signing in", "None has been chosen or registered.", "Choose AI apps",
			"/setup/apps",
		})
	}
	return found, nil
}

func allowsAnyModel(config *settings.Config) bool {
	return slices.ContainsFunc(config.AccessGroups, func(g policy.Group) bool { return !g.Portal && len(g.Models) > 0 })
}

// checkHidden notices a hidden name that hides nothing.
// One that looks misspelt also keeps the group's members out.
func (r *request) checkHidden(group policy.Group, model string) (*warning, error) {
	lacking, err := records.MissingFields(r.ctx(), r.caller, model, group.Models[model].Hide)
	title := fmt.Sprintf("%s has no field %s", model, strings.Join(lacking, " or "))
	if fault.Is(err, fault.NotFound) {
		title = "This Odoo has no model " + model
	} else if lacking == nil {
		return nil, err
	}
	return &warning{
		title, fmt.Sprintf("The access group %s hides a name that does not exist. "+
			"If it looks like a slip, apps open nothing to the members until it is corrected.", group.Name),
		"Open the rule", rulePath(group.Name, model),
	}, nil
}

// checkOdoo looks in the log, since Odoo answers now or this page would not have opened.
func (r *request) checkOdoo() (*warning, error) {
	const latestErrors = 200
	page, err := r.Store.SearchLog(r.ctx(), store.LogQuery{
		From: time.Now().Add(-24 * time.Hour), Where: map[store.LogFacet]string{store.ByEvent: string(audit.Error)},
	}, latestErrors)
	i := slices.IndexFunc(page.Entries, func(e store.LogEntry) bool {
		return e.Outcome == string(fault.Unavailable) || e.Outcome == string(fault.Unanswered)
	})
	if i < 0 {
		return nil, err
	}
	return &warning{
		"Odoo was unreachable on " + r.frame.When(page.Entries[i].Time),
		fmt.Sprintf("It answers now. If this happens again, check that Odoo runs at %s, and that it has workers "+
			"to spare.", r.Odoo.URL()),
		"See the errors", "/log?event=error",
	}, err
}

// checkDatabase notices a policy that was written for another database, by the groups that it names.
func (r *request) checkDatabase(database string) (*warning, error) {
	groups := policy.OdooGroups(r.config.AccessGroups)
	ids, err := r.groupIDs(groups)
	if err != nil {
		return nil, err
	}
	var missing []string
	for i, id := range ids {
		if id == 0 {
			missing = append(missing, groups[i])
		}
	}
	if missing == nil {
		return nil, nil
	}
	return &warning{
		fmt.Sprintf("Is %s the right database?", database),
		fmt.Sprintf("It lacks Odoo groups that your access groups name: %s. Start the gateway with another --db, or "+
			"correct the members.", strings.Join(missing, ", ")),
		"Open access groups", "/groups",
	}, nil
}

func (r *request) checkUserGroup() (*warning, error) {
	const onlyAdministrators = "Only administrators can connect an app."
	group, link, path := r.config.UserGroup, "Change the user group", "/settings"
	if group == odoosetup.UserGroup.ExternalID {
		group, link, path = "“"+odoosetup.UserGroup.Name+"”", "Pick its members", "/people"
	}
	id, err := r.odoo.GroupID(r.ctx(), r.config.UserGroup)
	if err != nil {
		return nil, err
	}
	if id == 0 {
		return &warning{"Odoo has no group " + group, onlyAdministrators, link, path}, nil
	}
	if members, err := r.odoo.CountMembers(r.ctx(), id); members > 0 || err != nil {
		return nil, err
	}
	return &warning{"Nobody is in the group " + group, onlyAdministrators, link, path}, nil
}
