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

// accessReport is the answer of "Check access".
type accessReport struct {
	policy.Explanation
	Person odoosetup.Person
	Model  string
	// Barred says why the person cannot connect at all, if they cannot.
	Barred string
	// Owned is true for attachments, messages and their like.
	Owned bool
	// Actions are all of the model's business actions. Methods has only the rest.
	Actions []actionAccess
}

// actionAccess is a business action, and the groups that allow it, if any do.
type actionAccess struct {
	odoosetup.Named
	Groups []string
}

func (f *accessReport) addActions(actions []odoosetup.Named) {
	for _, action := range actions {
		access := actionAccess{Named: action}
		if at := slices.IndexFunc(f.Methods, func(m policy.RuleEntry) bool { return m.Name == action.Name }); at >= 0 {
			access.Groups = f.Methods[at].Groups
			f.Methods = slices.Delete(f.Methods, at, at+1)
		}
		f.Actions = append(f.Actions, access)
	}
}

func checkAccess(r *request) error {
	var people []odoosetup.Person
	var listing parallel.Group
	listing.Go(func() (err error) {
		people, err = r.odoo.People(r.ctx(), "", 0, maxSuggestions)
		return err
	})
	models, modelsErr := r.odoo.Models(r.ctx())
	if _, err := refusalAsNote(errors.Join(listing.Wait(), modelsErr)); err != nil {
		return err
	}
	login, model := r.value("login"), r.value("model")
	var found *accessReport
	var failure error
	if login != "" && model != "" {
		found, failure = r.explainAccess(login, model, models)
	}
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	return checkPage.Render(r.w, p.status, r.frame, "Access groups", struct {
		problem
		Login, Model string
		People       []odoosetup.Person
		Models       []odoosetup.Named
		Found        *accessReport
	}{p, login, model, people, models, found})
}

func (r *request) explainAccess(login, typed string, models []odoosetup.Named) (*accessReport, error) {
	person, err := r.odoo.Person(r.ctx(), login)
	if err != nil {
		return nil, err
	}
	model, err := r.modelNamed(typed, models)
	if err != nil {
		return nil, err
	}
	entryGroups := []string{r.config.UserGroup, odoo.SettingsGroup, odoosetup.AdminGroup.ExternalID}
	subject, err := r.subject(person, sortedSet(append(policy.OdooGroups(r.config.AccessGroups), entryGroups...)))
	if err != nil {
		return nil, err
	}
	blocked, err := r.Identity.Blocked(r.ctx(), r.config, person.ID, person.Login)
	if err != nil {
		return nil, err
	}
	actions, err := r.actions(model)
	if err != nil {
		return nil, err
	}
	f := &accessReport{Explanation: policy.Explain(r.config.AccessGroups, subject, model), Person: person, Model: model}
	f.addActions(actions)
	_, f.Owned = policy.OwnerField(model)
	isMember := func(group string) bool { return subject.OdooGroups[group] }
	switch {
	case !r.config.Enabled:
		f.Barred = "The server is switched off."
	case blocked:
		f.Barred = "They are blocked."
	case person.Portal && !r.config.Portal:
		f.Barred = "They are a portal user, and portal users may not connect."
	case !person.Portal && !slices.ContainsFunc(entryGroups, isMember):
		f.Barred = fmt.Sprintf("They are not in the user group, %s.", r.config.UserGroup)
	}
	return f, nil
}

// subject is a person as policy sees them, with their membership of each of the groups.
func (r *request) subject(person odoosetup.Person, groups []string) (policy.Subject, error) {
	subject := policy.Subject{Login: person.Login, Portal: person.Portal, OdooGroups: map[string]bool{}}
	ids, err := r.groupIDs(groups)
	for i, id := range ids {
		subject.OdooGroups[groups[i]] = person.In(id)
	}
	return subject, err
}

// groupIDs gives 0 for a group that Odoo lacks.
func (r *request) groupIDs(externalIDs []string) ([]int64, error) {
	return parallel.Map(r.ctx(), maxParallel, externalIDs, func(group string) (int64, error) {
		return r.odoo.GroupID(r.ctx(), group)
	})
}

// modelNamed takes a model's technical name, or a label that only one model has.
func (r *request) modelNamed(typed string, models []odoosetup.Named) (string, error) {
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
	_, err := r.odoo.Fields(r.ctx(), typed)
	if fault.Is(err, fault.NotFound) {
		if labelled != nil {
			names = labelled
		}
		return "", fault.New(fault.Invalid, "admin.unknown_model", typed, suggest.Hint(typed, names))
	}
	_, err = refusalAsNote(err)
	return typed, err
}
