package changes

import (
	"fmt"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesKeepOtherLanguages(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	c = c.Colleague(t, "base.group_system", "sales_team.group_sale_manager")
	in := func(lang string) gt.Args { return gt.Args{"context": gt.Args{"lang": lang}} }
	reads := func(t *testing.T, id int64, field string, english, french any) {
		t.Helper()
		var got []any
		for _, lang := range []string{"en_US", "fr_FR"} {
			var read []map[string]any
			c.Admin.Call(t, &read, "product.product", "read", []any{[]int64{id}, []string{field}}, in(lang))
			got = append(got, read[0][field])
		}
		gt.Same(t, got, []any{english, french})
	}
	french := func(id int64, values gt.Args) gt.Args {
		return gt.With(gt.Update("product.product", id, values), "lang", "fr_FR")
	}
	const (
		english     = "<p>Solid <b>oak</b>,<br>oiled&nbsp;&amp; waxed</p><ul><li>Two drawers</li></ul>"
		translation = "<p>Chêne <b>massif</b></p><ul><li>Deux tiroirs</li></ul>"
	)
	product := func(t *testing.T) int64 {
		return c.Admin.Create(t, "product.product", gt.Args{"name": "Desk", "description": english})
	}

	t.Run("a name", func(t *testing.T) {
		id := product(t)
		change := c.Apply(t, "update_record", french(id, gt.Args{"name": "Bureau"}))
		reads(t, id, "name", "Desk", "Bureau")
		c.Undo(t, change)
		reads(t, id, "name", "Desk", "Desk")
	})

	t.Run("a description", func(t *testing.T) {
		id := product(t)
		change := c.Apply(t, "update_record", french(id, gt.Args{"description": translation}))
		reads(t, id, "description", english, translation)

		const shorter = "<p>Oak</p><ul><li>Two drawers</li></ul>"
		edit := c.Apply(t, "update_record", gt.Update("product.product", id, gt.Args{"description": shorter}))
		reads(t, id, "description", shorter, translation)
		c.Undo(t, edit)
		reads(t, id, "description", english, translation)
		c.Undo(t, change)
		reads(t, id, "description", english, english)
	})

	t.Run("a text is not emptied in all languages", func(t *testing.T) {
		id := product(t)
		first := c.Apply(t, "update_record", gt.Update("product.product", id, gt.Args{"description_sale": "Sturdy"}))
		c.Admin.Call(t, nil, "product.product", "write", []any{[]int64{id}, gt.Args{"description_sale": "Robuste"}},
			in("fr_FR"))
		c.Fails(t, "update_record", french(id, gt.Args{"description_sale": false}),
			"changes.translation_emptied", "description_sale")
		c.UndoFails(t, first, "changes.undo_translated_since")
		reads(t, id, "description_sale", "Sturdy", "Robuste")
	})

	t.Run("an empty field is filled and emptied again", func(t *testing.T) {
		id := c.Admin.Create(t, "product.product", gt.Args{"name": "Desk"})
		c.Undo(t, c.Apply(t, "update_record", french(id, gt.Args{"description": translation})))
		reads(t, id, "description", false, false)
	})

	if c.Gateway.Odoo.Major < 15 {
		return // a description is plain text
	}

	t.Run("what cannot be kept is refused", func(t *testing.T) {
		id := product(t)
		c.Fails(t, "update_record", french(id, gt.Args{"description": "Chêne massif"}),
			"changes.translation_paragraphs", fmt.Sprint(id))
		c.Fails(t, "update_record", french(id, gt.Args{"description": translation, "name": "Bureau"}),
			"changes.translation_not_alone", "description")
		reads(t, id, "description", english, english)
	})

	t.Run("one text for all languages is replaced freely", func(t *testing.T) {
		id := product(t)
		change := c.Apply(t, "update_record",
			gt.Update("product.product", id, gt.Args{"description": "<p>Pine</p>", "name": "Table"}))
		reads(t, id, "description", "<p>Pine</p>", "<p>Pine</p>")
		c.Undo(t, change)
		reads(t, id, "description", english, english)
	})

	t.Run("several records, in plain text", func(t *testing.T) {
		ids := []int64{
			c.Admin.Create(t, "product.product", gt.Args{"name": "Desk", "description": "<div>Oak</div>"}),
			c.NewService(t,
				"Advice"),
		}
		change := c.Apply(t, "update_record", gt.Args{
			"model": "product.product", "record_ids": ids, "lang": "fr", "values": gt.Args{
				"description": "Chêne & pin",
			},
		})
		reads(t, ids[0], "description", "<div>Oak</div>", "<div>Chêne &amp; pin</div>")
		c.Undo(t, change)
		reads(t, ids[0], "description", "<div>Oak</div>", "<div>Oak</div>")
		reads(t, ids[1], "description", false, false)
	})
}
