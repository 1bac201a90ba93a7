package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// noTotals are those of an order in the Odoo in memory, which computes nothing.
const noTotals = "Untaxed Amount: 0.00; Taxes: 0.00; Total: 0.00"

// requestCases are requests that pass. Their fingerprints are stored with waiting proposals: a release that computes
// others makes all of those stale. Only recording another field of orders or their lines may change some here.
var requestCases = []struct {
	request, title, shows, sends string
	warnings                     []locale.Code
	risky, irreversible          bool
	fingerprint                  string
}{
	{
		request: `create res.partner [] {"Name":"Cy","category_id":["gold",2],"comment":"a<b\nc","color":"3"}`,
		title:   "Create res.partner Cy", fingerprint: "e45c72a6bdd66515",
		shows: "+Cy {Name: Cy; Color Index: 3; Notes: a<b\nc; Tags: +Gold, +Silver}",
		sends: `create res.partner [] [{"category_id":[[6,0,[1,2]]],"color":3,` +
			`"comment":"<p>a&lt;b<br>c</p>","name":"Cy"}]`,
	},
	{
		request: `create res.partner [] {"name":"Cy","parent_id":"Acme","city":"Rome"},{"name":"Di"}`,
		title:   "Create 2 res.partner records", fingerprint: "30fb6df2da970d62",
		shows:    "+Cy {Name: Cy; City: Rome; Related Company: Acme}, +Di {Name: Di}",
		sends:    `create res.partner [] [{"city":"Rome","name":"Cy","parent_id":2},{"name":"Di"}]`,
		warnings: []locale.Code{"warning.gets_address"},
	},
	{
		request: `create sale.order [] {"partner_id":"Acme","order_line":[{"product_id":"Desk","product_uom_qty":2}]}`,
		title:   "New quotation for Acme", fingerprint: "45d8ae6819ff98ea",
		shows: "+Acme {Customer: Acme; Order Lines: +Desk {Product: Desk; Quantity: 2; Unit Price: 0.00; " +
			"Subtotal: 0.00}; " + noTotals + "}",
		sends: `create sale.order [] [{"order_line":[[0,0,{"product_id":1,"product_uom_qty":2}]],"partner_id":2}]`,
	},
	{
		request: `create mail.activity [] {"res_model":"sale.order","res_id":1,"summary":"Call"}`,
		title:   "Create mail.activity", fingerprint: "6618289f9c20ebe2",
		shows: "+ {Related Document ID: 1; Related Document Model: sale.order; Summary: Call; Belongs to: S1}",
		sends: `create mail.activity [] [{"res_id":1,"summary":"Call"}]`,
	},
	{
		request: `update res.partner [4,5] {"phone":"123","active":false}`,
		title:   "Update 2 res.partner records", fingerprint: "a5bb550ba65d1fd5",
		shows:    "Twin {Phone:  → 123; Active: Yes → No}, Twin {Phone:  → 123; Active: Yes → No}",
		sends:    `write res.partner [4 5] [{"active":false,"phone":"123"}]`,
		warnings: []locale.Code{"warning.archived"}, risky: true,
	},
	{
		request: `update res.partner [3] {"city":"Rome"}`,
		title:   "Update res.partner Bob", fingerprint: "3ca18c1d04aa25fd",
		shows:    "Bob {City: Oslo → Rome}",
		sends:    `write res.partner [3] [{"city":"Rome"}]`,
		warnings: []locale.Code{"warning.sets_company"}, risky: true,
	},
	{
		request: `update res.partner [2] {"category_id":{"add":[3],"remove":"Gold"}}`,
		title:   "Update res.partner Acme", fingerprint: "2bcd1fc0173687ba",
		shows:    "Acme {Tags: -Gold, +Old}",
		sends:    `write res.partner [2] [{"category_id":[[4,3,0],[3,1,0]]}]`,
		warnings: []locale.Code{"warning.archived_added"}, irreversible: true,
	},
	{
		request: `update sale.order [1,3] {"partner_id":3},{"validity_date":"2026-07-14"}`,
		title:   "Update 2 quotations", fingerprint: "5cd60af84dcf1825",
		shows:    "S1 {Customer: Acme → Bob; " + noTotals + "}, S3 {Expiration:  → 14 Jul 2026}",
		sends:    `write sale.order [1] [{"partner_id":3}]; write sale.order [3] [{"validity_date":"2026-07-14"}]`,
		warnings: []locale.Code{"warning.one_after_another"},
	},
	{
		request: `update sale.order [1] {"order_line":[{"id":"Desk","price_unit":90},[2,2],{"name":"Rug"}]}`,
		title:   "Change quotation S1", fingerprint: "8719595f109a836e",
		shows: "S1 {Customer: Acme; Order Lines: Desk {Quantity: 0; Unit Price: 100.00 → 90.00; Subtotal: 0.00}, " +
			"+Rug {Description: Rug; Quantity: 0; Unit Price: 0.00; Subtotal: 0.00}, ×Lamp {Description: Lamp}; " +
			noTotals + "}",
		sends:    `write sale.order [1] [{"order_line":[[1,1,{"price_unit":90}],[2,2,0],[0,0,{"name":"Rug"}]]}]`,
		warnings: []locale.Code{"warning.delete"}, risky: true, irreversible: true,
	},
	{
		request: `update sale.order [1] {"order_line":[[6,0,[1,4]]]}`,
		title:   "Change quotation S1", fingerprint: "43a04e3bbdfbb4c1",
		shows:    "S1 {Customer: Acme; Order Lines: -Lamp, +Shelf}",
		sends:    `write sale.order [1] [{"order_line":[[6,0,[1,4]]]}]`,
		warnings: []locale.Code{"warning.lines_removed", "warning.lines_moved", "warning.amounts_unknown"},
		risky:    true, irreversible: true,
	},
	{
		request: `delete sale.order [3]`,
		title:   "Delete quotation S3", fingerprint: "538b5a3a26ebcb28",
		shows:    "×S3 {Order Reference: S3; Customer: Acme; Status: Quotation}",
		sends:    `unlink sale.order [3] []`,
		warnings: []locale.Code{"warning.delete"}, risky: true, irreversible: true,
	},
	{
		request: `action sale.order [1] {"method":"action_confirm"}`,
		title:   "Confirm quotation S1", fingerprint: "03fec31222d2d5ca",
		shows: "S1 {Customer: Acme; Order Lines: Desk {Quantity: 0; Unit Price: 100.00; Subtotal: 0.00}, " +
			"Lamp {Quantity: 0; Unit Price: 0.00; Subtotal: 0.00}; " + noTotals + "}",
		sends:    `action_confirm sale.order [1] [{}]`,
		warnings: []locale.Code{"warning.known_action"}, risky: true, irreversible: true,
	},
	{
		request: `action sale.order [] {"method":"reprice","arguments":["all"],"keywords":{"rate":1.0}}`,
		title:   "Run “reprice” on sale.order", fingerprint: "0be4cbc33a34bc6f",
		shows:    "Arguments {Argument 1: \"all\"; rate: 1.0}",
		sends:    `reprice sale.order [] [{"rate":1.0}]`,
		warnings: []locale.Code{"warning.action"}, risky: true, irreversible: true,
	},
	{
		request: `message sale.order [1] {"post":{"body":"a<b","public":true,"partner_ids":[2],"attachment_ids":[1]}}`,
		title:   "Send a message on quotation S1", fingerprint: "b4a1f06c13855f86",
		shows: "S1 {Message: a<b; Files: a.pdf; Sent to: Acme <hq@acme.example>\nBob <bob@acme.example>}",
		sends: `message_post sale.order [1] [{"attachment_ids":[1],"body":"<p>a&lt;b</p>","message_type":"comment",` +
			`"model":"sale.order","partner_ids":[2],"res_id":1,"subtype_id":1}]`,
		warnings: []locale.Code{"warning.notifies"}, risky: true, irreversible: true,
	},
	{
		request: `message sale.order [3] {"post":{"body":"Note","partner_ids":[4]}}`,
		title:   "Log a note on quotation S3", fingerprint: "99f60c1884731aa6",
		shows: "S3 {Internal note: Note; Sent to: Nobody; Not reached: Twin has no email address}",
		sends: `message_post sale.order [3] [{"attachment_ids":[],"body":"<p>Note</p>","message_type":"comment",` +
			`"model":"sale.order","partner_ids":[4],"res_id":3,"subtype_id":2}]`,
		warnings: []locale.Code{"warning.message"}, risky: true, irreversible: true,
	},
}

func TestRequestsThatPass(t *testing.T) {
	for _, c := range requestCases {
		t.Run(c.request, func(t *testing.T) {
			o := newOdoo(t)
			prepared := mustPrepare(t, o, c.request).prepared
			title, shows := prepared.Summary.Title.String(), inWords(prepared.Summary.Entries)
			if title != c.title || shows != c.shows {
				t.Errorf("shows %q: %s\nwant  %q: %s", title, shows, c.title, c.shows)
			}
			if !slices.EqualFunc(prepared.Summary.Warnings, c.warnings, locale.Message.Has) {
				t.Errorf("warns %q, want %s", prepared.Summary.Warnings, c.warnings)
			}
			if prepared.Risky != c.risky || prepared.Summary.Irreversible != c.irreversible {
				t.Errorf("risky is %t, and irreversible %t", prepared.Risky, prepared.Summary.Irreversible)
			}
			if prepared.Fingerprint[:16] != c.fingerprint {
				t.Errorf("the fingerprint is %.16s, want %s", prepared.Fingerprint, c.fingerprint)
			}

			stored, err := change.ParseValues[change.Request]([]byte(orm.JSON(prepared.Request)))
			if err != nil {
				t.Fatal(err)
			}
			again, err := prepare(t, o.Caller(allowAll), stored)
			if err != nil || orm.JSON(again.prepared) != orm.JSON(prepared) {
				t.Fatalf("the stored request is prepared otherwise (%v):\n%s\n%s",
					err, orm.JSON(again.prepared), orm.JSON(prepared))
			}

			o.Methods["sale.order.action_confirm"] = func(odoo.Call) (any, error) { return true, nil }
			o.Methods["sale.order.reprice"] = o.Methods["sale.order.action_confirm"]
			if outcome := apply(t, o, c.request); writes(o) != c.sends || outcome.Status != change.Applied {
				t.Errorf("is %s, having sent\n%s\nwant\n%s", outcome.Status, writes(o), c.sends)
			} else if undoable := outcome.Undo != nil; undoable == c.irreversible {
				t.Errorf("undoable is %t: %s", undoable, outcome.NoUndo)
			}
		})
	}
}

func TestFingerprintFollowsWhatIsShown(t *testing.T) {
	const message = `message sale.order [1] {"post":{"body":"Hi","public":true,"attachment_ids":[1]}}`
	for _, c := range []struct {
		request, model string
		id             int64
		meanwhile      odoo.Values
		stale          bool
	}{
		{`update res.partner [4] {"city":"Rome"}`, "res.partner", 4, odoo.Values{"city": "Bern"}, true},
		{`update res.partner [4] {"city":"Rome"}`, "res.partner", 4, odoo.Values{"phone": "1"}, false},
		{`update res.partner [4] {"city":"Rome"}`, "res.partner", 4, odoo.Values{"parent_id": 2}, true},
		{`update sale.order [1] {"partner_id":3}`, "res.partner", 2, odoo.Values{"name": "Renamed"}, false},
		{`update res.partner [2] {"category_id":[]}`, "res.partner", 2, odoo.Values{"category_id": []int{1, 2}}, true},
		{
			`update res.partner [2] {"category_id":[[3,1]]}`,
			"res.partner", 2,
			odoo.Values{"category_id": []int{1, 2}},
			false,
		},
		{`update sale.order [1] {"order_line":[[2,1]]}`, "sale.order.line", 1, odoo.Values{"price_unit": 1}, true},
		{`update sale.order [1] {"order_line":[[3,1]]}`, "sale.order.line", 1, odoo.Values{"price_unit": 1}, true},
		{`delete sale.order [1]`, "sale.order.line", 2, odoo.Values{"price_unit": 1}, true},
		{`action sale.order [1] {"method":"action_confirm"}`, "sale.order.line", 2, odoo.Values{"discount": 5}, true},
		{message, "res.partner", 3, odoo.Values{"email": "other@example.com"}, true},
		{message, "mail.followers", 1, odoo.Values{"partner_id": 2}, true},
		{message, "ir.attachment", 1, odoo.Values{"checksum": "def"}, true},
	} {
		o := newOdoo(t)
		before := mustPrepare(t, o, c.request).prepared.Fingerprint
		o.Set(c.model, c.id, c.meanwhile)
		if stale := mustPrepare(t, o, c.request).prepared.Fingerprint != before; stale != c.stale {
			t.Errorf("%s: stale is %t after %s %d got %v", c.request, stale, c.model, c.id, c.meanwhile)
		}
	}
}

func TestTwentyLinesTakeAsManyCallsAsTwo(t *testing.T) {
	// The arguments are a line of the order, a line of another one, and a product.
	for _, command := range []string{
		`{"id":%[1]d,"product_id":%[3]d}`, `{"product_id":%[3]d}`, `[2,%[1]d]`, `[4,%[2]d]`,
	} {
		calls := func(lines int) int {
			o := newOdoo(t)
			var commands []string
			for i := range lines {
				own := o.Add("sale.order.line", odoo.Values{"name": "Line", "order_id": 3})
				other := o.Add("sale.order.line", odoo.Values{"name": "Line", "order_id": 1})
				product := o.Add("product.product", odoo.Values{"name": fmt.Sprint("Product ", i)})
				commands = append(commands, fmt.Sprintf(command, own, other, product))
			}
			apply(t, o, `update sale.order [3] {"order_line":[`+strings.Join(commands, ",")+`]}`)
			return len(o.Requests())
		}
		if two, twenty := calls(2), calls(20); twenty != two {
			t.Errorf("%s: two lines take %d calls, and twenty take %d", command, two, twenty)
		}
	}
}
