package knowledge

import (
	"net/http"
	"slices"

	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

var (
	skillsPage = web.Page(files, "templates/skills.html")
	skillPage  = web.Page(files, "templates/skill.html")
)

// groupNames lists the access groups that can have skills.
func groupNames(config *settings.Config) (names []string) {
	for _, group := range config.AccessGroups {
		if !group.Portal {
			names = append(names, group.Name)
		}
	}
	return names
}

func showSkills(w http.ResponseWriter, _ *http.Request, req *signin.Request) error {
	config, groups := req.Config, groupNames(req.Config)
	own := slices.Clone(config.Skills)
	for i, skill := range own {
		// A group may have been renamed or deleted since.
		own[i].Groups = slices.DeleteFunc(slices.Clone(skill.Groups), func(group string) bool {
			return !slices.Contains(groups, group)
		})
	}
	builtIn := slices.DeleteFunc(settings.BuiltInSkills(), func(skill settings.BuiltInSkill) bool {
		return config.SkillIndex(skill.Name) >= 0
	})
	return skillsPage.Render(w, http.StatusOK, req.Frame, "Skills", struct {
		Own     []settings.Skill
		BuiltIn []settings.BuiltInSkill
	}{own, builtIn})
}

type skillForm struct {
	settings.Skill
	// Was is the name under which the skill is stored, if it is.
	Was, Version string
	AllGroups    []string
	Problem      string
}

// Has reports whether a group gets the skill.
func (f skillForm) Has(group string) bool { return slices.Contains(f.Groups, group) }

func (f skillForm) render(w http.ResponseWriter, req *signin.Request) error {
	title := "New skill"
	if f.Was != "" {
		title = "Edit skill"
	}
	f.AllGroups = groupNames(req.Config)
	return skillPage.Render(w, statusOf(f.Problem), req.Frame, title, f)
}

func showSkill(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	name, config := r.FormValue("name"), req.Config
	builtIn := settings.BuiltInSkills()
	var form skillForm
	if i := config.SkillIndex(name); i >= 0 {
		form.Skill, form.Was, form.Version = config.Skills[i], name, web.Version(config.Skills[i])
	} else if i := slices.IndexFunc(builtIn, func(s settings.BuiltInSkill) bool { return s.Name == name }); i >= 0 {
		form.Skill = builtIn[i].Skill
	} else if name != "" {
		return fault.New(fault.NotFound, "console.no_such_skill")
	}
	return form.render(w, req)
}

func (p Pages) changeSkill(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	form := skillForm{Was: r.PostFormValue("was"), Version: r.PostFormValue("version"), Skill: settings.Skill{
		Name: r.PostFormValue("name"), Description: r.PostFormValue("description"), Groups: r.PostForm["groups"],
		Instructions: r.PostFormValue("instructions"),
	}}
	err := p.Audit.Configure(r.Context(), p.Settings, actor(req), func(config *settings.Config) error {
		switch i := config.SkillIndex(form.Was); {
		case i >= 0 && web.Version(config.Skills[i]) != form.Version:
			form.Version = web.Version(config.Skills[i])
			return fault.New(fault.Invalid, "console.skill_changed")
		case deleting(r):
			config.Skills = slices.DeleteFunc(config.Skills, func(skill settings.Skill) bool {
				return skill.Name == form.Was
			})
		case i >= 0:
			config.Skills[i] = form.Skill
		default:
			config.Skills = append(config.Skills, form.Skill)
		}
		return nil
	})
	return finishForm(w, r, err, skillsPath, "skill", func(problem string) error {
		form.Problem = problem
		return form.render(w, req)
	})
}
