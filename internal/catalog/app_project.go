package catalog

import "slices"

var _ = register(App{
	Name: "project", Sequence: 90,
	Preset: &Preset{
		Key: "projects", Name: "Projects", Sequence: 70,
		Summary:    "Projects and tasks, with their stages, tags and customers.",
		OdooGroups: list("project.group_project_user"),
		Models: slices.Concat(list("project.project project.task project.task.type project.tags project.milestone"),
			contactModels),
		Jobs: "Add, change, assign and finish tasks, and keep projects, milestones and tags.",
		Work: Work{
			"project.project":   {Allow: edits, Methods: list("schedule_activity")},
			"project.task":      {Allow: edits, Methods: list("duplicate schedule_activity")},
			"project.milestone": {Allow: edits},
			"project.tags":      {Allow: edits},
		},
	},
	Models: Models{
		anyModel: {ChosenLinks: list("project_id"), ActsLater: list("recurring_task")},
		"project.project": {
			Nouns:  []Noun{{Plural: "Projects", Sequence: 130}},
			Copies: []Copy{{From: "account.move.line", Paths: Paths{"analytic_account_balance": "balance"}}},
			Cascades: []*Cascade{
				{Triggers: list("active"), Model: "project.task", Link: "project_id", Fields: list("active")},
			},
		},
		"project.task": {
			Nouns:       []Noun{{Plural: "Tasks", Sequence: 140}},
			Aliases:     phrases("todo"),
			FormerNames: list("project.issue"),

			ListFields:   list("name project_id stage_id user_id user_ids date_deadline priority state"),
			Keywords:     taskKeywords,
			DetailFields: list("partner_id description parent_id milestone_id"),
			Order:        "priority desc, sequence, id desc",

			Copies: []Copy{{Paths: Paths{"html_field_history": "description", "email_from": "partner_id.email"}}},

			Assignees: list("user_ids"),
			Dated:     list("date_assign date_last_stage_update"),
			Cascades: []*Cascade{{
				Triggers: list("active project_id"), Model: "project.task", Link: "parent_id",
				Fields: list("active project_id stage_id"),
			}},

			Sections: taskSections(),
		},
	},
})

var taskKeywords = Keywords{
	Paths: list("project_id.name description"), Date: "date_deadline", Facts: list("project_id"),
	States: []Filter{
		filter("my", `[["user_ids", "=", "me"]]`), filter("my", `[["user_id", "=", "me"]]`),
		filter("open", `[["is_closed", "=", false]]`),
		filter("late, overdue", `[["is_closed", "=", false], ["date_deadline", "<", "today"]]`),
	},
}
