package tools

import (
	"context"
	"slices"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

func skillsOf(caller *identity.Caller) []settings.Skill {
	if caller.User.Portal {
		return nil
	}
	return caller.Config.SkillsFor(caller.Grant)
}

// Skills lists the caller's skills.
func (c *Call) Skills() []settings.Skill { return skillsOf(c.Caller) }

// Skill returns one of the caller's skills, however its name was spelt.
func (c *Call) Skill(name string) (settings.Skill, error) {
	skills := c.Skills()
	names := make([]string, len(skills))
	for i, skill := range skills {
		names[i] = skill.Name
	}
	matched, ok := suggest.Match(name, names)
	if !ok {
		return settings.Skill{}, fault.New(fault.NotFound, "tools.no_such_skill", name, suggest.Hint(name, names))
	}
	c.Detail = "skill " + matched
	return skills[slices.Index(names, matched)], nil
}

func needsSkills(caller *identity.Caller) error {
	if len(skillsOf(caller)) == 0 {
		return fault.New(fault.Denied, "tools.no_skills")
	}
	return nil
}

var listSkills = define(Tool{
	Name: "list_skills", Title: "List skills",
	Description: "List this company's instructions for recurring tasks. Look here before a task of several steps.",
	withheld:    needsSkills,
}, func(_ context.Context, call *Call, _ struct{}) (*table, error) {
	page := &records.Page{Columns: []string{"name", "description"}}
	for _, skill := range call.Skills() {
		page.Rows = append(page.Rows, []any{skill.Name, skill.Description})
	}
	return tableOf(page, 0, nil)
})

type useSkillArguments struct {
	Name string `arg:"name,required" aliases:"skill skill_name"`
}

var useSkill = define(Tool{
	Name: "use_skill", Title: "Use a skill",
	Description: "Get a skill's instructions, to follow.",
	withheld:    needsSkills,
}, func(_ context.Context, call *Call, args useSkillArguments) (Result, error) {
	skill, err := call.Skill(args.Name)
	return Result{Text: skill.Instructions}, err
})
