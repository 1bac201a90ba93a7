package console

import (
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestDownloadAfterSigningInInChromium(t *testing.T) {
	t.Parallel()
	c, b := persona.NewClerk(t), browsertest.Start(t)
	name := gt.Unique("Exported")
	contact := c.User.Create(t, "res.partner", gt.Args{"name": name})
	link := c.Link(t, "export_records", gt.Args{
		"model": "res.partner", "domain": gt.IDIn(contact), "fields": "name", "format": "csv",
	})

	b.Open(link.URL)
	gt.Contains(t, b.Download(link.Filename, func() { b.SignIn(c.User.Login, c.User.Password) }), name)
	b.See("Your download", "Download again")
	gt.Lacks(t, b.Text(), "Password")
	b.Screenshot("download-started")
}
