package imports

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestImport(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, config)
	groups := []string{"sales_team.group_sale_manager"}
	if g.Odoo.Major >= 19 {
		groups = append(groups, "product.group_product_manager")
	}
	c := newClerk(t, g, groups...)
	for name, test := range map[string]func(*testing.T, clerk){
		"duplicates, twice, and Undo": testDuplicates,
		"companies in the same file":  testCompanies,
		"products":                    testProducts,
		"a model without keys":        testNoKeys,
		"chosen keys, and skip":       testChosenKeys,
		"in French":                   testFrench,
		"external ids":                testExternalIDs,
		"two that wait together":      testOvertaken,
		"an upload":                   testUpload,
		"policy":                      testPolicy,
		"a step of a plan":            testPlan,
	} {
		t.Run(name, func(t *testing.T) { test(t, c.anew()) })
	}
}

func testDuplicates(t *testing.T, c clerk) {
	c.create(t, tags, `{"name": "VIP §"}`)
	c.create(t, contacts, `{"name": "Ann §", "email": "ann@§.test", "city": "Lyon", "zip": "01000", "phone": "1"}`)
	c.create(t, contacts, `{"name": "Bob §", "email": "bob@§.test", "active": false}`)
	c.create(t, contacts, `{"name": "Twin §", "email": "twin@§.test"}`)
	c.create(t, contacts, `{"name": "Twin §", "email": "twin@§.test"}`)
	args := c.attached(t, contacts, "\ufeffOur customers;;;;;;;;\r\n\r\n"+
		"NAME;E-mail;Town;Postal code;Phone;Country;State;Website;Tags\r\n"+
		"Ann §;ANN@§.test;Ghent;1000;;;;;\r\n"+
		"Bob §;bob@§.test;;;;;;;\r\n"+
		"Cy §;cy@§.test;Miami;00501;;usa;florida;www.cy.test;vip §\r\n"+
		";;;;;;;;\r\n"+
		"Cyril §; Cy@§.test ;;;;;;;\r\n"+
		"Dee §;;Porto;;;PT;;;\r\n"+
		"dee §;;Porto;;;;;;\r\n"+
		"=Eve §;eve@§.test;;;;Atlantis;;;\r\n"+
		";nameless@§.test;;;;;;;\r\n"+
		"Twin §;twin@§.test;Lyon;;;;;;\r\n")
	const fields = "name city zip phone country_id website category_id"
	const twins = `["Twin §",false,false,false,false,false,0], ["Twin §",false,false,false,false,false,0]]`

	proposal := c.importTwice(t, args, counts{New: 2, Updated: 1, Unchanged: 1, Duplicates: 2, Invalid: 3})
	gt.Same(t, proposal.Import.MatchOn, []string{"email", "name"})
	gt.Same(t, proposal.Import.Mapping["Postal code"], "zip")
	gt.Contains(t, proposal.Import.Reasons[0], "11", "Atlantis")
	c.expectRecords(t, contacts, fields, `[["Ann §","Ghent","01000","1",false,false,0],
		["Bob §",false,false,false,false,false,0], ["Cy §","Miami","00501",false,"United States","http://www.cy.test",1],
		["Dee §","Porto",false,false,"Portugal",false,0], `+twins)

	report := c.Browser.Get(t, proposal.ApproveURL+"/report").Body
	gt.Contains(t, report, "\n11,", "'=Eve", "\n12,", "\n13,")
	gt.Same(t, strings.Count(report, "\n"), 4)

	c.press(t, proposal, "Undo", "undone")
	c.expectRecords(t, contacts, fields, `[["Ann §","Lyon","01000","1",false,false,0],
		["Bob §",false,false,false,false,false,0], `+twins)
}

// Odoo gives a company's people its address, so theirs would differ from the file for ever.
func testCompanies(t *testing.T, c clerk) {
	c.create(t, contacts, `{"name": "Old §", "is_company": true, "city": "Porto"}`)
	c.create(t, contacts, `{"name": "Zoe §", "email": "zoe@§.test"}`)
	c.importTwice(t, c.attached(t, contacts, "First name,Last name,Email,Company,Is a Company,City\n"+
		"Desk,§,,Acme §,no,Lyon\nDesk,§,,old §,,\nZoe,§,zoe@§.test,Acme §,,\nAcme,§,,acme §,yes,Ghent\n"+
		"Loop,§,,Pool §,,\nPool,§,,Loop §,,\n"), counts{New: 3, Updated: 1, Invalid: 2})
	c.expectRecords(t, contacts, "name parent_id city", `[["Acme §",false,"Ghent"], ["Desk §","Old §","Porto"],
		["Desk §","Acme §","Ghent"], ["Old §",false,"Porto"], ["Zoe §","Acme §","Ghent"]]`)
}

func testProducts(t *testing.T, c clerk) {
	c.create(t, products, `{"name": "Desk §", "default_code": "§-1", "list_price": 10, "barcode": "§1"}`)
	c.importTwice(t, c.attached(t, products, "SKU;Product;Price;Weight;EAN;Unit\n"+
		"§-1;Desk §;1.234,50 €;;\n§-2;Lamp §;12,5;1,0051;§2;kg\n§-3;Mat §;ten;;\n§-4;Rug §;1;;4,00638E+12\n"+
		"Total;;1.247;;\n"),
		counts{New: 1, Updated: 1, Invalid: 3})
	c.expectRecords(t, products, "default_code list_price weight uom_id",
		`[["§-1",1234.5,0,"Units"], ["§-2",12.5,1.01,"kg"]]`)

	args := c.inCall(t, products, `[{"name": "Pen §", "default_code": "§-5", "barcode": "§1"}]`)
	c.Fails(t, tool, gt.With(args, "match_on", "default_code"), "import.unique_in_odoo")
}

func testNoKeys(t *testing.T, c clerk) {
	c.importTwice(t, c.inCall(t, leads, `[
		{"name": "Call §", "expected_revenue": 10.5, "date_deadline": "31 Jan 2027", "description": "a < b\nc"},
		{"name": "Call §", "expected_revenue": 20, "priority": "very high"},
		{"name": "call §", "expected_revenue": "20", "priority": 3}]`), counts{New: 2, Duplicates: 1})
	c.expectRecords(t, leads, "expected_revenue date_deadline priority", `[[10.5,"2027-01-31","0"], [20,false,"3"]]`)
}

func testChosenKeys(t *testing.T, c clerk) {
	c.create(t, contacts, `{"name": "Ann §", "zip": "1000", "city": "Lyon"}`)
	args := c.inCall(t, contacts, `[{"Who": "ann §", "zip": 1000, "city": "Ghent"}, {"Who": "Ann §", "zip": "2000"}]`)
	args["mapping"], args["match_on"], args["on_match"] = gt.Args{"Who": "name"}, []string{"name", "zip"}, "skip"
	c.importTwice(t, args, counts{New: 1, Unchanged: 1})
	c.expectRecords(t, contacts, "zip city", `[["1000","Lyon"], ["2000",false]]`)
	c.importTwice(t, gt.With(args, "on_match", "update"), counts{Updated: 1, Unchanged: 1})
	c.expectRecords(t, contacts, "name city", `[["Ann §","Ghent"], ["Ann §",false]]`)

	c.Fails(t, tool, gt.With(args, "match_on", "email"), "import.key_without_column")
	c.Fails(t, tool, gt.With(args, "mapping", gt.Args{"Whom": "name"}), "import.no_such_column", "Whom")
}

func testFrench(t *testing.T, c clerk) {
	args := c.attached(t, contacts, "Nom;Ville;Pays;Phone\nAnn §;Gand;Belgique;1\nBob §;Köln;Germany;2\n")
	c.importTwice(t, gt.With(args, "lang", "fr_FR"), counts{New: 2})
	c.expectRecords(t, contacts, "city country_id phone", `[["Gand","Belgium","1"], ["Köln","Germany","2"]]`)

	args = c.inCall(t, contacts, `[{"name": "Cy §", "country_id": "BE", "state_id": "Florida"}]`)
	c.Fails(t, tool, args, "import.link_outside", "Florida")
}

func testExternalIDs(t *testing.T, c clerk) {
	c.importTwice(t, c.inCall(t, tags, `[{"id": "tag_§", "name": "Tag §"}]`), counts{New: 1})
	c.importTwice(t, c.attached(t, contacts, "External ID,Name,parent_id/id,Country/External ID,Tags/id\n"+
		"b_§,Bob §,a_§,,tag_§\na_§,Acme §,,base.be,\ntag_§,Thief §,,,\nbase.new_§,Module §,,,\n"),
		counts{New: 2, Invalid: 2})
	c.importTwice(t, c.inCall(t, contacts, `[{"id": "b_§", "name": "Robert §"}]`), counts{Updated: 1})
	c.expectRecords(t, contacts, "name parent_id country_id category_id",
		`[["Acme §",false,"Belgium",0], ["Robert §","Acme §","Belgium",1]]`)

	// Odoo's own export gives a record an id.
	id := c.create(t, contacts, `{"name": "Sue §"}`)
	var exported struct{ Datas [][]string }
	c.Admin.Call(t, &exported, contacts, "export_data", []any{[]int64{id}, []string{"id"}}, nil)
	c.importTwice(t, c.attached(t, contacts, "id,city\n"+exported.Datas[0][0]+",Lyon\n"), counts{Updated: 1})

	// An export of another database holds the id of a stranger, who has no external id. Nor has the row after it.
	stranger := c.create(t, contacts, `{"name": "Stranger §"}`)
	file := fmt.Sprintf("id,name\n__export__.res_partner_%d_0123abcd,Far §\n,Added §\n", stranger)
	c.propose(t, c.attached(t, contacts, file), "pending", counts{New: 2})

	// Bare numbers may be any program's ids.
	proposal := c.propose(t, c.attached(t, contacts, fmt.Sprintf("id,city\n%d,Porto\n", id)), "pending", counts{})
	c.Page(t, proposal.Change).Submit(t, "Continue", url.Values{"column.A": {".id"}})
	c.press(t, proposal, "Approve", "applied")
	c.ExpectField(t, contacts, id, "city", "Porto")
}

func testOvertaken(t *testing.T, c clerk) {
	first := c.propose(t, c.inCall(t, contacts, `[{"name": "Ann §"}]`), "pending", counts{New: 1})
	second := c.propose(t, c.inCall(t, contacts, `[{"name": "Ann §"}, {"name": "Bob §"}]`), "pending", counts{New: 2})
	c.press(t, first, "Approve", "applied")

	otherTab := c.Page(t, second.Change)
	c.press(t, second, "Approve", "pending")
	expect(t, c.answer(t, second), "pending", counts{New: 1, Unchanged: 1})
	otherTab.Submit(t, "Approve", nil).ExpectError(t, http.StatusConflict, "changes.wrong_fingerprint")
	c.press(t, second, "Approve", "applied")
	c.expectRecords(t, contacts, "name", `[["Ann §"], ["Bob §"]]`)
}

func testUpload(t *testing.T, c clerk) {
	proposal := c.propose(t, gt.Args{"model": leads}, "pending", counts{})
	gt.Lacks(t, c.Page(t, proposal.Change).Body, `value="approve"`)
	c.upload(t, proposal, "old.xls", "\xd0\xcf\x11\xe0").ExpectError(t, http.StatusConflict, "table.old_format")

	page := c.upload(t, proposal, "secret.csv", "Secret header;Expected Closing;Expected Revenue\n"+
		"\xa3\xf3d\x9f §;01/02/2027;1.234\nSecret §;secret date;\n")
	page = page.Expect(t, http.StatusOK, "Łódź", "£ódŸ").
		Submit(t, "Continue", url.Values{"layout.encoding": {"windows-1250"}})
	gt.Lacks(t, page.Body, `value="approve"`)
	page = page.Expect(t, http.StatusOK, "1 February 2027", "2 January 2027").
		Submit(t, "Continue", url.Values{"column.B.format": {"day_first"}, "column.C.format": {"comma"}})
	otherTab := page.Submit(t, "Check again", url.Values{"column.A": {"name"}, "column.B": {""}})
	c.Page(t, proposal.Change).Submit(t, "Check again", url.Values{"column.B": {"date_deadline"}}).
		Submit(t, "Continue", url.Values{"column.B.format": {"day_first"}})
	otherTab.Submit(t, "Approve", nil).ExpectError(t, http.StatusConflict, "changes.wrong_fingerprint")

	answer := c.answer(t, proposal)
	gt.Lacks(t, strings.ToLower(answer), "secret", c.tag)
	gt.Same(t, expect(t, answer, "pending", counts{New: 1, Invalid: 1}).Import.Mapping["column B"], "date_deadline")
	c.press(t, proposal, "Approve", "applied")
	gt.Lacks(t, strings.ToLower(c.answer(t, proposal)+c.Gateway.Output()+gt.JSON(t, c.Gateway.Log(t))), "secret", c.tag)
	c.expectRecords(t, leads, "name date_deadline expected_revenue", `[["Łódź §","2027-02-01",1234]]`)
}

func testPolicy(t *testing.T, c clerk) {
	c.Fails(t, tool, c.inCall(t, contacts, `[{"name": "§", "function": "CEO"}]`), "records.hidden_field", "function")
	c.Fails(t, tool, gt.Args{"model": contacts, "match_on": "function"}, "records.hidden_field", "function")
	c.Fails(t, tool, gt.Args{"model": contacts, "mapping": gt.Args{"A": "create_date"}}, "changes.field_automatic")
	c.Fails(t, tool, gt.Args{"model": "res.partner.industry"}, "import.needs_read")
	c.Fails(t, tool, gt.Args{"model": "sale.order"}, "changes.operation_not_allowed")
	unowned := c.User.Create(t, "ir.attachment", gt.Args{"name": "list.csv", "datas": "bmFtZQpBCg=="})
	c.Fails(t, tool, gt.Args{"model": contacts, "attachment_id": unowned}, "records.attachment_unowned")

	// A file's column for a hidden field is left out, and the page neither offers nor takes that field.
	proposal := c.propose(t, c.attached(t, contacts, "name,function,Job Position\n§,CEO,CEO\n"), "pending", counts{New: 1})
	page := c.Page(t, proposal.Change)
	gt.Lacks(t, page.Body, `value="function"`, `value="create_date"`)
	page.Submit(t, "Check again", url.Values{"column.B": {"function"}}).
		ExpectError(t, http.StatusConflict, "records.hidden_field", "function")
	c.press(t, proposal, "Approve", "applied")
	c.expectRecords(t, contacts, "function", `[[false]]`)

	// Tags may be created, but not changed.
	c.create(t, tags, `{"name": "Old §", "color": 1}`)
	args := c.inCall(t, tags, `[{"name": "Old §", "color": 2}, {"name": "New §"}]`)
	c.propose(t, gt.With(args, "match_on", "name"), "pending", counts{New: 1, Invalid: 1})

	// Password resets go to a user's email.
	own := c.User.Read(t, "res.users", c.User.ID, "partner_id")["partner_id"].([]any)[0]
	c.Fails(t, tool, c.inCall(t, contacts, fmt.Sprintf(`[{".id": %v, "email": "§@x.test"}]`, own)), "changes.user_email")
}

func testPlan(t *testing.T, c clerk) {
	c.create(t, contacts, fmt.Sprintf(`{"name": "Bob §", "parent_id": %d}`,
		c.create(t, contacts, `{"name": "Rival §", "is_company": true}`)))
	plan := gt.Decode[result](t, c.Call(t, "propose_plan", gt.Plan(
		gt.StepOf("firm", "create_record", gt.Create(contacts, gt.Args{"name": c.tagged("Acme §"), "is_company": true})),
		gt.StepOf("people", tool, c.inCall(t, contacts, `[{"name": "Bob §", "parent_id": "$firm"}]`)),
		gt.StepOf("", "update_record",
			gt.Args{"model": contacts, "record_ids": "$people", "values": gt.Args{"phone": "7"}}),
	)))
	c.press(t, plan, "Approve", "applied")
	c.expectRecords(t, contacts, "name parent_id phone",
		`[["Acme §",false,false], ["Bob §","Rival §",false], ["Bob §","Acme §","7"], ["Rival §",false,false]]`)
}
