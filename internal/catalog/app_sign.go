package catalog

var _ = register(App{
	Name:        "sign",
	TokenRoutes: list("/sign/document/"),
})
