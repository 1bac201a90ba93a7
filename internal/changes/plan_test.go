package changes

import (
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odoofake"
)

// preparePlan prepares some requests as the steps a, b, c and so on.
func preparePlan(t *testing.T, o *odoofake.Odoo, requests ...string) ([]*pipeline, error) {
	var plan change.Plan
	for i, request := range requests {
		plan.Steps = append(plan.Steps, change.Step{Name: string(rune('a' + i)), Request: parseRequest(t, request)})
	}
	return newPreparation(o.Caller(allowAll), plan).prepare(t.Context(), plan.Steps)
}

const (
	twoTags    = `create res.partner.category [] {"name":"Red"},{"name":"Blue"}`
	newContact = `create res.partner [] {"name":"Cy","city":"Bern"}`
)

func TestALaterStepSeesWhatTheEarlierOnesWillDo(t *testing.T) {
	for _, c := range []struct {
		first, second, shown string
		dependent            bool
	}{
		{twoTags, `update res.partner [4] {"category_id":"$a"}`, "Twin {Tags: +Blue, +Red}", true},
		{newContact, `update res.partner [-1] {"city":"Rome"}`, "Cy {City: Bern → Rome}", true},
		{newContact, `update res.partner [4] {"city":"$a"}`, "Twin {City:  → $a}", false},
		{
			`update res.partner [4] {"city":"Bern"}`, `update res.partner [4] {"city":"Rome"}`,
			"Twin {City: Bern → Rome}", true,
		},
		{
			`update res.partner [4] {"city":"Bern"}`, `update res.partner [5] {"city":"Rome"}`,
			"Twin {City:  → Rome}", false,
		},
		{`update res.partner [2] {"name":"Apex"}`, `update res.partner [4] {"parent_id":2}`, "→ Apex}", true},
	} {
		o := newOdoo(t)
		pipelines, err := preparePlan(t, o, c.first, c.second)
		if err != nil {
			t.Fatalf("%s: %v", c.second, err)
		}
		summary := pipelines[1].prepared.Summary
		if shown := inWords(summary.Entries); !strings.HasSuffix(shown, c.shown) || summary.Dependent != c.dependent {
			t.Errorf("after %s, %s shows %s; dependent: %t", c.first, c.second, shown, summary.Dependent)
		}
		if sent := writes(o); sent != "" {
			t.Errorf("preparing sent %s", sent)
		}
	}
}

func TestStepsAskForRightsAndDefaultsOnce(t *testing.T) {
	asked := func(steps int) (methods []string) {
		o := newOdoo(t)
		if _, err := preparePlan(t, o, slices.Repeat([]string{newContact}, steps)...); err != nil {
			t.Fatal(err)
		}
		for _, request := range o.Requests() {
			if request.Method == "default_get" || request.Method == "has_access" {
				methods = append(methods, request.Method)
			}
		}
		return methods
	}
	if one, ten := asked(1), asked(10); len(one) < 2 || len(ten) != len(one) {
		t.Errorf("one step asks %v, and ten ask %v", one, ten)
	}
}

func TestAReferenceMustFitItsPlace(t *testing.T) {
	for request, code := range map[string]locale.Code{
		`update res.partner [4] {"parent_id":"$a"}`:       "changes.step_has_no_such_records",
		`update res.partner [4] {"parent_id":"$c"}`:       "changes.step_not_earlier",
		`update res.partner [4] {"category_id":["$d"]}`:   "changes.step_not_earlier",
		`update res.partner [4] {"parent_id":"$b"}`:       "changes.step_has_several_records",
		`update res.partner [4] {"category_id":[[4,-2]]}`: "records.bad_link",
		`update sale.order [-1] {"client_order_ref":"A"}`: "changes.step_has_no_such_records",
	} {
		passed, err := preparePlan(t, newOdoo(t),
			twoTags, `create res.partner [] {"name":"Cy"},{"name":"Di"}`, request, newContact)
		if localetest.WantError(t, err, fault.Invalid, code); len(passed) != 2 {
			t.Errorf("%s: step %d is refused", request, len(passed)+1)
		}
	}
}

// A stored step names planned records by number. Once those exist, it must stand for all of them, each once.
func TestAStoredStepFindsTheRecordsThatWereMade(t *testing.T) {
	o := newOdoo(t)
	pipelines, err := preparePlan(t, o, twoTags, `update res.partner [4] {"category_id":{"add":"$a"}}`)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := change.ParseValues[change.Request]([]byte(orm.JSON(pipelines[1].prepared.Request)))
	if err != nil {
		t.Fatal(err)
	}
	made := apply(t, o, twoTags)
	proposal := &Proposal{Steps: []*Step{
		{Step: change.Step{Name: "a", Request: pipelines[0].request}, Status: change.Applied, Outcome: made},
		{Position: 1, Status: change.Pending, Summary: pipelines[1].prepared.Summary},
	}}
	again, err := (&preparation{caller: o.Caller(allowAll), plan: proposal.planSoFar()}).
		prepare(t.Context(), []change.Step{{Request: stored}})
	if err != nil {
		t.Fatal(err)
	}
	want := []any{odoo.CommandLink.On(made.IDs[0]), odoo.CommandLink.On(made.IDs[1])}
	if sent := orm.JSON(again[0].prepared.Request.Values[0]["category_id"]); sent != orm.JSON(want) {
		t.Errorf("it would send %s", sent)
	}
	if err := proposal.Steps[1].compare(again[0].prepared, false); err != nil {
		t.Errorf("it asks again: %v", err)
	}
}

func TestAStoredStepNeverTakesARecordForTheOneThatWasToBeMadeOfIt(t *testing.T) {
	reversal := change.Request{Kind: change.Action, Model: "sale.order", IDs: []int64{1}}
	proposal := &Proposal{Steps: []*Step{{Step: change.Step{Request: reversal}, Status: change.NeedsInput}}}
	_, err := (&preparation{caller: newOdoo(t).Caller(allowAll), plan: proposal.planSoFar()}).
		prepare(t.Context(), []change.Step{{Request: parseRequest(t, `delete sale.order [-1]`)}})
	localetest.WantError(t, err, fault.Invalid, "changes.step_has_no_such_records")
}

func TestWhenAStepAsksAgain(t *testing.T) {
	summary := func(done int, dependent, irreversible bool, total string) change.Summary {
		s := change.Summary{StepsDone: done, Dependent: dependent, Irreversible: irreversible, Binds: true}
		if s.Entries = []change.Entry{{}}; total != "" {
			s.Entries[0].Rows = change.Rows{
				{Field: "total", Role: change.Total, New: new(locale.New("fault.verbatim", total))},
			}
		}
		return s
	}
	for name, c := range map[string]struct {
		shown, now  change.Summary
		fingerprint string
		reason      locale.Code
	}{
		"earlier steps did their work": {summary(0, true, true, "5"), summary(2, true, true, "5"), "other", ""},
		"a total differs":              {summary(0, true, true, "5"), summary(2, true, true, "6"), "", "stale.values"},
		"no step has run": {
			summary(0, true, true, "5"), summary(0, true, true, "5"), "other", "stale.not_shown",
		},
		"it rests on no step": {
			summary(0, false, false, ""), summary(2, false, false, ""), "other", "stale.not_shown",
		},
		"it has become irreversible": {
			summary(0, true, false, "5"), summary(2, true, true, "5"), "", "stale.irreversible",
		},
		"its total is new": {
			summary(0, true, true, ""), summary(2, true, true, "5"), "", "stale.amounts_known",
		},
		"a new total can be undone": {summary(0, true, false, ""), summary(2, true, false, "5"), "", ""},
	} {
		err := (&Step{Summary: c.shown}).compare(&change.Prepared{Summary: c.now, Fingerprint: c.fingerprint}, false)
		reason := askingAgain(err).StaleReason
		if reason.IsZero() != (c.reason == "") || err != nil && !reason.Has(c.reason) {
			t.Errorf("%s: got %q, want %s", name, reason, c.reason)
		}
	}
}

func TestAPlanGoesOnOnlyAfterAStepThatWasApplied(t *testing.T) {
	for statuses, want := range map[string]change.Status{
		"applied pending":             change.Approved,
		"applied applied":             change.Applied,
		"unknown pending":             change.Unknown,
		"needs_input pending":         change.Pending,
		"needs_input applied pending": change.Approved,
		"needs_input applied":         change.NeedsInput,
		"partial pending":             change.Failed,
	} {
		plan := &Proposal{Title: "Plan"}
		var last *Step
		for i, status := range strings.Fields(statuses) {
			step := &Step{Position: i, Status: change.Status(status)}
			if status == "partial" {
				step.Status, step.Outcome.Unwritten = change.Applied, []int64{1}
			}
			if plan.Steps = append(plan.Steps, step); step.Status != change.Pending {
				last = step
			}
		}
		if got := plan.statusAfter(last); got != want {
			t.Errorf("%s: got %s, want %s", statuses, got, want)
		}
	}
}
