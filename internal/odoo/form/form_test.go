package form

import (
	"reflect"
	"slices"
	"testing"

	"odoo-mcpd/internal/odoo/domain"
)

const orderForm = `<form>
	<header>
		<button name="action_confirm" type="object" string="Confirm" context="{'validate_analytic': True}"
			invisible="state != 'draft'"/>
		<button name="action_send" type="object" string="Send" context="{'proforma': True}"
			invisible="state != 'draft'"/>
		<div invisible="locked"><button name="action_send" type="object" string="Send again"
			modifiers='{"invisible": [["state", "!=", "sale"]]}'/></div>
		<button name="action_unlock" type="object" string="Unlock" invisible="1"/>
		<button name="342" type="action" string="Create Invoice"/>
	</header>
	<button name="action_view" type="object" context="{'default_partner_id': partner_id}"><div><span>View
		it</span></div></button>
	<field name="partner_id" invisible="1"/>
	<field name="partner_id" readonly="state == 'sale'"/>
	<field name="date" readonly="state == 'sale'"/>
	<field name="date" invisible="locked"/>
	<field name="total" readonly="1"/>
	<field name="order_line" readonly="locked">
		<list><field name="price" readonly="invoiced > 0"/><button name="action_of_a_line" type="object"/></list>
		<form edit="false"><field name="price"/></form>
		<kanban><field name="price"/></kanban>
	</field>
	<field name="option_ids"/>
</form>`

func parsed(t *testing.T) *Form {
	t.Helper()
	f, err := Parse(orderForm, map[string][]string{
		"option_ids": {
			`<tree><field name="name" modifiers='{"readonly": [["parent.state", "in", ["sale"]]]}'/></tree>`,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestButtonsAreThoseOfTheFormsOwnModel(t *testing.T) {
	got := parsed(t).Buttons
	for i := range got {
		got[i].Hidden = nil
	}
	want := []Button{
		{
			"action_confirm", "Confirm", map[string]any{"validate_analytic": true}, nil,
		}, {"action_send", "Send", nil, nil}, {"action_view", "View it", nil, nil},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestWhatARecordsValuesClose(t *testing.T) {
	f := parsed(t)
	for _, test := range []struct {
		values Values
		closed []string
	}{
		{nil, nil},
		{Values{"state": "draft", "locked": false}, nil},
		{Values{"state": "sale", "locked": false}, []string{"action_confirm", "partner_id"}},
		{
			Values{
				"state": "sale", "locked": true,
			}, []string{"action_confirm", "action_send", "date", "order_line", "partner_id"},
		},
		{Values{"invoiced": 0.0, "parent.locked": false, "parent.state": "sale"}, []string{"option_ids.name"}},
		{Values{"invoiced": 2.0}, []string{"order_line.price"}},
		{Values{"parent.locked": true}, []string{"order_line.price"}},
	} {
		var closed []string
		for _, button := range f.Buttons {
			if Holds(button.Hidden, test.values) {
				closed = append(closed, button.Method)
			}
		}
		for name, places := range f.Fields {
			if places.Locked(test.values) {
				closed = append(closed, name)
			}
		}
		if slices.Sort(closed); !slices.Equal(closed, test.closed) {
			t.Errorf("%v closes %v, want %v", test.values, closed, test.closed)
		}
	}
}

var record = Values{
	"state": "sale", "note": false, "count": 2.0, "locked": true, "order_ids": []any{}, "line_ids": []any{1.0},
	"parent.state": "draft",
}

var expressions = map[string][]string{
	"true": {
		"1", "True", "locked", "not note", "not(order_ids)", "line_ids", "state=='sale'", `state != "a or b"`,
		"state in ['draft', 'sale']", "state in ('sale')",
		"state not  in ('draft',)", "note in (False, '')", "count > 1.5", "count == 2", "locked == 1",
		"order_ids == []", "parent.state == 'draft'",
		"note and locked or count", "not note and\n (count < 1 or (locked))", "not state == 'draft'",
		"context.get('a or b') or locked",
	},
	"false": {
		"", "0", "False", "note", "not locked", "note and (locked or count)", "count <= 1", "note != False",
		"missing and note", "(note) or (order_ids)",
	},
	"unknown": {
		"missing", "nothing", "not missing", "missing and locked", "count == other", "count + 1 > 2",
		"locked if note else note or locked", "(locked or note) == 3",
		"state > 'a'", "line_ids in [1]", "1 < count < 3", "context.get('x')", "(locked", "state == 2",
		"(locked)(note)",
	},
}

func TestExpressionsComeOutAsInPython(t *testing.T) {
	for want, texts := range expressions {
		for _, text := range texts {
			got, condition := "unknown", parseExpression(text)
			if Holds(condition, record) {
				got = "true"
			} else if Holds(domain.Not{Node: condition}, record) {
				got = "false"
			}
			if got != want {
				t.Errorf("%q is %s, want %s", text, got, want)
			}
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, texts := range expressions {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		condition := parseExpression(text)
		if Holds(condition, record) && Holds(domain.Not{Node: condition}, record) ||
			Holds(condition, nil) && !Holds(condition, record) {
			t.Errorf("%q contradicts itself", text)
		}
	})
}

func FuzzForm(f *testing.F) {
	f.Add(orderForm)
	f.Fuzz(func(t *testing.T, arch string) {
		form, err := Parse(arch, nil)
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, button := range form.Buttons {
			if seen[button.Method] {
				t.Errorf("%q is listed twice", button.Method)
			}
			seen[button.Method] = true
		}
		for name, places := range form.Fields {
			if places.Locked(nil) {
				t.Errorf("%q is locked whatever the record holds", name)
			}
		}
	})
}
