package catalog

var _ = register(App{
	Name:        "knowledge",
	TokenRoutes: list("/knowledge/article/invite/"),
})
