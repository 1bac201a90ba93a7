package catalog

var _ = register(App{
	Name:        "mass_mailing",
	TokenRoutes: list("/mail/track/"),
	Models: Models{
		anyModel:          {ActsLater: list("schedule_date schedule_type")},
		"mailing.mailing": {FormerNames: list("mail.mass_mailing"), SentLater: true},
	},
})
