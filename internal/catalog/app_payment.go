package catalog

var _ = register(App{
	Name:           "payment",
	SecretFamilies: list("payment.provider payment.acquirer payment.token payment.link"), // credentials
})
