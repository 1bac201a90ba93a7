package catalog

var mailing = app{
	Models: Models{
		anyModel:          {ActsLater: list("schedule_date schedule_type")},
		"mailing.mailing": {SentLater: true},
	},
}
