package imports

import (
	"os"
	"path/filepath"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestImportOnAPhoneWithoutScripts(t *testing.T) {
	t.Parallel()
	c, b := newClerk(t, gt.Start(t, config)), browsertest.Start(t)
	c.create(t, contacts, `{"name": "Ann §", "email": "ann@§.test", "city": "Lyon"}`)
	file := filepath.Join(t.TempDir(), "customers.csv")
	gt.Must(t, os.WriteFile(file, []byte(c.tagged("Name;E-mail;Wohnort;Country\nAnn §;ann@§.test;K\xf6ln;Germany\n"+
		"<b>Bob</b> §;bob@§.test;Gent;BE\nBobby §;BOB@§.test;;\nCy §;cy@§.test;;Atlantis\n")), 0o600))
	proposal := c.propose(t, gt.Args{"model": contacts}, "pending", counts{})

	b.DisableScripts()
	b.Narrow()
	b.Open(proposal.ApproveURL)
	b.SignIn(c.User.Login, c.User.Password)
	b.Screenshot("import-upload")
	b.Upload("file", file)
	b.Click("Upload")
	b.See("Köln (Western European)")
	b.Screenshot("import-question")
	b.Check("layout.encoding", "windows-1252", true)
	b.Click("Continue")

	b.See("<b>Bob</b>", "Atlantis", "are left out: Wohnort", "Approve")
	b.Unfold("Correct the columns or the matching")
	gt.Lacks(t, b.Text(), "Approve\n") // which would leave the corrections behind
	b.Screenshot("import-columns")
	b.Fill("column.C", "city")
	b.Click("Check again")
	b.See("Lyon", "Köln")
	b.Screenshot("import-counts")
	expect(t, c.answer(t, proposal), "pending", counts{New: 1, Updated: 1, Duplicates: 1, Invalid: 1})

	b.Click("Approve")
	c.await(t, proposal, "applied")
	b.Open(proposal.ApproveURL)
	b.Screenshot("import-applied")
	c.expectRecords(t, contacts, "city country_id", `[["Gent","Belgium"], ["Köln","Germany"]]`)
}
