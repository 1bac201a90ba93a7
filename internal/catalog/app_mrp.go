package catalog

var _ = register(App{
	Name: "mrp",
	Models: Models{
		"mrp.production": {Aliases: phrases("manufacturing")},
	},
})
