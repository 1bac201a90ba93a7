package catalog

var _ = register(App{
	Name: "website",
	// Pages and their parts are code that Odoo runs, or that visitors' browsers do.
	ProtectedFamilies: list(`theme website.page website.menu website.rewrite website.controller website.snippet
		website.assets`),
	TokenRoutes: list("/shop/payment/transaction/"),
	Models: Models{
		anyModel:  {ActsLater: list("date_publish is_published website_published")},
		"website": {Protected: true},
	},
})
