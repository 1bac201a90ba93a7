package catalog

var _ = register(App{
	Name:        "rating",
	TokenRoutes: list("/rate/ /rating/"),
	Models: Models{
		"rating.rating": {OwnerField: "res_model"},
	},
})
