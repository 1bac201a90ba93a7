package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func changesEach(values any) gt.Args { return gt.Args{"model": "res.partner", "values": values} }

func (c *changesClerk) contacts(t *testing.T, count int) (ids []int64) {
	t.Helper()
	values := make([]gt.Args, count)
	for i := range values {
		values[i] = gt.Args{"name": changesName("Contact"), "city": "Lyon"}
	}
	c.user.Call(t, &ids, "res.partner", "create", []any{values}, nil)
	return ids
}

func (c *changesClerk) inCities(t *testing.T, ids []int64, cities ...string) {
	t.Helper()
	for i, id := range ids {
		c.holds(t, "res.partner", id, "city", cities[i])
	}
}

func TestChangesGiveEachRecordItsOwnValues(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := newChangesClerk(t, tap.Upstream(t))
	atOnce := c.g.Odoo.Major >= 19
	move := func(ids []int64) []gt.Args {
		return []gt.Args{
			{"id": ids[0], "city": "Paris"}, {"id": ids[1], "city": "Nice"}, {"id": ids[2], "city": "Metz"},
		}
	}

	t.Run("one approval and one undo", func(t *testing.T) {
		ids, tag := c.contacts(t, 3), changesName("Tag")
		tagID := c.admin.Create(t, "res.partner.category", gt.Args{"name": tag})
		change := c.do(t, "update_record", changesEach([]gt.Args{
			{"id": ids[2], "city": "Ghent", "country_id": "Belgium"},
			{"id": ids[0], "email": "first@example.com"},
			{"id": ids[1], "city": "Nice", "category_id": gt.Args{"add": []string{tag}}},
		}), "Update 3 Contact records", "City Lyon Ghent", "Belgium", "first@example.com", "City Lyon Nice", tag)
		gt.Same(t, []any{change.IDs, len(change.Differing)}, []any{[]int64{ids[2], ids[0], ids[1]}, 0})
		c.inCities(t, ids, "Lyon", "Nice", "Ghent")
		c.holds(t, "res.partner", ids[1], "category_id", []int64{tagID})
		c.holds(t, "res.partner", ids[1], "email", false)
		c.press(t, change, "Undo", "undone")
		c.inCities(t, ids, "Lyon", "Lyon", "Lyon")
		c.holds(t, "res.partner", ids[0], "email", false)
		c.holds(t, "res.partner", ids[1], "category_id", []int64{})
	})

	t.Run("what stays and what only looks the same", func(t *testing.T) {
		name := changesName("Twin")
		first, second := c.user.Create(t, "res.partner", gt.Args{"name": name}), c.user.Create(t, "res.partner",
			gt.Args{"name": name})
		id := c.user.Create(t, "res.partner", gt.Args{"name": "Ann", "phone": "1", "parent_id": first})
		shown := []string{"Stays 1", fmt.Sprintf("%s (#%d) %[1]s (#%[3]d)", name, first, second)}
		change := c.do(t, "update_record", changesUpdate("res.partner", id, gt.Args{"phone": "1", "parent_id": second}),
			shown...)
		journal, _, _ := strings.Cut(c.page(t, change).Text(), "What was proposed")
		gt.Contains(t, journal, shown...)
		c.Refused(t, "update_record", changesUpdate("res.partner", id, gt.Args{"country_id": "Untied States"}),
			"two-letter code")
	})

	t.Run("people share their company's address", func(t *testing.T) {
		name := changesName("Company")
		company := c.user.Create(t, "res.partner", gt.Args{"name": name, "is_company": true, "city": "Lyon"})
		hire := c.propose(t, "create_record",
			changesCreate("res.partner", gt.Args{"name": "Ann", "parent_id": company, "city": "Nice"}))
		gt.Contains(t, hire.Note, "gets its address")
		hired := c.press(t, hire, "Approve", "applied")
		ann := hired.IDs[0]
		gt.Same(t, hired.Differing, []string{fmt.Sprint("city of ", ann)})
		gt.Contains(t, c.page(t, hire).Text(), "stored some values differently")

		both := changesEach([]gt.Args{{"id": ann, "city": "Nice"}, {"id": company, "city": "Metz"}})
		if !atOnce { // the company's goes down to its people, and nothing goes up
			gt.Same(t, c.do(t, "update_record", both).Differing, hired.Differing)
			return
		}
		c.Refused(t, "update_record", both, "city", "share it")
		moved := c.do(t, "update_record", changesUpdate("res.partner", ann, gt.Args{"city": "Nice"}),
			"also sets “City” of "+name)
		gt.Contains(t, moved.Note, "company")
		c.inCities(t, []int64{ann, company}, "Nice", "Nice")
		c.press(t, moved, "Undo", "undone")
		gt.Same(t, c.do(t, "update_record",
			changesUpdate("res.partner", ann, gt.Args{"city": "Pau", "type": "other"})).Note, "")
		c.inCities(t, []int64{ann, company}, "Pau", "Lyon")
	})

	t.Run("people share their company's tax id", func(t *testing.T) {
		c.allow(t, "write", "res.partner: {allow: [read, create, write]}")
		defer c.g.Apply(t, changesPolicy)
		const french, belgian = "FR23334175221", "BE0477472701"
		name := changesName("Company")
		company := c.user.Create(t, "res.partner", gt.Args{"name": name, "is_company": true, "vat": french})
		joining := c.do(t, "update_record", changesUpdate("res.partner", c.contact(t), gt.Args{
			"parent_id": company, "type": "other", "vat": belgian,
		}), "gets its tax id")
		gt.Lacks(t, c.page(t, joining).Text(), "also sets")
		ann := joining.IDs[0]
		c.holds(t, "res.partner", ann, "vat", french)
		gt.Contains(
			t, c.propose(t, "create_record", changesCreate("res.partner", gt.Args{
				"name": "Bob", "parent_id": company, "vat": belgian,
			})).Note, "gets its tax id",
		)
		if !atOnce {
			return
		}
		c.Refused(t, "update_record",
			changesEach([]gt.Args{{"id": ann, "vat": belgian}, {"id": company, "vat": french}}), "vat", "share it")
		change := c.do(t, "update_record", changesUpdate("res.partner", ann, gt.Args{"vat": belgian}),
			"also sets “Tax ID” of "+name)
		gt.Contains(t, change.Note, "company")
		gt.Lacks(t, change.Note, "address")
		c.holds(t, "res.partner", company, "vat", belgian)
		gt.Same(t, c.do(t, "update_record",
			changesUpdate("res.partner", ann, gt.Args{"vat": french, "is_company": true})).Note, "")
		c.holds(t, "res.partner", company, "vat", belgian)
		c.do(t, "update_record", changesUpdate("res.partner", ann, gt.Args{
			"vat": "FR40303265045", "is_company": false,
		}), "also sets “Tax ID” of "+name)
		c.holds(t, "res.partner", company, "vat", "FR40303265045")
	})

	t.Run("a company without an address gets that of its first person", func(t *testing.T) {
		company := c.user.Create(t, "res.partner", gt.Args{"name": changesName("Company"), "is_company": true})
		c.do(t, "create_record", changesCreate("res.partner", gt.Args{
			"name": "Ann", "parent_id": company, "city": "Nice",
		}), "may get theirs")
		c.inCities(t, []int64{company}, "Nice")
	})

	t.Run("as models write it", func(t *testing.T) {
		ids := c.contacts(t, 2)
		a, b, paris, nice := ids[0], ids[1], gt.Args{"city": "Paris"}, gt.Args{"city": "Nice"}
		clean := []gt.Args{{"id": a, "city": "Paris"}, {"id": b, "city": "Nice"}}
		want := c.propose(t, "update_record", changesEach(clean)).ID
		for _, args := range []gt.Args{
			changesEach(gt.JSON(t, clean)),
			changesEach(fmt.Sprintf(`[{'id': '%d', 'city': 'Paris'}, {'record_id': %d.0, 'city': 'Nice'}]`, a, b)),
			changesEach([]gt.Args{{"id": a, "values": paris}, {"record_id": b, "values": nice}}),
			changesEach(gt.Args{fmt.Sprint(a): paris, fmt.Sprint(b): nice}),
			changesWith(changesEach([]gt.Args{paris, nice}), "record_ids", ids),
			changesWith(changesEach(clean), "record_ids", []int64{b, a}),
			{"model": "res.partner", "records": clean},
		} {
			gt.Same(t, c.propose(t, "update_record", args).ID, want)
		}
		one := c.propose(t, "update_record", changesUpdate("res.partner", a, paris)).ID
		gt.Same(t, c.propose(t, "update_record", changesEach(clean[0])).ID, one)
		gt.Same(t, c.propose(t, "update_record", changesUpdate("res.partner", a, clean[0])).ID, one)

		c.Refused(t, "update_record", changesUpdate("res.partner", b, clean[0]), "not those of record_id")
		c.Refused(t, "update_record", changesEach([]gt.Args{clean[0], nice}), "each object its record's id")
		c.Refused(t, "update_record", changesUpdate("res.partner", a, []gt.Args{paris, nice}),
			"each object its record's id")
		c.Refused(t, "update_record", changesEach([]gt.Args{clean[0], clean[1], clean[0]}), "each record once")
		c.Refused(t, "update_record", changesEach([]gt.Args{clean[0], {"id": "Ann", "city": "Nice"}}), "item 2")
		c.Refused(t, "update_record", changesEach([]gt.Args{clean[0], {"id": 999999999, "city": "Nice"}}),
			"no record 999999999")
		c.Refused(t, "update_record", changesEach([]gt.Args{clean[0], {"id": b, "vat": "FR1"}}), fmt.Sprint("id ", b),
			"hidden")
		own := gt.Decode[[]any](t, gt.JSON(t, c.admin.Read(t, "res.users", c.user.ID, "partner_id")["partner_id"]))[0]
		c.Refused(t, "update_record", changesEach([]gt.Args{
			{"id": a, "email": "a@example.com"}, {"id": own, "email": "b@example.com"},
		}), "belongs to a user")
	})

	t.Run("one changed record makes all of it stale", func(t *testing.T) {
		ids := c.contacts(t, 3)
		change := c.propose(t, "update_record", changesEach(move(ids)))
		c.user.Write(t, "res.partner", ids[2], gt.Args{"city": "Pau"})
		c.press(t, change, "Approve", "stale")
		c.inCities(t, ids, "Lyon", "Lyon", "Pau")
	})

	t.Run("Odoo refuses one of them", func(t *testing.T) {
		ids := c.contacts(t, 3)
		values := move(ids)
		values[1]["name"] = false
		change := c.propose(t, "update_record", changesEach(values))
		gt.Same(t, strings.Contains(c.page(t, change).Text(), "one after another"), !atOnce)
		failed := c.press(t, change, "Approve", "failed")
		if gt.Contains(t, failed.Error, "Odoo refused"); !atOnce {
			gt.Same(t, [][]int64{failed.IDs, failed.Unwritten}, [][]int64{ids[:1], ids[1:]})
			gt.Contains(t, c.page(t, change).Text(), "Partly applied", "1 of the 3 records changed", "Not changed")
			c.inCities(t, ids, "Paris", "Lyon", "Lyon")
			c.press(t, change, "Undo", "undone")
		}
		c.inCities(t, ids, "Lyon", "Lyon", "Lyon")
	})

	t.Run("an answer is lost", func(t *testing.T) {
		ids := c.contacts(t, 3)
		change := c.propose(t, "update_record", changesEach(move(ids)))
		var writes atomic.Int64
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/web_save_multi") ||
				strings.HasSuffix(r.URL.Path, "/write") && writes.Add(1) == 2 {
				tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusGatewayTimeout)
			} else {
				tap.Odoo.ServeHTTP(w, r)
			}
		})
		defer tap.Inject(nil)
		lost := c.press(t, change, "Approve", "unknown")
		if gt.Contains(t, lost.Next, "search_records"); atOnce {
			c.inCities(t, ids, "Paris", "Nice", "Metz")
			return
		}
		gt.Same(t, [][]int64{lost.IDs, lost.Unwritten}, [][]int64{ids[:1], ids[2:]})
		c.inCities(t, ids, "Paris", "Nice", "Lyon")
	})

	c.g.Apply(t, changesAutomatic)
	t.Run("many records take the calls of few", func(t *testing.T) { changesOfManyTakeTheCallsOfFew(t, c, tap) })

	t.Run("with an API key", func(t *testing.T) {
		ids, key := c.contacts(t, 3), &changesClerk{App: c.g.App(gt.NewKey(t, c.user))}
		key.expect(t, "applied", "update_record", changesEach(move(ids)))
		c.inCities(t, ids, "Paris", "Nice", "Metz")
	})
}
