package odoofake_test

import (
	"slices"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/testkit/odoofake"
)

func TestSearch(t *testing.T) {
	fake := odoofake.New(t)
	const ann = odoofake.UserPartnerID
	tag := fake.Add("res.partner.category", odoo.Values{"name": "Gold"})
	acme := fake.Add("res.partner", odoo.Values{"name": "Acme 100%", "color": 3, "category_id": []int64{tag}})
	bob := fake.Add("res.partner", odoo.Values{"name": "Bob", "parent_id": acme, "city": "Oslo"})
	gone := fake.Add("res.partner", odoo.Values{"name": "Gone", "active": false})
	for _, c := range []struct {
		domain, order string
		want          []int64
	}{
		{`[]`, "name", []int64{acme, ann, bob}},
		{`[]`, "city desc, id desc", []int64{acme, ann, bob}},
		{`[]`, "city desc nulls last, id", []int64{bob, ann, acme}},
		{`[["active", "=", false]]`, "", []int64{gone}},
		{`[["name", "=ilike", "a%"]]`, "", []int64{ann, acme}},
		{`[["name", "like", "\\%"]]`, "", []int64{acme}},
		{`["|", ["color", ">", 2], ["city", "!=", false]]`, "", []int64{acme, bob}},
		{`[["parent_id.category_id.name", "=", "Gold"]]`, "", []int64{bob}},
		{`[["child_ids", "not any", [["city", "=", "Oslo"]]]]`, "", []int64{ann, bob}},
		{`[["id", "child_of", 2]]`, "", []int64{acme, bob}},
	} {
		where, err := domain.Parse(c.domain)
		if err != nil {
			t.Fatal(err)
		}
		got, err := fake.SearchIDs(t.Context(), odoo.Search{Model: "res.partner", Where: where, Order: c.order})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s by %q: got %v, %v, want %v", c.domain, c.order, got, err, c.want)
		}
	}
}

func TestWriteFollowsCommands(t *testing.T) {
	fake := odoofake.New(t)
	line := func(name string) []any { return []any{0, 0, odoo.Values{"name": name}} }
	order := fake.Add("sale.order", odoo.Values{"name": "S1", "order_line": []any{line("Desk"), line("Lamp")}})
	commands := []any{[]any{1, 1, odoo.Values{"price_unit": 5}}, []any{2, 2}, line("Chair")}
	err := fake.Write(t.Context(), "sale.order", []int64{order}, odoo.Values{"order_line": commands}, odoo.Context{})
	if got := fake.Row("sale.order", order).IDs("order_line"); err != nil || !slices.Equal(got, []int64{1, 3}) {
		t.Fatalf("got the lines %v, %v", got, err)
	}
	if desk := fake.Row("sale.order.line", 1); desk["price_unit"] != 5.0 || desk.Link("order_id").Name != "S1" {
		t.Errorf("got the line %v", desk)
	}
	if writes := fake.Writes(); fake.Row("sale.order.line", 2) != nil || len(writes) != 1 {
		t.Errorf("the second line should be gone after one write, of %v", writes)
	}
}
