package catalog

var _ = register(App{
	Name:        "point_of_sale",
	TokenRoutes: list("/pos_customer_display/"),
})
