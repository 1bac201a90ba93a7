package catalog

var mail = app{
	copies: []copies{
		{paths: map[string]string{"duration_tracking": "stage_id"}},
		{from: "res.partner", paths: map[string]string{"email_cc": "email"}},
		{model: "mail.message", paths: map[string]string{"email_from": "author_id.email", "description": "subject body"}},
		{model: "mail.message", from: "res.partner", paths: map[string]string{
			"reply_to": "email", "incoming_email_to": "email", "incoming_email_cc": "email", "outgoing_email_to": "email",
		}},
	},
}
