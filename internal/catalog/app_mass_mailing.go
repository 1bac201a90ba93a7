package catalog

var _ = register(App{
	Name: "mass_mailing",
	Models: Models{
		anyModel:          {ActsLater: list("schedule_date schedule_type")},
		"mailing.mailing": {FormerNames: list("mail.mass_mailing"), SentLater: true},
	},
})
