package changes

import (
	"testing"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/undo"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/testkit/odoofake"
)

func takeBack(t *testing.T, o *odoofake.Odoo, outcome change.Outcome) (remaining []change.Entry, err error) {
	t.Helper()
	env, err := orm.Open(t.Context(), o.Caller(allowAll), records.CompanyLang{})
	if err != nil || outcome.Undo == nil {
		t.Fatalf("there is no undo: %v %s", err, outcome.NoUndo)
	}
	u, err := undo.Prepare(t.Context(), env, change.Request{}, *outcome.Undo, time.Now())
	if err == nil {
		err = u.Send(t.Context())
	}
	if err != nil {
		return nil, err
	}
	return u.Finish(t.Context())
}

// contents is all that the tests can change.
func contents(o *odoofake.Odoo) string {
	var rows []odoo.Record
	for _, model := range []string{"res.partner", "res.partner.category", "sale.order", "sale.order.line"} {
		for id := range int64(10) {
			rows = append(rows, o.Row(model, id))
		}
	}
	return orm.JSON(rows)
}

func TestUndoLeavesOdooAsItWas(t *testing.T) {
	for _, request := range []string{
		`create res.partner [] {"name":"Cy","category_id":[1]},{"name":"Di"}`,
		`create sale.order [] {"partner_id":2,"order_line":[{"name":"Rug"}]}`,
		`update res.partner [4,5] {"phone":"123","active":false,"parent_id":2}`,
		`update res.partner [2] {"category_id":[2]}`,
		`update sale.order [1,3] {"partner_id":3},{"client_order_ref":"PO 7"}`,
		`update sale.order [1] {"order_line":[{"id":1,"price_unit":90},{"name":"Rug"}]}`,
	} {
		o := newOdoo(t)
		before := contents(o)
		outcome := apply(t, o, request)
		if contents(o) == before {
			t.Fatalf("%s changed nothing", request)
		}
		if remaining, err := takeBack(t, o, outcome); err != nil || remaining != nil || contents(o) != before {
			t.Errorf("%s: %v; %s remains, after\n%s", request, err, inWords(remaining), writes(o))
		}
	}
}

func TestUndoSparesLaterWork(t *testing.T) {
	const (
		create = `create res.partner [] {"name":"Cy"}` // contact 6
		update = `update sale.order [1] {"client_order_ref":"PO 7"}`
	)
	for _, c := range []struct {
		request, model string
		// id is 0 for a new record.
		id      int64
		later   odoo.Values
		finding locale.Code
	}{
		{update, "sale.order", 1, odoo.Values{"client_order_ref": "PO 8"}, "undo.field_changed"},
		{update, "sale.order", 1, odoo.Values{"state": "sale"}, "undo.moved_on"},
		{create, "res.partner", 6, odoo.Values{"phone": "123"}, "undo.field_changed"},
		{create, "sale.order", 0, odoo.Values{"partner_id": 6, "create_date": "2026-07-14 09:30:00"}, "undo.links"},
		{create, "ir.attachment", 0, odoo.Values{"res_model": "res.partner", "res_id": 6}, "undo.file_attached"},
		{create, "mail.activity", 0, odoo.Values{"res_model": "res.partner", "res_id": 6}, "undo.activity_planned"},
		{create, "mail.message", 0, odoo.Values{"model": "res.partner", "res_id": 6, "body": "Hi"}, "undo.chatter"},
	} {
		o := newOdoo(t)
		outcome := apply(t, o, c.request)
		if c.id == 0 {
			o.Add(c.model, c.later)
		} else {
			o.Set(c.model, c.id, c.later)
		}
		sent := writes(o)
		if _, err := takeBack(t, o, outcome); !fault.Has(err, c.finding) || writes(o) != sent {
			t.Errorf("%s, then %s %v: got %v, want %s and no write", c.request, c.model, c.later, err, c.finding)
		}
	}
}

func TestUndoKeepsWhatOthersChangedBeside(t *testing.T) {
	o := newOdoo(t)
	outcome := apply(t, o, `update res.partner [4] {"phone":"123"}`)
	o.Set("res.partner", 4, odoo.Values{"website": "twin.example"})
	_, err := takeBack(t, o, outcome)
	if row := o.Row("res.partner", 4); err != nil || row["phone"] != false || row["website"] != "twin.example" {
		t.Errorf("%v; the phone is %v, and the website %v", err, row["phone"], row["website"])
	}
}

func TestUndoReportsAnArchivedRecordThatItCouldNotDelete(t *testing.T) {
	o := newOdoo(t)
	outcome := apply(t, o, `update res.partner [2] {"category_id":[{"name":"New","active":false}]}`)
	o.Fail = func(request odoofake.Request) error {
		if request.Method == "unlink" {
			return fault.New(fault.OdooRefused, "fault.verbatim", "No.")
		}
		return nil
	}
	if remaining, err := takeBack(t, o, outcome); err != nil || inWords(remaining) != "+New" {
		t.Errorf("%v; what remains is %q", err, inWords(remaining))
	}
}
