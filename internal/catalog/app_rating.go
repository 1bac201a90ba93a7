package catalog

var _ = register(App{
	Name: "rating",
	Models: Models{
		"rating.rating": {OwnerField: "res_model"},
	},
})
