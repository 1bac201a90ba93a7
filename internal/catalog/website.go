package catalog

var website = app{
	Models: Models{
		anyModel: {ActsLater: list("date_publish is_published website_published")},
	},
}
