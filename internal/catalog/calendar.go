package catalog

var calendar = app{
	Models: Models{
		anyModel: {ActsLater: list("recurrency")},
		"calendar.event": {
			Invitees:     list("partner_ids attendee_ids"),
			Irreversible: map[string]string{"recurrency": "Odoo creates or deletes the meeting's other occurrences."},
		},
	},
}
