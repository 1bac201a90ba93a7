package settings

import (
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/policy"
)

// BuiltInSkill comes with the gateway. Whoever may do what it needs gets it,
// unless an administrator's skill has its name.
type BuiltInSkill struct {
	Skill
	Model string
	Needs policy.Operation
}

// BuiltInSkills lists the skills that come with the gateway.
func BuiltInSkills() (skills []BuiltInSkill) {
	for _, skill := range catalog.Skills() {
		needs := policy.Read
		if skill.Creates {
			needs = policy.Create
		}
		skills = append(skills, BuiltInSkill{
			Skill: Skill{Name: skill.Name, Description: skill.Description, Instructions: skill.Instructions},
			Model: skill.Model, Needs: needs,
		})
	}
	return skills
}

// SkillsFor lists the skills of a user.
func (l *KnowledgeLists) SkillsFor(grant *policy.Grant) []Skill {
	var skills []Skill
	for _, skill := range l.Skills {
		if slices.ContainsFunc(skill.Groups, func(group string) bool {
			return slices.Contains(grant.Groups(), group)
		}) {
			skills = append(skills, skill)
		}
	}
	for _, builtIn := range BuiltInSkills() {
		if l.SkillIndex(builtIn.Name) < 0 && grant.Allows(builtIn.Model, policy.Read) &&
			grant.Allows(builtIn.Model, builtIn.Needs) {
			skills = append(skills, builtIn.Skill)
		}
	}
	return skills
}

// SkillIndex is the place of an administrator's skill in Skills, or -1.
func (l *KnowledgeLists) SkillIndex(name string) int {
	return slices.IndexFunc(l.Skills, func(skill Skill) bool { return skill.Name == name })
}
