package catalog

var calendar = app{
	irreversible: map[Field]string{
		{"calendar.event", "recurrency"}: "Odoo creates or deletes the meeting's other occurrences.",
	},
}
