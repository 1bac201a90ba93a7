package changes

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func updateEach(values any) gt.Args { return gt.Args{"model": "res.partner", "values": values} }

func TestChangesGiveEachRecordItsOwnValues(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))
	atOnce := c.Gateway.Odoo.Major >= 19
	move := func(ids []int64) []gt.Args {
		return []gt.Args{
			{"id": ids[0], "city": "Paris"}, {"id": ids[1], "city": "Nice"}, {"id": ids[2], "city": "Metz"},
		}
	}

	t.Run("one approval and one undo", func(t *testing.T) {
		ids, tag := c.NewContacts(t, 3), gt.Unique("Tag")
		tagID := c.Admin.Create(t, "res.partner.category", gt.Args{"name": tag})
		change := c.Apply(t, "update_record", updateEach([]gt.Args{
			{"id": ids[2], "city": "Ghent", "country_id": "Belgium"},
			{"id": ids[0], "email": "first@example.com"},
			{"id": ids[1], "city": "Nice", "category_id": gt.Args{"add": []string{tag}}},
		}), "Update 3 Contact records", "City Lyon Ghent", "Belgium", "first@example.com", "City Lyon Nice", tag)
		gt.Same(t, []any{change.IDs, len(change.Differing)}, []any{[]int64{ids[2], ids[0], ids[1]}, 0})
		c.ExpectCities(t, ids, "Lyon", "Nice", "Ghent")
		c.ExpectField(t, "res.partner", ids[1], "category_id", []int64{tagID})
		c.ExpectField(t, "res.partner", ids[1], "email", false)
		c.Press(t, change, "Undo", "undone")
		c.ExpectCities(t, ids, "Lyon", "Lyon", "Lyon")
		c.ExpectField(t, "res.partner", ids[0], "email", false)
		c.ExpectField(t, "res.partner", ids[1], "category_id", []int64{})
	})

	t.Run("what stays and what only looks the same", func(t *testing.T) {
		name := gt.Unique("Twin")
		first, second := c.User.Create(t, "res.partner", gt.Args{"name": name}), c.User.Create(t, "res.partner",
			gt.Args{"name": name})
		id := c.User.Create(t, "res.partner", gt.Args{"name": "Ann", "phone": "1", "parent_id": first})
		shown := []string{"Stays 1", fmt.Sprintf("%s (#%d) %[1]s (#%[3]d)", name, first, second)}
		change := c.Apply(t, "update_record", gt.Update("res.partner", id, gt.Args{"phone": "1", "parent_id": second}),
			shown...)
		journal, _, _ := strings.Cut(c.Page(t, change).Text(), "What was proposed")
		gt.Contains(t, journal, shown...)
		c.Fails(t, "update_record", gt.Update("res.partner", id, gt.Args{"country_id": "Untied States"}),
			"catalog.country_code", "Untied States")
	})

	t.Run("people share their company's address", func(t *testing.T) {
		name := gt.Unique("Company")
		company := c.User.Create(t, "res.partner", gt.Args{"name": name, "is_company": true, "city": "Lyon"})
		hire := c.Propose(t, "create_record",
			gt.Create("res.partner", gt.Args{"name": "Ann", "parent_id": company, "city": "Nice"}))
		gt.Contains(t, hire.Note, "gets its address")
		hired := c.Press(t, hire, "Approve", "applied")
		ann := hired.IDs[0]
		gt.Same(t, hired.Differing, []string{fmt.Sprint("city of ", ann)})
		gt.Contains(t, c.Page(t, hire).Text(), "stored some values differently")

		both := updateEach([]gt.Args{{"id": ann, "city": "Nice"}, {"id": company, "city": "Metz"}})
		if !atOnce { // the company's goes down to its people, and nothing goes up
			gt.Same(t, c.Apply(t, "update_record", both).Differing, hired.Differing)
			return
		}
		c.Fails(t, "update_record", both, "changes.shared_value_conflict", "city")
		moved := c.Apply(t, "update_record", gt.Update("res.partner", ann, gt.Args{"city": "Nice"}),
			"also sets “City” of "+name)
		gt.Contains(t, moved.Note, "company")
		c.ExpectCities(t, []int64{ann, company}, "Nice", "Nice")
		c.Press(t, moved, "Undo", "undone")
		gt.Same(t, c.Apply(t, "update_record",
			gt.Update("res.partner", ann, gt.Args{"city": "Pau", "type": "other"})).Note, "")
		c.ExpectCities(t, []int64{ann, company}, "Pau", "Lyon")
	})

	t.Run("people share their company's tax id", func(t *testing.T) {
		c.Allow(t, "write", "res.partner: {allow: [read, create, write]}")
		defer c.Gateway.Apply(t, persona.ClerkPolicy)
		const french, belgian = "FR23334175221", "BE0477472701"
		name := gt.Unique("Company")
		company := c.User.Create(t, "res.partner", gt.Args{"name": name, "is_company": true, "vat": french})
		joining := c.Apply(t, "update_record", gt.Update("res.partner", c.NewContact(t), gt.Args{
			"parent_id": company, "type": "other", "vat": belgian,
		}), "gets its tax id")
		gt.Lacks(t, c.Page(t, joining).Text(), "also sets")
		ann := joining.IDs[0]
		c.ExpectField(t, "res.partner", ann, "vat", french)
		gt.Contains(
			t, c.Propose(t, "create_record", gt.Create("res.partner", gt.Args{
				"name": "Bob", "parent_id": company, "vat": belgian,
			})).Note, "gets its tax id",
		)
		if !atOnce {
			return
		}
		c.Fails(t, "update_record",
			updateEach([]gt.Args{{"id": ann, "vat": belgian}, {"id": company, "vat": french}}),
			"changes.shared_value_conflict", "vat")
		change := c.Apply(t, "update_record", gt.Update("res.partner", ann, gt.Args{"vat": belgian}),
			"also sets “Tax ID” of "+name)
		gt.Contains(t, change.Note, "company")
		gt.Lacks(t, change.Note, "address")
		c.ExpectField(t, "res.partner", company, "vat", belgian)
		gt.Same(t, c.Apply(t, "update_record",
			gt.Update("res.partner", ann, gt.Args{"vat": french, "is_company": true})).Note, "")
		c.ExpectField(t, "res.partner", company, "vat", belgian)
		c.Apply(t, "update_record", gt.Update("res.partner", ann, gt.Args{
			"vat": "FR40303265045", "is_company": false,
		}), "also sets “Tax ID” of "+name)
		c.ExpectField(t, "res.partner", company, "vat", "FR40303265045")
	})

	t.Run("a company without an address gets that of its first person", func(t *testing.T) {
		company := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Company"), "is_company": true})
		c.Apply(t, "create_record", gt.Create("res.partner", gt.Args{
			"name": "Ann", "parent_id": company, "city": "Nice",
		}), "may get theirs")
		c.ExpectCities(t, []int64{company}, "Nice")
	})

	t.Run("as models write it", func(t *testing.T) {
		ids := c.NewContacts(t, 2)
		a, b, paris, nice := ids[0], ids[1], gt.Args{"city": "Paris"}, gt.Args{"city": "Nice"}
		clean := []gt.Args{{"id": a, "city": "Paris"}, {"id": b, "city": "Nice"}}
		want := c.Propose(t, "update_record", updateEach(clean)).ID
		for _, args := range []gt.Args{
			updateEach(gt.JSON(t, clean)),
			updateEach(fmt.Sprintf(`[{'id': '%d', 'city': 'Paris'}, {'record_id': %d.0, 'city': 'Nice'}]`, a, b)),
			updateEach([]gt.Args{{"id": a, "values": paris}, {"record_id": b, "values": nice}}),
			updateEach(gt.Args{fmt.Sprint(a): paris, fmt.Sprint(b): nice}),
			gt.With(updateEach([]gt.Args{paris, nice}), "record_ids", ids),
			gt.With(updateEach(clean), "record_ids", []int64{b, a}),
			{"model": "res.partner", "records": clean},
		} {
			gt.Same(t, c.Propose(t, "update_record", args).ID, want)
		}
		one := c.Propose(t, "update_record", gt.Update("res.partner", a, paris)).ID
		gt.Same(t, c.Propose(t, "update_record", updateEach(clean[0])).ID, one)
		gt.Same(t, c.Propose(t, "update_record", gt.Update("res.partner", a, clean[0])).ID, one)

		c.Fails(t, "update_record", gt.Update("res.partner", b, clean[0]), "tools.ids_mismatch")
		c.Fails(t, "update_record", updateEach([]gt.Args{clean[0], nice}), "tools.item_id_missing")
		c.Fails(t, "update_record", gt.Update("res.partner", a, []gt.Args{paris, nice}), "tools.item_id_missing")
		c.Fails(t, "update_record", updateEach([]gt.Args{clean[0], clean[1], clean[0]}),
			"changes.values_ids_mismatch", "3", "2")
		c.Fails(t, "update_record", updateEach([]gt.Args{clean[0], {"id": "Ann", "city": "Nice"}}),
			"tools.bad_item_id", "2")
		c.Fails(t, "update_record", updateEach([]gt.Args{clean[0], {"id": 999999999, "city": "Nice"}}),
			"records.no_such_record", "999999999")
		c.Fails(t, "update_record", updateEach([]gt.Args{clean[0], {"id": b, "vat": "FR1"}}),
			"records.hidden_field", fmt.Sprint("id ", b), "vat")
		own := gt.Decode[[]any](t, gt.JSON(t, c.Admin.Read(t, "res.users", c.User.ID, "partner_id")["partner_id"]))[0]
		c.Fails(t, "update_record", updateEach([]gt.Args{
			{"id": a, "email": "a@example.com"}, {"id": own, "email": "b@example.com"},
		}), "changes.user_email", fmt.Sprintf("%.0f", own))
	})

	t.Run("one changed record makes all of it stale", func(t *testing.T) {
		ids := c.NewContacts(t, 3)
		change := c.Propose(t, "update_record", updateEach(move(ids)))
		c.User.Write(t, "res.partner", ids[2], gt.Args{"city": "Pau"})
		c.Press(t, change, "Approve", "stale")
		c.ExpectCities(t, ids, "Lyon", "Lyon", "Pau")
	})

	t.Run("Odoo refuses one of them", func(t *testing.T) {
		ids := c.NewContacts(t, 3)
		values := move(ids)
		values[1]["name"] = false
		change := c.Propose(t, "update_record", updateEach(values))
		gt.Same(t, strings.Contains(c.Page(t, change).Text(), "one after another"), !atOnce)
		failed := c.Press(t, change, "Approve", "failed").ExpectError(t, "odoo.refused", "require a name")
		if !atOnce {
			gt.Same(t, [][]int64{failed.IDs, failed.Unwritten}, [][]int64{ids[:1], ids[1:]})
			gt.Contains(t, c.Page(t, change).Text(), "Partly applied", "1 of the 3 records changed", "Not changed")
			c.ExpectCities(t, ids, "Paris", "Lyon", "Lyon")
			c.Press(t, change, "Undo", "undone")
		}
		c.ExpectCities(t, ids, "Lyon", "Lyon", "Lyon")
	})

	t.Run("an answer is lost", func(t *testing.T) {
		ids := c.NewContacts(t, 3)
		change := c.Propose(t, "update_record", updateEach(move(ids)))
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
		lost := c.Press(t, change, "Approve", "unknown")
		if gt.Contains(t, lost.Next, "search_records"); atOnce {
			c.ExpectCities(t, ids, "Paris", "Nice", "Metz")
			return
		}
		gt.Same(t, [][]int64{lost.IDs, lost.Unwritten}, [][]int64{ids[:1], ids[2:]})
		c.ExpectCities(t, ids, "Paris", "Nice", "Lyon")
	})

	c.Gateway.Apply(t, persona.AutomaticMode)
	t.Run("many records take the calls of few", func(t *testing.T) { expectCallsDoNotGrow(t, c, tap) })

	t.Run("with an API key", func(t *testing.T) {
		ids, key := c.NewContacts(t, 3), &persona.Clerk{App: c.Gateway.App(gt.NewKey(t, c.User))}
		key.Expect(t, "applied", "update_record", updateEach(move(ids)))
		c.ExpectCities(t, ids, "Paris", "Nice", "Metz")
	})
}
