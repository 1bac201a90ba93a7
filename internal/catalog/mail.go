package catalog

import "odoo-mcpd/internal/kit/locale"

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
	Models: Models{
		"mail.activity":          {Closed: map[string]locale.Code{"res_model_id": "catalog.activity_model"}},
		"discuss.channel":        {Channel: true},
		"mail.channel":           {Channel: true},
		"mail.scheduled.message": {SentLater: true},
		"mail.message.schedule":  {SentLater: true},
		"snailmail.letter":       {SentLater: true},
	},
}
