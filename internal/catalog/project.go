package catalog

var project = app{
	copies: []copies{
		{
			model: "project.task", paths: map[string]string{
				"html_field_history": "description", "email_from": "partner_id.email",
			},
		},
		{
			model: "project.project", from: "account.move.line", paths: map[string]string{
				"analytic_account_balance": "balance",
			},
		},
	},
	Models: Models{
		anyModel: {ChosenLinks: list("project_id"), ActsLater: list("recurring_task")},
		"project.project": {
			Cascades: []*Cascade{
				{Triggers: list("active"), Model: "project.task", Link: "project_id", Fields: list("active")},
			},
		},
		"project.task": {
			Dated: list("date_assign date_last_stage_update"),
			Cascades: []*Cascade{{
				Triggers: list("active project_id"), Model: "project.task", Link: "parent_id",
				Fields: list("active project_id stage_id"),
			}},
		},
	},
}
