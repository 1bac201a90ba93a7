package catalog

var _ = register(App{
	Name: "loyalty",
	Models: Models{
		"loyalty.program": {FormerNames: list("coupon.program")},
	},
})
