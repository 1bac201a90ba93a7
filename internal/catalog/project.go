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
	dated: map[string]string{"project.task": "date_assign date_last_stage_update"},
	cascades: map[string][]Cascade{
		"project.project": {{Triggers: "active", Model: "project.task", Link: "project_id", Fields: "active"}},
		"project.task": {
			{
				Triggers: "active project_id", Model: "project.task", Link: "parent_id",
				Fields: "active project_id stage_id",
			},
		},
	},
}
