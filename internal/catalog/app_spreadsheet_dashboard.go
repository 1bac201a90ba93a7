package catalog

var _ = register(App{
	Name:        "spreadsheet_dashboard",
	TokenRoutes: list("/dashboard/share/ /dashboard/data/ /dashboard/download/"),
})
