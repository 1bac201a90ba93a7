package settings

import (
	_ "embed" // for the shipped skills
	"slices"

	"odoo-mcpd/internal/policy"
)

// ShippedSkill comes with the gateway. Whoever may do what it needs gets it,
// unless an administrator's skill has its name.
type ShippedSkill struct {
	Skill
	Model string
	Needs policy.Operation
}

var (
	//go:embed skills/overdue-invoices.md
	overdueInvoices string
	//go:embed skills/pipeline-review.md
	pipelineReview string
	//go:embed skills/prepare-quotation.md
	prepareQuotation string
)

// ShippedSkills lists the skills that come with the gateway.
var ShippedSkills = []ShippedSkill{
	{Skill{
		Name: "overdue-invoices", Instructions: overdueInvoices,
		Description: "Find who owes money past its due date, rank the debts, and draft reminders.",
	}, "account.move", policy.Read},
	{Skill{
		Name: "pipeline-review", Instructions: pipelineReview,
		Description: "Review the open opportunities: value by stage, what is late or neglected, and what to do next.",
	}, "crm.lead", policy.Read},
	{Skill{
		Name: "prepare-quotation", Instructions: prepareQuotation,
		Description: "Turn a customer's request into a draft quotation with the right customer, products and prices.",
	}, "sale.order", policy.Create},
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
	for _, shipped := range ShippedSkills {
		if l.SkillIndex(shipped.Name) < 0 && grant.Allows(shipped.Model, policy.Read) &&
			grant.Allows(shipped.Model, shipped.Needs) {
			skills = append(skills, shipped.Skill)
		}
	}
	return skills
}

// SkillIndex is the place of an administrator's skill in Skills, or -1.
func (l *KnowledgeLists) SkillIndex(name string) int {
	return slices.IndexFunc(l.Skills, func(skill Skill) bool { return skill.Name == name })
}
