package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/odoofake"
)

func TestUpdateThatStopsHalfway(t *testing.T) {
	for kind, want := range map[fault.Kind]struct {
		status    change.Status
		code      locale.Code
		unwritten []int64
		skipped   string
	}{
		fault.OdooRefused: {change.Applied, "outcome.stopped", []int64{2, 3}, "S2, S3"},
		fault.Unanswered:  {change.Unknown, "outcome.stopped_unknown", []int64{3}, "S3"},
	} {
		o := newOdoo(t)
		o.Fail = func(request odoofake.Request) error {
			if request.Changes && request.IDs[0] == 2 {
				return fault.New(kind, "fault.verbatim", "No.")
			}
			return nil
		}
		got := apply(t, o, `update sale.order [1,2,3] {"partner_id":3},{"partner_id":4},{"partner_id":5}`)
		if got.Status != want.status || !got.Problem.Has(want.code) || !slices.Equal(got.IDs, []int64{1}) ||
			!slices.Equal(got.Unwritten, want.unwritten) || inWords(got.Skipped) != want.skipped {
			t.Errorf("%s: got %s %s", kind, got.Status, orm.JSON(got))
		}
		undoable := got.Undo != nil
		if undoable != (want.status == change.Applied) || undoable && len(got.Undo.Updated) != 1 {
			t.Errorf("%s: the undo is %s", kind, orm.JSON(got.Undo))
		}
	}
}

func TestWhatAnAppLearnsOfAnAnswer(t *testing.T) {
	for _, c := range []struct {
		method, answer string
		status         change.Status
		result         string
	}{
		{"action_confirm", `{"total":5}`, change.Applied, ``},
		{"reprice", `{"total":5,"access_token":"s3cret"}`, change.Applied, `{"total":5}`},
		{"reprice", `{"type":"ir.actions.act_url","url":"/my?access_token=s3cret","target":"new"}`, change.Applied, ``},
		{
			"action_confirm",
			`{"type":"ir.actions.act_window","res_model":"account.move","domain":[["id","in",[7,8]]]}`,
			change.Applied, `{"model":"account.move","ids":[7,8]}`,
		},
		{
			"action_confirm",
			`{"type":"ir.actions.act_window","res_model":"a.wizard","target":"new","context":{"a":1}}`,
			change.NeedsInput, `{"model":"a.wizard"}`,
		},
		{
			"reprice", `"` + strings.Repeat("x", 50_000) + `"`,
			change.Applied, orm.JSON(locale.New("outcome.result_too_large", "50 KB").String()),
		},
	} {
		o := newOdoo(t)
		o.Methods["sale.order."+c.method] = func(odoo.Call) (any, error) { return jsontext.Value(c.answer), nil }
		got := apply(t, o, `action sale.order [1] {"method":"`+c.method+`"}`)
		if got.Status != c.status || string(got.Result) != c.result {
			t.Errorf("%s answered %.80s: got %s %s", c.method, c.answer, got.Status, got.Result)
		}
	}
}

// A button may open any record in a dialog, so filling that in must pass the checks of an update.
func TestDialogThatAButtonOpens(t *testing.T) {
	const (
		pressed = "action_confirm sale.order [1] [{}]"
		request = `action sale.order [1] {"method":"action_confirm","wizard":"res.partner","wizard_method":"done",` +
			`"keywords":{"name":"Cy","email":"cy@example.com"%s}}`
		values = `[{"email":"cy@example.com","name":"Cy"}]`
	)
	for _, c := range []struct {
		opens string
		id    int64
		more  string
		// A dialog that is not completed leaves only the first button pressed.
		completed string
		problem   locale.Code
	}{
		{opens: "res.partner", completed: "; create res.partner [] " + values + "; done res.partner [6] [{}]"},
		{opens: "res.partner", id: 4, completed: "; write res.partner [4] " + values + "; done res.partner [4] [{}]"},
		{opens: "res.partner", id: odoofake.UserPartnerID, problem: "changes.user_email"},
		{opens: "res.partner", id: 2, more: `,"child_ids":false`, problem: "changes.dialog_list_exists"},
		{opens: "res.partner", id: 2, more: `,"category_id":["Silver"]`, problem: "changes.dialog_list_exists"},
		{opens: "another.wizard"},
	} {
		o := newOdoo(t)
		o.Methods["res.partner.done"] = func(odoo.Call) (any, error) { return true, nil }
		o.Methods["sale.order.action_confirm"] = func(odoo.Call) (any, error) {
			return odoo.Values{"type": "ir.actions.act_window", "target": "new", "res_model": c.opens, "res_id": c.id},
				nil
		}
		got, want := apply(t, o, fmt.Sprintf(request, c.more)), change.Applied
		if c.completed == "" {
			want = change.NeedsInput
		}
		if got.Status != want || !got.Problem.Has(c.problem) || writes(o) != pressed+c.completed {
			t.Errorf("opening %s %d: got %s %q, having sent\n%s", c.opens, c.id, got.Status, got.Problem, writes(o))
		}
	}
}

func TestValuesThatOdooStoresDifferentlyAreNamed(t *testing.T) {
	o := newOdoo(t)
	o.Fail = func(request odoofake.Request) error {
		if request.Changes {
			request.Values[0]["phone"] = "+47 123"
		}
		return nil
	}
	got := apply(t, o, `update res.partner [4] {"phone":"123","zip":"0150"}`)
	if want := locale.New("outcome.field_of", "phone", 4); len(got.Differing) != 1 || !got.Differing[0].Equal(want) {
		t.Errorf("got %q", got.Differing)
	}
	if journal := inWords(got.Journal); journal != "Twin {Phone:  → +47 123; Zip:  → 0150}" {
		t.Errorf("the journal has %s", journal)
	}
}
