package catalog

var _ = register(App{
	Name:        "survey",
	TokenRoutes: list("/survey/"),
})
