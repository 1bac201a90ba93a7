package catalog

var _ = register(App{
	Name:        "documents",
	TokenRoutes: list("/document/share/ /document/download/ /odoo/documents/"),
})
