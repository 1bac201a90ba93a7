package changes

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestHistorySearch(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	contacts := c.NewContacts(t, 2)
	c.Apply(t, "update_record", gt.Update("res.partner", contacts[0], gt.Args{"city": "Besançon", "zip": "25000"}))
	rejected := c.Propose(t, "update_record", gt.Update("res.partner", contacts[1], gt.Args{"city": "Nantes"}))
	c.Press(t, rejected, "Reject", "rejected")
	for i := range 50 { // the first page has only these
		newer := c.Propose(t, "create_record", gt.Create("res.partner", gt.Args{"name": fmt.Sprint("Filler ", i)}))
		_, err := c.Gateway.SQL(t).ExecContext(t.Context(), `UPDATE proposals SET expires = 1 WHERE id = $1`, newer.ID)
		gt.Must(t, err)
	}

	const history = "/mcp/console/history"
	gt.Lacks(t, c.Browser.Get(t, history).Expect(t, http.StatusOK, "Older").Body, rejected.ID)
	for query, want := range map[string]int{
		"BESANCON": 1, "besançon 25000": 1, "lyon": 2, "rejected nantes": 1, "nantes 25000": 0, "filler": 50,
	} {
		page := c.Browser.Get(t, history+"?q="+url.QueryEscape(query)).Expect(t, http.StatusOK)
		if got := strings.Count(page.Body, `class="item"`); got != want {
			t.Errorf("%q finds %d changes, want %d", query, got, want)
		}
	}
	gt.Contains(t, c.Browser.Get(t, history+"?from=50").Body, rejected.ID)
	c.Colleague(t, "base.group_user").Browser.Get(t, history+"?q=nantes").Expect(t, http.StatusOK, "Nothing found")
}

func TestHistoryNamesDeletedLines(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	order, lines := c.NewOrder(t)
	name := c.Values(t, "sale.order.line", lines[1], "display_name")["display_name"].(string)
	change := c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{
		"order_line": [][]int64{{2, lines[1]}},
	}))
	journal, _, _ := strings.Cut(c.Page(t, change).Text(), "What was proposed")
	gt.Contains(t, journal, "Removed "+name)
}

func TestDecisionIsThePersonsOwn(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	change := c.Propose(t, "update_record", gt.Update("res.partner", c.NewContact(t), gt.Args{"city": "Nantes"}))
	otherTab := c.Browser.Get(t, gt.ApprovalsPath)
	c.Press(t, change, "Approve", "applied")

	late := otherTab.Submit(t, "Reject", nil).Expect(t, http.StatusOK, "Not rejected", "The change was made")
	gt.Lacks(t, late.Text(), "Applied: 1 change")
	c.ExpectProposal(t, change, "applied")

	log := c.Gateway.Log(t)
	approval := log[slices.IndexFunc(log, func(entry store.LogEntry) bool { return entry.Tool == "approve" })]
	gt.Same(t, approval.App, identity.ConsoleApp)
	gt.Contains(t, approval.Detail, "Test app")
}

func TestApprovalsInChromium(t *testing.T) {
	t.Parallel()
	c, b := persona.NewClerk(t), browsertest.Start(t)
	contacts := c.NewContacts(t, 2)
	var waiting []gt.Change
	for _, id := range contacts {
		waiting = append(waiting, c.Propose(t, "update_record", gt.Update("res.partner", id, gt.Args{
			"city": "Nantes",
		})))
	}
	attach := c.Propose(t, "attach_file", gt.Args{
		"model": "res.partner", "record_id": contacts[0], "filename": "order.pdf",
	})
	b.Open(c.Gateway.URL + gt.ApprovalsPath)
	b.SignIn(c.User.Login, c.User.Password)

	t.Log("Enter on a ticked box decides nothing")
	b.Evaluate(`document.addEventListener("submit", event => window.sent = event.submitter.formMethod), ""`)
	b.Check("proposal", "", true)
	b.PressEnter("proposal")
	gt.Same(t, b.Evaluate("window.sent"), "dialog")

	t.Log("an upload is stored as what it is")
	var picture bytes.Buffer
	gt.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	upload := filepath.Join(t.TempDir(), "scan.png")
	gt.Must(t, os.WriteFile(upload, picture.Bytes(), 0o600))
	b.Open(attach.ApproveURL)
	b.See("At most 25 MB")
	b.Upload("file", upload)
	b.Screenshot("changes-upload")
	b.Click("Approve")
	b.See("Applied.", "order.png")
	stored := c.ExpectProposal(t, attach, "applied").IDs[0]
	c.ExpectField(t, "ir.attachment", stored, "name", "order.png")
	c.ExpectField(t, "ir.attachment", stored, "mimetype", "image/png")

	b.Open(c.Gateway.URL + "/mcp/console/history?q=order")
	b.See("Attach a file")
	b.Screenshot("changes-history-search")
	c.ExpectProposal(t, waiting[0], "pending")
}

func TestStalePageNamesTheDifferenceInChromium(t *testing.T) {
	t.Parallel()
	c, b := persona.NewClerk(t), browsertest.Start(t)
	order, lines := c.NewOrder(t)
	confirm := c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_confirm"))
	name := gt.Unique("Short-lived")
	customer := c.User.Create(t, "res.partner", gt.Args{"name": name})
	quote := c.Propose(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": customer}))
	b.Open(quote.ApproveURL)
	b.SignIn(c.User.Login, c.User.Password)
	link := b.Evaluate(`[...document.links].find(link => link.innerText.startsWith("Short-lived")).href`)
	gt.Contains(t, link, "res.partner", fmt.Sprint(customer))

	c.RunInOdoo(t, "res.partner", customer, "unlink")
	b.Click("Approve")
	localetest.Want(t, b.Text(), "stale.gone", name)
	gt.Lacks(t, b.Text(), "search_records")

	c.User.Write(t, "sale.order.line", lines[0], gt.Args{"price_unit": 1000})
	b.Open(confirm.ApproveURL)
	b.Click("Approve")
	b.See("What has changed since", "300.00", "1,200.00")
	b.Screenshot("changes-stale")
	told := c.Call(t, "get_proposal", gt.Args{"proposal_id": confirm.ID})
	localetest.Want(t, told, "changes.stale")
	gt.Lacks(t, told, "1200")
}
