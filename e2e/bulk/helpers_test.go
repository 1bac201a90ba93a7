// Package bulk changes many records at once, and then checks what Odoo holds and whom it has mailed.
package bulk

import (
	"fmt"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/wait"
)

const (
	// tags are what most tests change, since Odoo makes and writes them quickly.
	tags     = "res.partner.category"
	contacts = "res.partner"
	products = "product.template"
	// many is one chunk and a bit.
	many = 205

	config = gt.Open + `
access_groups:
  - name: Bulk
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models:
      res.partner: {allow: [read, create, write], hide: [vat, color]}
      res.partner.category: {allow: [read, create, write]}
      res.partner.industry: {allow: [write]}
      product.template: {allow: [read, write]}
      crm.lead: {allow: [read, write]}
`
)

// result is a change, with what only a bulk step answers.
type result struct {
	gt.Change
	Records counts
	Sums    []map[string]string
}

type counts struct {
	Total, Updated, Left, Undone int
	LeftIDs                      []int64 `json:"left_ids"`
	InDoubt                      int     `json:"in_doubt"`
	NotReached                   int     `json:"not_reached"`
	LastID                       int64   `json:"last_id"`
}

// clerk is a person who is no administrator.
type clerk struct{ *persona.Clerk }

func newClerk(t *testing.T, g *gt.Gateway, groups ...string) clerk {
	t.Helper()
	user := g.Odoo.NewUser(t, append(groups, "base.group_partner_manager")...)
	browser := g.SignIn(t, user)
	return clerk{&persona.Clerk{
		App: g.App(browser.MakeKey(t, "Bulk", "write")), Gateway: g, User: user, Admin: g.Odoo.Admin(),
		Browser: browser,
	}}
}

func updateWhere(model, field string, value any, values gt.Args) gt.Args {
	return gt.Args{"model": model, "domain": []any{[]any{field, "=", value}}, "values": values}
}

// createAll makes records in one call, without a word in their chatter.
func createAll(t *testing.T, user *odootest.User, model string, count int, values func(int) gt.Args) (ids []int64) {
	t.Helper()
	all := make([]gt.Args, count)
	for i := range all {
		all[i] = values(i)
	}
	user.Call(t, &ids, model, "create", []any{all}, gt.Args{"context": gt.Args{"tracking_disable": true}})
	return ids
}

// newTags makes tags of the colour 1 below one parent.
func (c clerk) newTags(t *testing.T, count int) (parent int64, ids []int64) {
	t.Helper()
	name := gt.Unique("Bulk")
	parent = c.User.Create(t, tags, gt.Args{"name": name})
	return parent, createAll(t, c.User, tags, count, func(i int) gt.Args {
		return gt.Args{"name": fmt.Sprint(name, " ", i), "parent_id": parent, "color": 1}
	})
}

// tally counts the records that hold each value in a field.
func (c clerk) tally(t *testing.T, model string, ids []int64, field string) map[string]int {
	t.Helper()
	var found []map[string]any
	c.Admin.Call(t, &found, model, "read", []any{ids, []string{field}}, nil)
	counted := map[string]int{}
	for _, record := range found {
		if link, isLink := record[field].([]any); isLink {
			record[field] = link[0]
		}
		counted[fmt.Sprint(record[field])]++
	}
	return counted
}

// await returns a proposal once it has the status, and nothing runs.
func (c clerk) await(t *testing.T, change gt.Change, status string) (now result) {
	t.Helper()
	wait.Until(t, "the proposal is "+status, func() bool {
		now = gt.Decode[result](t, c.Call(t, "get_proposal", gt.Args{"proposal_id": change.ID}))
		return now.Status == status && c.Page(t, change).Header.Get("Refresh") == ""
	})
	return now
}

// press presses a button, and waits for the status that it leads to.
func (c clerk) press(t *testing.T, change gt.Change, button, status string) result {
	t.Helper()
	c.Page(t, change).Submit(t, button, nil)
	return c.await(t, change, status)
}

func (c clerk) list(t *testing.T, change gt.Change) string {
	t.Helper()
	return c.Browser.Get(t, gt.ApprovalsPath+"/"+change.ID+"/records").Body
}
