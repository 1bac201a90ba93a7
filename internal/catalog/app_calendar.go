package catalog

var _ = register(App{
	Name: "calendar",
	Preset: &Preset{
		Key: "calendar", Name: "Calendar", Sequence: 80, Summary: "Meetings, and the contacts who attend them.",
		OdooGroups: list("base.group_user"), Models: list("calendar.event res.partner"),
		Jobs: "Plan and move meetings.", Work: Work{"calendar.event": {Allow: edits}},
	},
	SecretFamilies: list("google.calendar.credentials microsoft.calendar.credentials"),
	TokenRoutes:    list("/calendar/join_videocall/"),
	Models: Models{
		anyModel: {ActsLater: list("recurrency")},
		"calendar.event": {
			Keywords:   Keywords{Paths: list("partner_ids.name location"), Date: "start"},
			Aliases:    phrases("meeting, appointment"),
			Unnotified: list("user_id"),
			Attendees:  "partner_ids", Starts: list("start start_date"),
			Invitees:     list("partner_ids attendee_ids"),
			Irreversible: map[string]string{"recurrency": "Odoo creates or deletes the meeting's other occurrences."},

			Sections: meetingSections,
		},
	},
})
