package reading

import (
	"fmt"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestReadingIncludesOwnToDosAndSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t)
	g := s.Gateway
	g.Apply(t, ownedPolicy)
	s.SignIn(t)
	app := g.Connect(t, s.User)
	activity := func(assignee int64, values gt.Args) int64 {
		values["summary"], values["user_id"], values["date_deadline"] = s.Tag, assignee, "2020-01-01"
		return s.User.Create(t, "mail.activity", values)
	}
	contact := s.NewContact(t, "Customer", gt.Args{})
	lead := s.User.Create(t, "crm.lead", gt.Args{"name": s.Tag, "user_id": s.User.ID})
	want := []int64{
		activity(s.User.ID, gt.Args{"res_model_id": g.Odoo.Ref(t, "base.model_res_partner"), "res_id": contact}),
	}
	closed := activity(s.User.ID, gt.Args{"res_model_id": g.Odoo.Ref(t, "crm.model_crm_lead"), "res_id": lead})
	var toDo, colleagues int64
	if g.Odoo.Major >= 19 { // earlier, every activity has a record
		colleague := g.Odoo.NewUser(t)
		toDo, colleagues = activity(s.User.ID, gt.Args{}), colleague.Create(t, "mail.activity", gt.Args{
			"summary": s.Tag, "user_id": colleague.ID,
		})
		want = append(want, toDo)
	}

	due := []any{[]any{"user_id", "=", s.User.ID}, []any{"date_deadline", "<=", "2020-01-01"}}
	gt.Same(t, len(s.User.Search(t, "mail.activity", due)), len(want)+1)
	for _, domain := range [][]any{due, {[]any{"summary", "=", s.Tag}}} {
		args := func() gt.Args { return gt.Args{"model": "mail.activity", "domain": domain} }
		found := app.Table(t, "search_records", gt.With(gt.With(args(), "order", "id"), "count", true))
		gt.Same(t, []any{found.IDs(), found.Total}, []any{want, len(want)})
		counted := app.Table(t, "aggregate_records", args())
		gt.Same(t, counted.Rows, [][]any{{len(want)}})
		export := gt.With(args(), "format", "csv")
		gt.Same(t, app.Link(t, "export_records", export).Records, len(want))
		for _, note := range []string{found.Note, counted.Note, app.Call(t, "export_records", export)} {
			gt.Contains(t, note, "left out where your access groups close")
		}
		gt.Same(t, s.Object(t, `"mail.activity", "search_count", [%s]`, gt.JSON(t, domain)).Value,
			fmt.Sprint(len(want)))
	}
	app.Fails(t, "get_record", gt.Args{"model": "mail.activity", "record_id": closed}, "records.no_such_record")
	for _, model := range []string{"ir.attachment", "mail.message"} {
		gt.Contains(t, app.Table(t, "search_records", gt.Args{"model": model, "domain": gt.IDIn(0)}).Note,
			"belong to no record are left out")
	}

	foreign := s.Admin.Create(t, "ir.attachment", gt.Args{
		"name": "offer.txt", "res_model": "crm.lead", "res_id": lead, "datas": "eA==",
	})
	s.Admin.Create(t, "mail.message", gt.Args{
		"model": "res.partner", "res_id": contact, "message_type": "comment", "attachment_ids": []any{
			[]any{4, foreign},
		},
	})
	chatter := app.Call(t, "get_messages", gt.Args{"model": "res.partner", "record_id": contact})
	gt.Contains(t, chatter, "Some files of these messages are not listed")
	gt.Lacks(t, chatter, "offer.txt")
	if toDo == 0 {
		return
	}

	gt.Contains(t, app.Call(t, "get_record", gt.Args{"model": "mail.activity", "record_id": toDo}), s.Tag)
	gt.Contains(t, s.Object(t, `"mail.activity", "read", [[%d], ["summary"]]`, toDo).Value, s.Tag)
	app.Fails(t, "get_record", gt.Args{"model": "mail.activity", "record_id": colleagues}, "records.no_such_record")

	c := &persona.Clerk{App: app, Gateway: g, User: s.User, Admin: s.Admin, Browser: g.SignIn(t, s.User)}
	moved := c.Apply(t, "update_record", gt.Update("mail.activity", toDo, gt.Args{"date_deadline": "2031-03-04"}))
	gt.Same(t, s.User.Read(t, "mail.activity", toDo, "date_deadline")["date_deadline"], "2031-03-04")
	c.Page(t, moved).Submit(t, "Undo", nil)
	gt.Same(t, s.User.Read(t, "mail.activity", toDo, "date_deadline")["date_deadline"], "2020-01-01")
	c.Fails(t, "update_record", gt.Update("mail.activity", toDo, gt.Args{"res_id": lead}),
		"changes.owner_needed", "res_model")
	c.Fails(t, "delete_record", gt.Args{"model": "mail.activity", "record_id": colleagues}, "records.no_such_record")
	c.Apply(t, "delete_record", gt.Args{"model": "mail.activity", "record_id": toDo})
	gt.Same(t, s.User.Search(t, "mail.activity", gt.IDIn(toDo)), []int64{})
}
