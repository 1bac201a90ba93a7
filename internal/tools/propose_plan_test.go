package tools

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/testkit/odoofake"
)

// readWrittenPlan reads the arguments of propose_plan. The tools have no service, so none can propose its step.
func readWrittenPlan(t *testing.T, arguments string) (change.Plan, error) {
	box := New()
	box.Add(ChangeTools(nil))
	box.Add(func(*settings.Config) []*Tool { return []*Tool{attachFile(nil)} })
	call := box.NewCall(odoofake.New(t).Caller(
		`{capabilities: [write, delete, actions], models: {res.partner: {allow: [read, create, write, delete]}}}`))
	var args proposePlanArguments
	if err := parametersOf[proposePlanArguments]().bind(jsontext.Value(arguments), &args, nil); err != nil {
		return change.Plan{}, err
	}
	return readPlan(t.Context(), call, args)
}

const loosePlan = `{"name":"Job","lang":"fr_FR","steps":[
	{"id":"$A","tool":"mcp__odoo__create_record","args":{"model":"res.partner","values":{"name":"$a"}}},
	{"name":"b","tool":"odoo.attach_file","input":"{\"model\":\"res.partner\",\"id\":\"${a.id}\",\"name\":\"a.pdf\"}"},
	{"tool":"update_record",
		"arguments":{"model":"res.partner","lang":"de_DE","values":{"$b":{"ref":"1"},"7":{"ref":"2"}}}},
	{"tool":"post_message",
		"arguments":{"model":"res.partner","id":7,"body":"$b","partner_ids":"$a","attachment_ids":["$b"]}},
	{"tool":"call_model_method","arguments":{"model":"res.partner","method":"done","ids":[7,"$a.ids"]}},
	{"tool":"delete_record","arguments":{"model":"res.partner","record_ids":"$a","idempotency_key":"own"}}]}`

func TestAPlanIsReadAsModelsWriteIt(t *testing.T) {
	plan, err := readWrittenPlan(t, loosePlan)
	if err != nil {
		t.Fatal(err)
	}
	a, b := change.PlannedID(0, 0), change.PlannedID(1, 0)
	for i, want := range []struct {
		name, lang string
		ids        []int64
	}{
		{"A", "fr_FR", nil},
		{"b", "fr_FR", []int64{a}},
		{"", "de_DE", []int64{b, 7}},
		{"", "fr_FR", []int64{7}},
		{"", "fr_FR", []int64{7, a}},
		{"", "fr_FR", []int64{a}},
	} {
		step := plan.Steps[i]
		if request := step.Request; step.Name != want.name || request.View.Lang != want.lang ||
			!slices.Equal(request.IDs, want.ids) || request.IdempotencyKey != "" {
			t.Errorf("step %d is %+v, want %+v", i+1, step, want)
		}
	}
	post := plan.Steps[3].Request.Post
	if post.Body != "$b" || !slices.Equal(slices.Concat(post.PartnerIDs, post.AttachmentIDs), []int64{a, b}) {
		t.Errorf("the message is %+v", post)
	}
}

func FuzzReadPlan(f *testing.F) {
	f.Add(loosePlan)
	f.Add(`{"title":"Job","steps":[{"id":"a","tool":"delete_record","arguments":{"model":"x","ids":["$a",-1]}}]}`)
	f.Add(`{"title":"Job","steps":"[{'tool': 'propose_plan', 'arguments': {}}, {'tool': 'get_proposal', 'args': {}}]"}`)
	f.Fuzz(func(t *testing.T, arguments string) {
		plan, err := readWrittenPlan(t, arguments)
		if err != nil {
			if !fault.Is(err, fault.Invalid, fault.Denied) {
				t.Fatalf("%q gave %v", arguments, err)
			}
			return
		}
		if plan.Title == "" || len(plan.Steps) == 0 || len(plan.Steps) > change.MaxSteps {
			t.Errorf("%q gave %+v", arguments, plan)
		}
		var names []string
		for i, step := range plan.Steps {
			if names = append(names, step.Name); step.Name != "" && change.FindStep(names, "$"+step.Name) != i {
				t.Errorf("in %q, $%s is not step %d", arguments, step.Name, i+1)
			}
			ids := step.Request.IDs
			if post := step.Request.Post; post != nil {
				ids = slices.Concat(ids, post.PartnerIDs, post.AttachmentIDs)
			}
			for _, id := range ids {
				earlier, n, refers := change.PlannedBy(id)
				if refers && (earlier >= i || n != 0 || names[earlier] == "") {
					t.Errorf("in %q, step %d refers to %d", arguments, i+1, id)
				}
			}
		}
	})
}
