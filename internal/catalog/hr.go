package catalog

var hr = app{
	Models: Models{
		"hr.*": {LinkSources: list("user_id.partner_id")},
	},
}
