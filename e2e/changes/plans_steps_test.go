package changes

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func allApplied(steps int) string { return strings.TrimSpace(strings.Repeat("applied ", steps)) }

// runs proposes a plan whose page must show some texts. It must take one approval.
func runs(t *testing.T, c *persona.Clerk, steps []gt.Args, texts ...string) []gt.Step {
	t.Helper()
	plan := shows(t, c, "propose_plan", gt.Plan(steps...), texts...)
	return c.ApprovePlan(t, plan, "applied", allApplied(len(steps))).Steps
}

func updateStep(model string, id any, values any) gt.Args {
	return gt.StepOf("", "update_record", gt.Args{"model": model, "record_id": id, "values": values})
}

func createStep(id, model string, values any) gt.Args {
	return gt.StepOf(id, "create_record", gt.Create(model, values))
}

func TestPlanIsRefusedWholeAndNamesTheStep(t *testing.T) {
	t.Parallel()
	c, name := persona.NewClerk(t), gt.Unique("Refused")
	order, _ := c.NewOrder(t)
	first := []gt.Args{
		newContactStep("one", name), createStep("two", "res.partner", []gt.Args{{"name": name}, {"name": name}}),
	}
	last := newContactStep("last", name)
	for i, refusal := range []struct {
		step gt.Args
		code locale.Code
	}{
		{createStep("", "purchase.order", gt.Args{"partner_id": "$one"}), "changes.operation_not_allowed"},
		{updateStep("res.partner", "$one", gt.Args{"vat": "FR1"}), "records.hidden_field"},
		{updateStep("res.partner", "$one", gt.Args{"citty": "Lyon"}), "records.unknown_field"},
		{updateStep("res.partner", "$one", gt.Args{"type": "no such type"}), "records.unknown_selection_value"},
		{updateStep("res.partner", 1<<30, gt.Args{"city": "Lyon"}), "records.no_such_record"},
		{createStep("", "sale.order", gt.Args{"note": "Hi"}), "changes.required_missing"},
		{
			gt.StepOf("", "call_model_method", gt.Action("account.move", 1, "button_draft")),
			"changes.method_not_allowed",
		},
		{gt.StepOf("", "search_records", gt.Args{"model": "res.partner"}), "tools.not_a_step"},
		{gt.StepOf("", "propose_plan", gt.Plan(last)), "tools.not_a_step"},
		{gt.StepOf("", "make_record", gt.Args{}), "tools.no_such_tool"},
		{newContactStep("one", name), "tools.step_id_twice"},

		{updateStep("res.partner", "$last", gt.Args{"city": "Lyon"}), "tools.no_such_step"},
		{updateStep("res.partner", "$one", gt.Args{"parent_id": "$last"}), "changes.step_not_earlier"},
		{updateStep("res.partner", "$one", gt.Args{"parent_id": "$lost"}), "records.link_not_found"},
		{updateStep("sale.order", "$one", gt.Args{"note": "Hi"}), "changes.step_has_no_such_records"},
		{updateStep("sale.order", order, gt.Args{"user_id": "$one"}), "changes.step_has_no_such_records"},
		{updateStep("sale.order", order, gt.Args{"partner_id": "$two"}), "changes.step_has_several_records"},
		{
			gt.StepOf("", "post_message", gt.Args{"model": "res.partner", "record_id": "$two", "body": "Hi"}),
			"changes.one_record_needed",
		},
	} {
		t.Run(fmt.Sprint(i, " ", refusal.code), func(t *testing.T) {
			plan := gt.Plan(append(slices.Clip(first), refusal.step, last)...)
			gt.Contains(t, c.Fails(t, "propose_plan", plan, refusal.code), "step 3")
		})
	}
	c.Fails(t, "propose_plan", gt.Plan(slices.Repeat([]gt.Args{newContactStep("", name)}, 51)...), "tools.step_count",
		"50")
	gt.Same(t, c.Gateway.CountRows(t, "proposals"), 0)
	gt.Same(t, len(c.ContactsNamed(t, name)), 0)
}

func TestPlanOfFiftySteps(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	c.AllowManaging(t, "res.partner.category: {allow: [read, create]}")
	steps := []gt.Args{createStep("0", "res.partner.category", gt.Args{"name": gt.Unique("Tag")})}
	for i := 1; i < 50; i++ {
		steps = append(steps, createStep(fmt.Sprint(i), "res.partner.category", gt.Args{
			"name": fmt.Sprint(i), "parent_id": fmt.Sprint("$", (i-1)/2),
		}))
	}
	done := runs(t, c, steps)
	gt.Same(t, len(c.Admin.Search(t, "res.partner.category", []any{[]any{"id", "child_of", done[0].IDs}})), 50)
	gt.Same(t, c.LinkedIDs(t, "res.partner.category", done[24].IDs[0], "child_ids"), done[49].IDs)
}

func TestPlanRefersToEarlierStepsWhereverAnIDIsDue(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	c.AllowManaging(t, "res.partner.category: {allow: [read, create]}")
	tag, old := func() gt.Args { return gt.Args{"name": gt.Unique("Tag")} }, c.NewContacts(t, 5)
	done := runs(t, c, []gt.Args{
		createStep("tags", "res.partner.category", []gt.Args{tag(), tag()}),
		createStep("tag", "res.partner.category", tag()),
		createStep("firm", "res.partner", gt.Args{
			"name": gt.Unique("Firm"), "is_company": true, "category_id": "$tags",
		}),
		createStep("staff", "res.partner", []gt.Args{
			{"name": "Ann", "parent_id": "$firm", "category_id": []any{"$tags", "$tag"}},
			{"name": "Bob", "parent_id": gt.Args{"id": "$firm"}, "category_id": []any{[]any{6, 0, []any{"$tag"}}}},
		}),
		gt.StepOf("", "update_record", gt.Args{"model": "res.partner", "record_ids": "$staff", "values": gt.Args{
			"function": "$staff", "ref": "$100",
		}}),
		gt.StepOf("", "update_record",
			gt.Args{"model": "res.partner", "record_ids": []any{"$firm", old[0]}, "values": gt.Args{
				"category_id": gt.Args{"add": []any{"$tag"}},
			}}),
		gt.StepOf("edited", "update_record", gt.Args{"model": "res.partner", "values": []gt.Args{
			{"id": "$staff", "phone": "1"}, {"id": old[1], "category_id": []any{[]any{4, "$tags"}}},
		}}),
		updateStep("res.partner", "$firm", gt.Args{"category_id": gt.Args{"remove": "$tags"}}),
		updateStep("res.partner", "$edited", gt.Args{"website": "https://example.com"}),
		updateStep("res.partner", old[2], gt.Args{"category_id": []any{[]any{6, 0, "$tags"}}}),
	})
	tags, one, firm, staff := done[0].IDs, done[1].IDs, done[2].IDs[0], done[3].IDs
	for contact, want := range map[int64][]int64{
		firm: one, staff[0]: slices.Concat(tags, one), staff[1]: one, old[0]: one, old[1]: tags, old[2]: tags,
	} {
		gt.Same(t, slices.Sorted(slices.Values(c.LinkedIDs(t, "res.partner", contact, "category_id"))), want)
	}
	gt.Same(t, c.LinkedIDs(t, "res.partner", firm, "child_ids"), staff)
	for _, id := range staff {
		gt.Same(t, c.Values(t, "res.partner", id, "function", "ref", "phone"),
			gt.Args{"id": id, "function": "$staff", "ref": "$100", "phone": "1"})
	}
	gt.Same(t, done[8].IDs, append(staff, old[1]))
}

// approveWithFiles presses Approve, with a file for each of the page's fields.
func approveWithFiles(t *testing.T, c *persona.Clerk, plan gt.Change, contents ...string) {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, values := range c.ApprovalForm(t, plan) {
		gt.Must(t, form.WriteField(name, values[0]))
	}
	for _, content := range contents {
		file, err := form.CreateFormFile("file", "upload.txt")
		gt.Must(t, err)
		_, err = file.Write([]byte(content))
		gt.Must(t, err)
	}
	gt.Must(t, form.Close())
	c.Browser.Send(t, http.MethodPost, plan.ApproveURL, form.FormDataContentType(), body.String())
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestPlanTakesEveryToolThatChangesData(t *testing.T) {
	t.Parallel()
	pixel, err := base64.StdEncoding.DecodeString(gt.PixelPNG)
	gt.Must(t, err)
	internet := gt.NewInternet()
	internet.Serve("pictures.example/logo.png", "image/png", string(pixel))
	c := persona.NewManager(t, internet.Option)
	c.Allow(t, "write, delete, actions, web",
		"res.partner: {allow: [read, create, write, delete]}, ir.attachment: {allow: [read, create]}")
	offerTools(t, c, map[string]string{"move": `records.write({"city": "Ghent"})`})
	onCustomer := func(id, tool string, args gt.Args) gt.Args {
		return gt.StepOf(id, tool, gt.With(gt.With(args, "model", "res.partner"), "record_id", "$customer"))
	}
	name, obsolete := gt.Unique("Customer"), c.NewContact(t)
	address := strings.ToLower(strings.ReplaceAll(name, " ", ".")) + "@example.com"
	plan := shows(t, c, "propose_plan", gt.Plan(
		createStep("customer", "res.partner", gt.Args{"name": name, "email": address}),
		onCustomer("terms", "attach_file", gt.Args{"filename": "terms.txt", "content_base64": encoded("The terms")}),
		onCustomer("scan", "attach_file", gt.Args{"filename": "scan.txt"}),
		onCustomer("", "attach_file", gt.Args{"filename": "other.txt"}),
		onCustomer("", "fetch_file_to_field", gt.Args{
			"field": "image_1920", "url": "https://pictures.example/logo.png",
		}),
		onCustomer("", "post_message", gt.Args{
			"body": "Welcome", "subtype": "comment", "partner_ids": "$customer",
			"attachment_ids": []string{"$terms", "$scan"},
		}),
		gt.StepOf("", "move", gt.Args{"record_ids": "$customer"}),
		newContactStep("mistake", name),
		gt.StepOf("", "delete_record", gt.Args{"model": "res.partner", "record_ids": []any{"$mistake", obsolete}}),
	), address, "terms.txt", "scan.txt")

	approveWithFiles(t, c, plan, "Only one")
	gt.Same(t, len(c.ContactsNamed(t, name)), 0)
	approveWithFiles(t, c, plan, "The scan", "The other")
	done := c.Await(t, plan, "applied", allApplied(9)).Steps
	customer := done[0].IDs[0]
	for i, content := range []string{"The terms", "The scan", "The other"} {
		id := done[i+1].IDs[0]
		gt.Same(t, c.Values(t, "ir.attachment", id, "res_id", "datas"),
			gt.Args{"id": id, "res_id": customer, "datas": encoded(content)})
	}
	gt.Same(t, c.Values(t, "res.partner", customer, "city", "image_1920"),
		gt.Args{"id": customer, "city": "Ghent", "image_1920": gt.PixelPNG})
	gt.Same(t, len(c.Admin.Search(t, "mail.message", []any{
		[]any{"partner_ids", "in", customer},
		[]any{"attachment_ids", "in", done[1].IDs},
		[]any{"attachment_ids", "in", done[2].IDs},
	})), 1)
	gt.Same(t, c.ContactsNamed(t, name), []int64{customer})
	gt.Same(t, c.Exists(t, "res.partner", obsolete), false)
}

func TestUndoOfAPlanLeavesWhatCannotBeUndone(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	name, other := gt.Unique("Customer"), c.NewContact(t)
	steps := slices.Concat([]gt.Args{updateStep("res.partner", other, gt.Args{"city": "Oslo"})},
		persona.OrderToInvoice(name, c.NewService(t, gt.Unique("Desk")))[:3],
		[]gt.Args{newLeadStep(name), updateStep("res.partner", other, gt.Args{"city": "Rome"})})
	done := c.ApprovePlan(t, c.Propose(t, "propose_plan", gt.Plan(steps...)), "applied", allApplied(6))

	page := c.Page(t, done)
	for range 2 {
		page.Submit(t, "Undo", map[string][]string{"form_id": {""}})
		gt.Contains(t, c.Await(t, done, "undone", "undone applied applied applied undone undone").Next, "still stand")
		c.ExpectCities(t, []int64{other}, "Lyon")
		c.ExpectField(t, "sale.order", done.Steps[2].IDs[0], "state", "sale")
		expectMade(t, c, name, 0, 1)
	}
	c.Page(t, done).ExpectError(t, http.StatusOK, "changes.later_work")
}
