package catalog

var _ = register(App{
	Name:              "sms",
	SecretFamilies:    list("sms.sms"),      // outgoing messages carry password-reset links
	ProtectedFamilies: list("sms.template"), // a template is code that Odoo runs
})
