package bulk

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/wait"
)

func TestAPriceRiseTakesOneApprovalAndCanBeUndone(t *testing.T) {
	t.Parallel()
	c := newClerk(t, gt.Start(t, config), "sales_team.group_sale_manager")
	if c.Gateway.Odoo.Major >= 19 {
		c.Gateway.Odoo.AddToGroup(t, c.User, "product.group_product_manager")
	}
	name := gt.Unique("Garden")
	category := c.Admin.Create(t, "product.category", gt.Args{"name": name})
	product := func(i int) gt.Args {
		return gt.Args{"name": fmt.Sprint("Rake ", i), "categ_id": category, "list_price": []float64{100, 10.99}[i%2]}
	}
	ids := createAll(t, c.Admin, products, 202, product)

	change := c.Propose(t, "update_record",
		updateWhere(products, "categ_id", category, gt.Args{"list_price": gt.Args{"multiply": 1.05}}))
	gt.Contains(t, c.Page(t, change).Text(), "Update 202 ", "is “"+name+"”", "The first 10 of 202", "11.54",
		"times 1.05",
		"11,209.99", "11,770.54")
	late := c.Admin.Create(t, products, product(0))
	gt.Same(t, c.tally(t, products, ids, "list_price"), map[string]int{"100": 101, "10.99": 101})

	applied := c.press(t, change, "Approve", "applied")
	gt.Same(t, applied.Records, counts{Total: 202, Updated: 202})
	gt.Same(t, len(applied.IDs), 0)
	gt.Contains(t, applied.Sums[0]["list_price"], "11,209.99", "11,770.54")
	gt.Same(t, c.tally(t, products, ids, "list_price"), map[string]int{"105": 101, "11.54": 101})
	c.ExpectField(t, products, late, "list_price", 100.0)
	var logged []int64
	for _, entry := range c.Gateway.Log(t) {
		if entry.Tool == "update_record" {
			logged = append(logged, entry.RecordIDs...)
		}
	}
	gt.Same(t, slices.Sorted(slices.Values(logged)), ids)

	c.Admin.Write(t, products, ids[0], gt.Args{"list_price": 120})
	gt.Same(t, c.press(t, change, "Undo", "undone").Records.Undone, 201)
	gt.Same(t, c.tally(t, products, ids, "list_price"), map[string]int{"120": 1, "100": 100, "10.99": 101})
	gt.Contains(t, c.Page(t, change).Text(), "Partly undone", "Rake 0 has been changed again")

	t.Run("a few come out as an ordinary update", func(t *testing.T) {
		lower := gt.Args{"list_price": gt.Args{"add": -0.99}}
		few := gt.Args{"model": products, "record_ids": ids[1:3], "values": lower}
		applied := c.Apply(t, "update_record", few, "99.01")
		gt.Same(t, applied.IDs, ids[1:3])
		gt.Same(t, c.tally(t, products, ids[1:3], "list_price"), map[string]int{"10": 1, "99.01": 1})
		c.Undo(t, applied)

		stale := c.Propose(t, "update_record", few)
		c.Admin.Write(t, products, ids[1], gt.Args{"list_price": 20})
		c.Press(t, stale, "Approve", "stale")
		c.ExpectField(t, products, ids[1], "list_price", 20.0)
	})
}

func TestReassigningManyContactsMailsNobody(t *testing.T) {
	t.Parallel()
	c := newClerk(t, gt.Start(t, config))
	seller, address, ref := c.Gateway.Odoo.NewUser(t, "base.group_user"), odootest.NewAddress(), gt.Unique("Ref")
	c.Admin.Write(t, "res.users", seller.ID, gt.Args{"email": address, "notification_type": "email"})
	c.Admin.Write(t, "res.users", c.User.ID, gt.Args{"email": odootest.NewAddress()})
	ids := createAll(t, c.User, contacts, many+1, func(i int) gt.Args {
		return gt.Args{"name": fmt.Sprint("Client ", i), "ref": ref}
	})
	notices := []any{[]any{"res_partner_id.user_ids", "=", seller.ID}}
	assignment := gt.Args{"user_id": seller.ID}

	change := c.Propose(t, "update_record", gt.Args{"model": contacts, "record_ids": ids[1:], "values": assignment})
	gt.Contains(t, c.Page(t, change).Text(), "does not notify")
	c.press(t, change, "Approve", "applied")
	gt.Same(t, c.tally(t, contacts, ids[1:], "user_id"), map[string]int{fmt.Sprint(seller.ID): many})
	gt.Same(t, len(c.Admin.Search(t, "mail.notification", notices)), 0)

	// One contact by itself does mail, and shows that no other mail was on its way.
	c.Apply(t, "update_record", gt.Update(contacts, ids[0], assignment), "notifies")
	gt.Same(t, len(odootest.WaitForMails(t, address, 1)), 1)
	tracked := func(ids []int64) int {
		return len(c.Admin.Search(t, "mail.message", []any{
			[]any{"model", "=", contacts}, []any{"res_id", "in", ids}, []any{"tracking_value_ids", "!=", false},
		}))
	}
	gt.Same(t, tracked(ids[1:]), many*tracked(ids[:1]))
}

// failWith answers 502 to the calls that name some records, and passes the others on.
func failWith(tap *gt.Tap, ids []int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // one that is cut short fails in Odoo
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, fmt.Appendf(nil, "%d,%d", ids[0], ids[1])) {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			tap.Odoo.ServeHTTP(w, r)
		}
	}
}

func TestBulkUpdates(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := newClerk(t, gt.Start(t, config, tap.Upstream(t)))
	plusTwo := gt.Args{"color": gt.Args{"add": 2}}

	t.Run("a record that has changed or gone since is left out", func(t *testing.T) {
		parent, ids := c.newTags(t, many)
		change := c.Propose(t, "update_record", updateWhere(tags, "parent_id", parent, plusTwo))
		c.User.Write(t, tags, ids[3], gt.Args{"color": 7})
		c.User.Call(t, nil, tags, "unlink", []any{ids[many-1:]}, nil)

		gt.Same(t, c.press(t, change, "Approve", "applied").Records,
			counts{Total: many, Updated: many - 2, Left: 2, LeftIDs: []int64{ids[3], ids[many-1]}})
		gt.Same(t, c.tally(t, tags, ids[:many-1], "color"), map[string]int{"3": many - 2, "7": 1})
		gt.Contains(t, c.Page(t, change).Text(), "Partly applied", "has been changed since")
		list := c.list(t, change)
		gt.Same(t, []int{strings.Count(list, ",saved,,color,1,3"), strings.Count(list, ",left out,")},
			[]int{many - 2, 2})
	})

	t.Run("a record that Odoo refuses is left out", func(t *testing.T) {
		_, ids := c.newTags(t, many)
		change := c.Propose(t, "update_record", gt.Args{"model": tags, "record_ids": ids, "values": gt.Args{
			"parent_id": ids[50], // which cannot be its own parent
		}})
		gt.Same(t, c.press(t, change, "Approve", "applied").Records,
			counts{Total: many, Updated: many - 1, Left: 1, LeftIDs: ids[50:51]})
		gt.Same(t, c.tally(t, tags, ids, "parent_id")[fmt.Sprint(ids[50])], many-1)
		gt.Same(t, c.press(t, change, "Undo", "undone").Records.Undone, many-1)
		gt.Same(t, len(c.tally(t, tags, ids, "parent_id")), 1)
	})

	t.Run("it stops for an outage and for policy, and says what stands", func(t *testing.T) {
		parent, ids := c.newTags(t, many)
		all := updateWhere(tags, "parent_id", parent, gt.Args{"color": 3})
		change, halfway := c.Propose(t, "update_record", all), counts{
			Total: many, Updated: 200, NotReached: many - 200, LastID: ids[199],
		}
		tap.Inject(failWith(tap, ids[200:]))
		gt.Same(t, c.press(t, change, "Approve", "pending").Records, halfway)
		tap.Inject(nil)
		gt.Contains(t, c.Page(t, change).Text(), "stopped to ask you again")
		gt.Same(t, c.Propose(t, "update_record", all).ID, change.ID)

		c.Allow(t, "write", tags+": {allow: [read, write], hide: [color]}")
		failed := c.press(t, change, "Approve", "failed")
		c.Gateway.Apply(t, config)
		failed.ExpectError(t, "records.hidden_field", "color")
		gt.Same(t, failed.Records, halfway)
		gt.Same(t, c.tally(t, tags, ids, "color"), map[string]int{"3": 200, "1": many - 200})
		gt.Contains(t, c.Page(t, change).Text(), "Partly applied", "What changed in Odoo")
		c.press(t, change, "Undo", "undone")
		gt.Same(t, c.tally(t, tags, ids, "color"), map[string]int{"1": many})
	})

	t.Run("in a plan", func(t *testing.T) {
		parent, ids := c.newTags(t, many)
		name := gt.Unique("New parent")
		change := c.Propose(t, "propose_plan", gt.Plan(
			gt.StepOf("new", "create_record", gt.Create(tags, gt.Args{"name": name})),
			gt.StepOf("moved", "update_record", updateWhere(tags, "parent_id", parent, gt.Args{"parent_id": "$new"})),
			gt.StepOf("", "update_record",
				gt.Args{"model": tags, "record_ids": "$moved", "values": gt.Args{"color": 5}}),
		))
		applied := c.press(t, change, "Approve", "applied")
		made := applied.Steps[0].IDs[0]
		gt.Same(t, c.tally(t, tags, ids, "parent_id"), map[string]int{fmt.Sprint(made): many})
		gt.Same(t, c.tally(t, tags, ids, "color"), map[string]int{"5": many})

		// The page must not come to rest while the gateway looks for later work on the first step.
		var checking atomic.Bool
		held, release := context.WithCancel(t.Context())
		tap.After("ir.attachment/search_read", func() {
			checking.Store(true)
			<-held.Done()
		})
		c.Page(t, change).Submit(t, "Undo", nil)
		wait.Until(t, "the first step is being checked", checking.Load)
		gt.Contains(t, c.Page(t, change).Header.Get("Refresh"), change.ID)
		release()
		gt.Same(t, c.await(t, change, "undone").Statuses(), "undone undone undone")
		gt.Same(t, c.tally(t, tags, ids, "parent_id"), map[string]int{fmt.Sprint(parent): many})
		gt.Same(t, c.tally(t, tags, ids, "color"), map[string]int{"1": many})
		gt.Same(t, c.Exists(t, tags, made), false)
	})

	t.Run("it acts in no other company than the page named", func(t *testing.T) {
		parent, ids := c.newTags(t, many)
		change := c.Propose(t, "update_record", updateWhere(tags, "parent_id", parent, plusTwo))
		own := c.Gateway.Odoo.Ref(t, "base.main_company")
		other := c.Admin.Search(t, "res.company", []any{[]any{"id", "!=", own}})[0]
		moveTo := func(company int64) {
			c.Admin.Write(t, "res.users", c.User.ID, gt.Args{"company_ids": []int64{own, other}, "company_id": company})
			c.Gateway.SignIn(t, c.User) // or the gateway would notice only some seconds later
		}
		moveTo(other)
		defer moveTo(own)
		c.Press(t, change, "Approve", "stale")
		localetest.Want(t, c.Page(t, change).Text(), "bulk.other_company")
		gt.Same(t, c.tally(t, tags, ids, "color"), map[string]int{"1": many})
	})

	t.Run("refusals", func(t *testing.T) {
		city := gt.Args{"city": "Lyon"}
		c.Fails(t, "update_record", updateWhere(contacts, "vat", "BE0477472701", city), "records.hidden_field", "vat")
		c.Fails(t, "update_record", updateWhere(contacts, "city", "Lyon", plusTwo), "records.hidden_field", "color")
		c.Fails(t, "update_record", updateWhere(contacts, "ref", gt.Unique("None"), city), "bulk.nothing_matches")
		c.Fails(t, "update_record", gt.Args{"model": contacts, "domain": "[]", "values": city}, "bulk.ids_or_domain")
		c.Fails(t, "update_record", gt.With(updateWhere(contacts, "city", "Lyon", city), "record_id", 1),
			"bulk.domain_and_ids")
		c.Fails(t, "update_record", updateWhere("res.partner.industry", "active", true, gt.Args{"name": "x"}),
			"records.model_closed")
	})

	t.Run("write modes", func(t *testing.T) {
		parent, ids := c.newTags(t, many)
		all := updateWhere(tags, "parent_id", parent, gt.Args{"color": 4})
		c.Gateway.Apply(t, `settings: {changes: follow_write_mode, write_mode: confirm_risky}`)
		c.Press(t, c.Propose(t, "update_record", all), "Reject", "rejected")
		c.Gateway.Apply(t, `settings: {changes: follow_write_mode, write_mode: automatic}`)
		c.await(t, gt.Decode[gt.Change](t, c.Call(t, "update_record", all)), "applied")
		gt.Same(t, c.tally(t, tags, ids, "color"), map[string]int{"4": many})
	})

	// This comes last, since to resume the app elsewhere ends its session here.
	t.Run("after a restore, all that the backup does not know to be saved is in doubt", func(t *testing.T) {
		c.Gateway.Apply(t, `settings: {changes: always_confirm}`)
		parent, _ := c.newTags(t, many)
		change := c.Propose(t, "update_record", updateWhere(tags, "parent_id", parent, plusTwo))
		backup := filepath.Join(t.TempDir(), "backup.db")
		backUp := sync.OnceValue(func() error { return c.Gateway.Store.Backup(t.Context(), backup) })
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/write") {
				_ = backUp() // it gives the same again below
			}
			tap.Odoo.ServeHTTP(w, r)
		})
		c.press(t, change, "Approve", "applied")
		tap.Inject(nil)
		gt.Must(t, backUp())

		restored := c.Gateway.RestoreElsewhere(t, backup)
		browser, page := restored.SignIn(t, c.User), gt.ApprovalsPath+"/"+change.ID
		browser.Get(t, gt.AppsPath).Submit(t, "Resume", nil)
		answer := c.At(restored.URL+"/mcp").Call(t, "get_proposal", gt.Args{"proposal_id": change.ID})
		gt.Same(t, gt.Decode[result](t, answer).Records, counts{Total: many, InDoubt: many})
		gt.Lacks(t, browser.Get(t, page).Text(), "Not sent")
		gt.Same(t, strings.Count(browser.Get(t, page+"/records").Body, ",in doubt,"), many)
	})
}
