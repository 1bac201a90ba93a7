package admin

import (
	"errors"
	"fmt"
	"slices"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

var checkPage = page("check")

// finding is the answer of "Check access".
type finding struct {
	policy.Explanation
	Person odoosetup.Person
	Model  string
	// Barred says why the person cannot connect at all, if they cannot.
	Barred string
	// Owned is true for attachments, messages and their like.
	Owned bool
}

func checkAccess(v *visit) error {
	var people []odoosetup.Person
	var listing parallel.Group
	listing.Go(func() (err error) {
		people, err = v.odoo.People(v.ctx(), "", 0, maxSuggestions)
		return err
	})
	models, modelsErr := v.odoo.Models(v.ctx())
	if _, err := optional(errors.Join(listing.Wait(), modelsErr)); err != nil {
		return err
	}
	login, model := v.text("login"), v.text("model")
	var found *finding
	var failure error
	if login != "" && model != "" {
		found, failure = v.find(login, model, models)
	}
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	return checkPage.Render(v.w, p.status, v.frame, "Access groups", struct {
		problem
		Login, Model string
		People       []odoosetup.Person
		Models       []odoosetup.Named
		Found        *finding
	}{p, login, model, people, models, found})
}

func (v *visit) find(login, typed string, models []odoosetup.Named) (*finding, error) {
	person, err := v.odoo.Person(v.ctx(), login)
	if err != nil {
		return nil, err
	}
	model, err := v.modelNamed(typed, models)
	if err != nil {
		return nil, err
	}
	doors := []string{v.config.UserGroup, odoo.SettingsGroup, odoosetup.Administrators.ExternalID}
	subject, err := v.subject(person, sortedSet(append(policy.OdooGroups(v.config.AccessGroups), doors...)))
	if err != nil {
		return nil, err
	}
	blocked, err := v.Identity.Blocked(v.ctx(), v.config, person.ID, person.Login)
	if err != nil {
		return nil, err
	}
	f := &finding{Explanation: policy.Explain(v.config.AccessGroups, subject, model), Person: person, Model: model}
	_, f.Owned = policy.OwnerField(model)
	switch {
	case !v.config.Enabled:
		f.Barred = "The server is switched off."
	case blocked:
		f.Barred = "They are blocked."
	case person.Portal && !v.config.Portal:
		f.Barred = "They are a portal user, and portal users may not connect."
	case !person.Portal && !slices.ContainsFunc(doors, func(group string) bool { return subject.OdooGroups[group] }):
		f.Barred = fmt.Sprintf("They are not in the user group, %s.", v.config.UserGroup)
	}
	return f, nil
}

// subject is a person as policy sees them, with their membership of each of the groups.
func (v *visit) subject(person odoosetup.Person, groups []string) (policy.Subject, error) {
	subject := policy.Subject{Login: person.Login, Portal: person.Portal, OdooGroups: map[string]bool{}}
	ids, err := v.groupIDs(groups)
	for i, id := range ids {
		subject.OdooGroups[groups[i]] = person.In(id)
	}
	return subject, err
}

// groupIDs gives 0 for a group that Odoo lacks.
func (v *visit) groupIDs(externalIDs []string) ([]int64, error) {
	return sideBySide(externalIDs, func(group string) (int64, error) { return v.odoo.GroupID(v.ctx(), group) })
}

// modelNamed takes a model's technical name, or a label that only one model has.
func (v *visit) modelNamed(typed string, models []odoosetup.Named) (string, error) {
	var names, labelled []string
	for _, model := range models {
		names = append(names, model.Name)
		if _, same := suggest.Match(typed, []string{model.Label}); same {
			labelled = append(labelled, model.Name)
		}
	}
	if name, ok := suggest.Match(typed, names); ok {
		return name, nil
	}
	if len(labelled) == 1 {
		return labelled[0], nil
	}
	// The list leaves out models of secrets, and those that this administrator may not read.
	_, err := v.odoo.Fields(v.ctx(), typed)
	if fault.Is(err, fault.NotFound) {
		if labelled != nil {
			names = labelled
		}
		return "", fault.New(fault.Invalid, "admin.unknown_model", typed, suggest.Hint(typed, names))
	}
	_, err = optional(err)
	return typed, err
}
