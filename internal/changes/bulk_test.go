package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odoofake"
)

func TestArithmetic(t *testing.T) {
	for request, want := range map[string]string{
		`update sale.order.line [1,2] {"price_unit":{"multiply":1.00505}}`:       `[{"price_unit":100.51},{"price_unit":0}]`,
		`update sale.order.line [1] {"price_unit":{"add":"-0.1"}}`:               `[{"price_unit":99.9}]`,
		`update res.partner.category [1] {"color":{"add":2.5}}`:                  `[{"color":3}]`,
		`update res.partner [4,5] {"category_id":{"add":["Silver"]}}`:            `[{"category_id":[[4,2]]}]`,
		`update sale.order [1] {"order_line":[{"id":1,"price_unit":{"add":1}}]}`: `[{"order_line":[[1,1,{"price_unit":101}]]}]`,
	} {
		o := newOdoo(t)
		stored := mustPrepare(t, o, request).prepared.Request
		again, err := prepare(t, o.Caller(allowAll), stored)
		if err != nil {
			t.Fatalf("%s: %v", request, err)
		}
		got := strings.ReplaceAll(orm.JSON(again.prepared.Request.Values), ".0}", "}")
		if got = strings.ReplaceAll(got, "[4,2,0]", "[4,2]"); got != want {
			t.Errorf("%s comes to %s, want %s", request, got, want)
		}
	}
}

func TestAnAmountIsRoundedAsItsCurrencyIsInOdoo(t *testing.T) {
	for rounding, want := range map[float64]float64{0.01: 11.54, 0.05: 11.55, 0.001: 11.54, 1: 12} {
		o := newOdoo(t)
		deposit := odoofake.Stored("deposit", odoo.Monetary)
		deposit.CurrencyField = "currency_id"
		o.Define("sale.order", deposit)
		o.Define("res.currency", odoofake.Stored("rounding", odoo.Float))
		yen := o.Add("res.currency", odoo.Values{"name": "JPY", "rounding": rounding})
		o.Set("sale.order", 1, odoo.Values{"deposit": 10.99, "currency_id": yen})
		p := mustPrepare(t, o, `update sale.order [1] {"deposit":{"multiply":1.05}}`)
		if got := p.prepared.Request.Values[0]["deposit"]; got != want {
			t.Errorf("with a unit of %v, it comes to %v, want %v", rounding, got, want)
		}
	}
}

func TestArithmeticIsRefused(t *testing.T) {
	const writeOnly = `{capabilities: [write], models: {res.partner.category: {allow: [write]}}}`
	for _, c := range []struct {
		policy, request string
		code            locale.Code
	}{
		{allowAll, `update res.partner.category [1] {"color":{"add":1,"multiply":2}}`, "bulk.arithmetic_expected"},
		{allowAll, `update res.partner.category [1] {"color":{"divide":2}}`, "bulk.arithmetic_expected"},
		{allowAll, `update res.partner.category [1] {"color":{"multiply":"5%"}}`, "bulk.arithmetic_expected"},
		{allowAll, `update res.partner.category [1] {"color":{"add":3e9}}`, "changes.integer_too_large"},
		{allowAll, `update sale.order.line [1] {"price_unit":{"multiply":1e308}}`, "bulk.result_too_large"},
		{allowAll, `update res.partner [4] {"city":{"add":"x"}}`, "changes.scalar_expected"},
		{allowAll, `create res.partner.category [] {"name":"New","color":{"add":1}}`, "bulk.arithmetic_on_new"},
		{writeOnly, `update res.partner.category [1] {"color":{"add":1}}`, "bulk.arithmetic_unreadable"},
	} {
		_, err := prepare(t, newOdoo(t).Caller(c.policy), parseRequest(t, c.request))
		localetest.Want(t, fmt.Sprint(err), c.code)
	}
}

func updateWhere(t *testing.T, o *odoofake.Odoo, where, values string) (*pipeline, error) {
	t.Helper()
	request := parseRequest(t, "update res.partner [] "+values)
	parsed, err := domain.Parse(where)
	if err != nil {
		t.Fatal(err)
	}
	request.Domain = &change.Domain{Where: parsed}
	return prepare(t, o.Caller(allowAll), request)
}

func TestAFewMatchesAreAnOrdinaryUpdate(t *testing.T) {
	p, err := updateWhere(t, newOdoo(t),
		`[["email","!=",false],"|",["parent_id","in",[2]],"!",["is_company","=",false]]`, `{"zip":"1"}`)
	if err != nil {
		t.Fatal(err)
	}
	const want = "Email is not empty and (Related Company is “Acme” or not (Is a Company is “No”))"
	summary, stored := p.prepared.Summary, p.prepared.Request
	if summary.Condition.String() != want || summary.Bulk != nil || stored.Domain != nil ||
		!slices.Equal(stored.IDs, []int64{2, 3}) {
		t.Errorf("%s selects %v", summary.Condition, orm.JSON(stored))
	}
}

func chunksOf(t *testing.T, texts []string) (chunks []change.Chunk) {
	t.Helper()
	for _, text := range texts {
		chunk, err := change.ParseValues[change.Chunk]([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

// addMany adds one more record than an ordinary change can have.
func addMany(o *odoofake.Odoo, model string, values odoo.Values) (ids []int64) {
	for range orm.MaxRecords + 1 {
		ids = append(ids, o.Add(model, orm.Merged(values)))
	}
	return ids
}

// firstPart prepares again the first records of a bulk step.
func firstPart(t *testing.T, o *odoofake.Odoo, p *pipeline, size int) (*bulk.Part, *pipeline) {
	t.Helper()
	part := bulk.NewPart(chunksOf(t, p.work.Chunks)[0], 0, size, nil)
	now, err := prepareChunk(t.Context(), o.Caller(allowAll), &orm.Plan{}, part.Request())
	if err != nil {
		t.Fatal(err)
	}
	return part, now
}

func TestAChunkLeavesOutWhatHasChanged(t *testing.T) {
	o := newOdoo(t)
	ids := addMany(o, "res.partner", odoo.Values{"name": "Many", "ref": "old"})
	p, err := updateWhere(t, o, `[["name","=","Many"]]`, `{"ref":"new","category_id":{"add":[1]}}`)
	if err != nil {
		t.Fatal(err)
	}
	if summary := p.prepared.Summary; summary.Bulk.Updates != len(ids) || summary.Bulk.Chunks != 2 ||
		len(summary.Entries) != change.MaxSamples || p.prepared.Request.IDs != nil || !p.prepared.Risky ||
		writes(o) != "" {
		t.Fatalf("it comes to %s", orm.JSON(p.prepared))
	}
	o.Set("res.partner", ids[0], odoo.Values{"ref": "a colleague's"})
	o.Set("res.partner", ids[1], odoo.Values{"ref": "new"})
	o.Set("res.partner", ids[2], odoo.Values{"category_id": []any{odoo.CommandLink.On(2)}, "city": "Bern"})

	part, now := firstPart(t, o, p, 4)
	if !part.LeaveChanged(now.resolved) || !slices.Equal(part.Request().IDs, ids[1:4]) {
		t.Fatalf("%v are still to be sent", part.Request().IDs)
	}
	// Odoo writes the first, and the answer to the second is lost.
	var statuses []change.Status
	for _, outcome := range part.After(change.Outcome{IDs: ids[1:2], Unwritten: ids[3:4]}) {
		statuses = append(statuses, outcome.Status)
	}
	if !slices.Equal(statuses, []change.Status{change.Stale, change.Applied, change.Unknown}) {
		t.Errorf("the outcomes are %v", statuses)
	}
}

func TestAChunkLeavesOutADocumentWhoseLineHasChanged(t *testing.T) {
	o := newOdoo(t)
	orders := addMany(o, "sale.order", odoo.Values{"name": "Many", "partner_id": 2})
	var lines []int64
	var values []string
	for _, order := range orders {
		line := o.Add("sale.order.line", odoo.Values{"name": "Desk", "order_id": order, "price_unit": 100})
		lines = append(lines, line)
		values = append(values, fmt.Sprintf(`{"order_line":[{"id":%d,"price_unit":{"multiply":1.05}}]}`, line))
	}
	p := mustPrepare(t, o, fmt.Sprint("update sale.order ", orm.JSON(orders), " ", strings.Join(values, ",")))
	o.Set("sale.order.line", lines[1], odoo.Values{"price_unit": 80})

	part, now := firstPart(t, o, p, 3)
	if part.LeaveChanged(now.resolved); !slices.Equal(part.Request().IDs, []int64{orders[0], orders[2]}) {
		t.Errorf("%v are still to be sent", part.Request().IDs)
	}
}

func TestAChunkReachesNoFurtherThanThePageSaid(t *testing.T) {
	o := newOdoo(t)
	ids := addMany(o, "res.partner", odoo.Values{"name": "Many"})
	p := mustPrepare(t, o, "update res.partner "+orm.JSON(ids)+` {"city":"Rome"}`)
	surprise := func(size int) error {
		_, now := firstPart(t, o, p, size)
		return bulk.Surprise(change.Update, p.prepared.Summary, now.prepared.Summary)
	}
	o.Set("res.partner", ids[1], odoo.Values{"parent_id": 2}) // to which Odoo would copy the city
	if err := surprise(1); err != nil {
		t.Error(err)
	}
	localetest.WantError(t, surprise(2), fault.Invalid, "bulk.new_effect")
}

func TestThePageNamesTheCompaniesOfAllChunks(t *testing.T) {
	o := newOdoo(t)
	ids := addMany(o, "res.partner", odoo.Values{"name": "Many", "company_id": odoofake.CompanyID})
	far := o.Add("res.company", odoo.Values{"name": "Far"})
	o.Set("res.partner", ids[orm.MaxRecords], odoo.Values{"company_id": far})
	p := mustPrepare(t, o, "update res.partner "+orm.JSON(ids)+` {"ref":"new"}`)
	localetest.Want(t, p.prepared.Summary.Company.String(), "summary.working_as", "My Company, Far")
}

func TestThePageNamesAFieldThatNoSampleHas(t *testing.T) {
	o := newOdoo(t)
	ids := addMany(o, "res.partner", odoo.Values{"name": "Many"})
	allBut := "update res.partner " + orm.JSON(ids) + " " + strings.Repeat(`{"zip":"1"},`, orm.MaxRecords)
	if warnings := mustPrepare(t, o, allBut+`{"zip":"1"}`).prepared.Summary.Warnings; warnings != nil {
		t.Errorf("it warns of equal values: %v", warnings)
	}
	warnings := mustPrepare(t, o, allBut+`{"zip":"1","email":"else@example.com"}`).prepared.Summary.Warnings
	localetest.Want(t, fmt.Sprint(warnings), "bulk.values_differ", "“Zip” in 201", "“Email” in 1 ")
}

func TestTheListOfRecordsIsInWords(t *testing.T) {
	o, long := newOdoo(t), strings.Repeat("x", 200)
	ids := addMany(o, "res.partner", odoo.Values{"name": "Many", "ref": long + "y", "category_id": []any{2}})
	p := mustPrepare(t, o, "update res.partner "+orm.JSON(ids)+
		` {"ref":"=1","phone":"1","parent_id":2,"active":false,"category_id":[1]}`)
	var got []string
	for _, line := range (&chunk{Chunk: chunksOf(t, p.work.Chunks)[1]}).lines(false) {
		got = append(got, strings.Join(line[5:], "|"))
	}
	want := []string{
		"active|Yes|No", "category_id||loses Silver, gains Gold", "parent_id||Acme", "phone||1",
		"ref|" + long + "…|'=1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("it lists %q", got)
	}
}

func TestAChunkSparesTheAssigneesAndAnnouncesTheFollowers(t *testing.T) {
	o := newOdoo(t)
	o.Define("res.partner", odoofake.Stored("stage_id", odoo.Integer), odoofake.Stored("project_id", odoo.Integer))
	for _, field := range []string{"stage_id", "project_id"} {
		request := parseRequest(t, `update res.partner [4] {"`+field+`":2}`)
		request.InBulk = true
		p, err := prepare(t, o.Caller(allowAll), request)
		if err != nil {
			t.Fatal(err)
		}
		localetest.Want(t, fmt.Sprint(p.prepared.Summary.AppWarnings), "bulk.followers", field)
		in := p.prepared.Calls[0].Context.Extra
		if in["mail_auto_subscribe_no_notify"] != true || in["tracking_disable"] != nil {
			t.Errorf("it is sent with %v", in)
		}
	}
}

func TestAnUndoThatHasStoppedLeavesTheEarlierSteps(t *testing.T) {
	plan := &Proposal{Status: change.Applied}
	for position := range 2 {
		plan.Steps = append(plan.Steps, &Step{
			Position: position, Summary: change.Summary{Bulk: &change.BulkSummary{}},
			Progress: change.Progress{Undoable: 1},
		})
	}
	var tried []int
	_, err := reverseSteps(plan.Steps, func(step *Step) (*Proposal, error) {
		tried, step.Outcome.UndoRefusal = append(tried, step.Position), locale.New("bulk.undo_stopped", "")
		return plan, nil
	})
	if err != nil || !slices.Equal(tried, []int{1}) {
		t.Errorf("it tried the steps %v: %v", tried, err)
	}
}

func TestWhatWouldNotFitInMemoryIsRefused(t *testing.T) {
	o := newOdoo(t)
	ids := addMany(o, "res.partner", odoo.Values{"name": "Many"})
	update := func(ids []int64, kilobytes int) change.Request {
		return parseRequest(t, fmt.Sprintf(`update res.partner %s {"color":{"add":1},"ref":%q}`,
			orm.JSON(ids), strings.Repeat("x", kilobytes<<10)))
	}
	for _, some := range [][]int64{ids, ids[:orm.MaxRecords]} {
		_, err := prepare(t, o.Caller(allowAll), update(some, 200))
		localetest.WantError(t, err, fault.Invalid, "bulk.values_too_large")
	}
	plan := change.Plan{Steps: []change.Step{{Request: update(ids, 45)}, {Request: update(ids, 1)}}}
	passed, err := newPreparation(o.Caller(allowAll), plan).prepare(t.Context(), plan.Steps)
	if localetest.WantError(t, err, fault.Invalid, "bulk.plan_too_large"); len(passed) != 1 {
		t.Errorf("%d steps passed", len(passed))
	}
}

func TestTooManyIDsAreRefusedAtOnce(t *testing.T) {
	o, request := newOdoo(t), parseRequest(t, `update res.partner [] {"ref":"new"}`)
	for id := range int64(change.MaxBulkRecords + 1) {
		request.IDs = append(request.IDs, id+1)
	}
	_, err := prepare(t, o.Caller(allowAll), request)
	localetest.WantError(t, err, fault.Invalid, "bulk.too_many")
	request.IDs = request.IDs[:orm.MaxRecords+1]
	_, err = newPipeline(t.Context(), o.Caller(allowAll), &orm.Plan{Stored: true}, request)
	localetest.WantError(t, err, fault.Invalid, "changes.ids_needed")
	request.OdooShaped = true
	_, err = prepare(t, o.Caller(allowAll), request)
	localetest.WantError(t, err, fault.Invalid, "changes.ids_needed")
}

func newImport(t *testing.T, o *odoofake.Odoo, policy string) *bulk.Work {
	t.Helper()
	p, err := newPipeline(t.Context(), o.Caller(policy), &orm.Plan{},
		change.Request{Kind: change.Import, Model: "res.partner"})
	if err != nil {
		t.Fatal(err)
	}
	return bulk.New(p.env, p.request, p.chunkStages)
}

func TestAnImportIsCutAndItsRefusedRowsAreFound(t *testing.T) {
	named := func(name string) change.Values { return change.Values{"name": name} }
	work := newImport(t, newOdoo(t), allowAll)
	refusals, err := work.Add(t.Context(), []bulk.Record{
		{Row: 2, ID: 4, Values: named("Renamed")},
		{Row: 3, Values: named("Firm"), ExternalID: "firm"},
		{Row: 4, Values: named("Thief"), ExternalID: "base.group_system"},
		{Row: 5, Values: named("Clerk"), Links: map[string]int{"parent_id": 3}},
		{Row: 6, Values: named("Orphan"), Links: map[string]int{"parent_id": 4}},
	})
	if err != nil || len(refusals) != 2 || refusals[0].Row != 4 || refusals[1].Row != 6 {
		t.Fatalf("refused %v: %v", refusals, err)
	}
	localetest.WantError(t, refusals[0].Err, fault.Invalid, "bulk.bad_external_id")
	localetest.WantError(t, refusals[1].Err, fault.Invalid, "bulk.link_target_missing", "4")
	var sent []string
	for _, chunk := range chunksOf(t, work.Chunks) {
		request := bulk.NewPart(chunk, 0, orm.MaxRecords, map[int]int64{3: 77}).Request()
		sent = append(sent, fmt.Sprint(request.Kind, request.IDs, orm.JSON(request.Values), request.ExternalIDs))
	}
	want := []string{
		`create[][{"name":"Firm"}][firm]`, `create[][{"name":"Clerk","parent_id":77}][]`,
		`update[4][{"name":"Renamed"}][]`,
	}
	if got := strings.ReplaceAll(strings.Join(sent, "\n"), " ", ""); got != strings.Join(want, "\n") {
		t.Errorf("the chunks are\n%s", got)
	}
}

func TestPolicyRefusesAnImportAsAWhole(t *testing.T) {
	const hidesParent = `{capabilities: [write], models: {res.partner: {allow: [read, create], hide: [parent_id]}}}`
	for _, second := range []bulk.Record{
		{Row: 3, Values: change.Values{"name": "Clerk", "parent_id": int64(2)}},
		{Row: 3, Values: change.Values{"name": "Clerk"}, Links: map[string]int{"parent_id": 2}},
		{Row: 3, Values: change.Values{"name": "Renamed"}, ID: 4},
	} {
		_, err := newImport(t, newOdoo(t), hidesParent).Add(t.Context(),
			[]bulk.Record{{Row: 2, Values: change.Values{"name": "Firm"}}, second})
		if !fault.Is(err, fault.Denied) {
			t.Errorf("%v: got %v", second, err)
		}
	}
}
