package catalog

var mail = app{
	copies: []copies{
		{paths: map[string]string{"duration_tracking": "stage_id"}},
		{from: "res.partner", paths: map[string]string{"email_cc": "email"}},
		{
			model: "mail.message", paths: map[string]string{
				"email_from": "author_id.email", "description": "subject body",
			},
		},
		{model: "mail.message", from: "res.partner", paths: map[string]string{
			"reply_to": "email", "incoming_email_to": "email", "incoming_email_cc": "email",
			"outgoing_email_to": "email",
		}},
	},
}

// IsChannel reports whether a model's messages are read by its members, whether or not anyone follows it.
func IsChannel(model string) bool { return model == "discuss.channel" || model == "mail.channel" }
