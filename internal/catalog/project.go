package catalog

var project = app{
	copies: []copies{
		{model: "project.task", paths: map[string]string{"html_field_history": "description", "email_from": "partner_id.email"}},
		{model: "project.project", from: "account.move.line", paths: map[string]string{"analytic_account_balance": "balance"}},
	},
}
