package catalog

var _ = register(App{
	Name: "snailmail",
	Models: Models{
		"snailmail.letter": {SentLater: true},
	},
})
