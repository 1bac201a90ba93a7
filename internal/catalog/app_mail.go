package catalog

import (
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

var _ = register(App{
	Name: "mail", Sequence: 20,
	SecretFamilies: slices.Concat(
		list("fetchmail mail.push mail.partner.device"), // credentials
		list("mail.mail"),     // outgoing messages carry password-reset links
		list("mail.tracking"), // copies of other models' values, out of reach of their rules
	),
	// A template is code that Odoo runs, and an alias creates records from mail.
	ProtectedFamilies: list("mail.template mail.alias"),
	TokenRoutes:       list("/chat/ /meet/"),
	Models: Models{
		anyModel: {Assignees: list("user_id"), Actions: []*BusinessAction{scheduleActivity}, Copies: []Copy{
			{Paths: Paths{"duration_tracking": "stage_id"}},
			{From: "res.partner", Paths: Paths{"email_cc": "email"}},
		}},
		"mail.message": {
			ListFields: list("date author_id model res_id message_type subject"),
			Keywords:   Keywords{Paths: list("subject body")},
			Order:      "id desc",
			OwnerField: "model",
			Copies: []Copy{
				{Paths: Paths{"email_from": "author_id.email", "description": "subject body"}},
				{From: "res.partner", Paths: Paths{
					"reply_to": "email", "incoming_email_to": "email", "incoming_email_cc": "email",
					"outgoing_email_to": "email",
				}},
			},
		},
		"mail.activity": {
			Aliases:      phrases("todo, reminder, follow up"),
			ListFields:   list("date_deadline activity_type_id summary res_name res_model res_id user_id"),
			DetailFields: list("note"),
			Order:        "date_deadline, id",
			KnownBy:      list("res_name"),
			Recipes:      []Recipe{myActivities},
			OwnerField:   "res_model",
			Closed:       map[string]locale.Code{"res_model_id": "catalog.activity_model"},

			Sections: activitySections,
		},
		"mail.followers":         {OwnerField: "res_model"},
		MailDialog:               {OwnerField: "model", Protected: true},
		"mail.scheduled.message": {OwnerField: "model", SentLater: true},
		"mail.message.schedule":  {SentLater: true},
		"discuss.channel":        {FormerNames: list("mail.channel"), Channel: true},
		"mail.channel":           {Channel: true},
	},
})

// activityModels go into every preset. Only the activities on readable models show, which get_messages gives already,
// one record at a time.
var activityModels = list("mail.activity mail.activity.type")

// activityWork reaches only the activities of the records that may be written.
var activityWork = Work{"mail.activity": {Allow: edits, Methods: list("action_done action_feedback")}}

var myActivities = Recipe{
	Sequence: 170,
	Phrases:  phrases("activity, todo|to-do, my reminder, follow up, follow-up"),
	Gives:    "The person's planned activities, the earliest first",
	Domain:   `[["user_id", "=", "me"]]`,
	Fields:   list("date_deadline activity_type_id summary res_name res_model res_id"),
	Order:    "date_deadline", Limit: 30, Count: true,
}

// MailDialog is Odoo's composer. No rule allows it: it renders any field into a mail, for any address.
const MailDialog = "mail.compose.message"

// writeMail is how the buttons end that send a document.
var writeMail = Question{About: "catalog.asks_mail", Dialog: MailDialog}
