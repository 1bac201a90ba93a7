package catalog

import "slices"

// This file has the sections of each app's models.

var contactSections = []Section{{
	Name: "people", Sequence: 90, Party: "id", Domain: `[["parent_id", "!=", false], ["type", "=", "contact"]]`,
	Fields: list("name function email"), Order: "name",
}}

const isPastDue = `"|", ["date_maturity", "<", "today"], "&", ["date_maturity", "=", false], ["date", "<", "today"]`

// sections go by journal items, which know of instalments and of payments that are not yet matched.
func (d debtAccounts) sections(name string, sequence Sequence) (all []Section) {
	for _, version := range [][2]string{{"account_type", d.kind}, {"internal_type", d.formerKind}} {
		open := `["account_id.` + version[0] + `", "=", "` + version[1] + `"], ["parent_state", "=", "posted"],
			["amount_residual", "!=", 0], ["date", "<=", "today"]`
		overdue := SectionSum{Name: "overdue", Field: "amount_residual", Negated: d.sign < 0}
		ofContact := Section{
			Name: name, Sequence: sequence, Party: "partner_id", Domain: "[" + open + "]",
			Requires: []Field{seesAllItems, {accountModel, version[0]}}, Opens: "move_id", Order: "date_maturity, id",
			Fields: list("move_id date_maturity amount_residual company_currency_id"),
			Sums: []SectionSum{
				{Name: "owed", Field: overdue.Field, Negated: overdue.Negated},
				{Name: overdue.Name, Field: overdue.Field, Negated: overdue.Negated, Domain: "[" + isPastDue + "]"},
			},
		}
		ofDay := ofContact
		ofDay.Name, ofDay.Party, ofDay.Domain = "overdue_"+name, "", "["+open+", "+isPastDue+"]"
		ofDay.Sums, ofDay.Fields = []SectionSum{overdue}, append(list("partner_id"), ofContact.Fields...)
		if ofDay.Order = "amount_residual desc"; overdue.Negated {
			ofDay.Order = "amount_residual"
		}
		all = append(all, ofContact, ofDay)
	}
	return all
}

var journalItemSections = slices.Concat(receivable.sections("receivable", 30), payable.sections("payable", 40))

const isUnpaidInvoice = `["move_type", "in", ["out_invoice", "out_refund", "out_receipt"]], ["state", "=", "posted"],
	["amount_residual", "!=", 0]`

// invoiceSections are for salespeople, from whom Odoo keeps payments.
var invoiceSections = []Section{
	{
		Name: "receivable", Sequence: 31, Party: "partner_id", Domain: "[" + isUnpaidInvoice + "]",
		Fields: list("name invoice_date_due amount_residual currency_id"), Order: "invoice_date_due",
		Sums: []SectionSum{
			{Name: "owed", Field: "amount_residual_signed"},
			{Name: "overdue", Field: "amount_residual_signed", Domain: `[["invoice_date_due", "<", "today"]]`},
		},
		Note: "overview.by_invoices",
	},
	{
		Name: "overdue_receivable", Sequence: 31, Domain: "[" + isUnpaidInvoice + `, ["invoice_date_due", "<", "today"]]`,
		Fields: list("partner_id name invoice_date_due amount_residual currency_id"),
		Order:  "amount_residual_signed desc",
		Sums:   []SectionSum{{Name: "overdue", Field: "amount_residual_signed"}}, Note: "overview.by_invoices",
	},
}

var salesSections = []Section{
	{
		Name: "sales", Sequence: 50, Party: "partner_id", Domain: `[["state", "not in", ["draft", "sent", "cancel"]]]`,
		Fields: list("name date_order amount_untaxed currency_id"), Order: "date_order desc", Currency: CurrencyField,
		Trend: true, Sums: []SectionSum{
			{Name: "last_12_months", Field: "amount_untaxed", Domain: `[["date_order", "=", "last 12 months"]]`},
			{
				Name: "12_months_before", Field: "amount_untaxed",
				Domain: `[["date_order", "=", "last 24 months"], ["date_order", "<", "last 12 months"]]`,
			},
		},
	},
	{
		Name: "quotations", Sequence: 51, Party: "partner_id", Domain: `[["state", "in", ["draft", "sent"]]]`,
		Fields: list("name state validity_date amount_untaxed currency_id"), Order: "date_order desc",
		Currency: CurrencyField, Sums: []SectionSum{{Name: "untaxed", Field: "amount_untaxed"}},
	},
}

var leadSections = []Section{{
	Name: "opportunities", Sequence: 60, Party: "partner_id",
	Domain: `[["type", "=", "opportunity"], ["probability", "<", 100]]`,
	Fields: list("name stage_id expected_revenue"), Order: "expected_revenue desc",
	Sums: []SectionSum{{Name: "expected_revenue", Field: "expected_revenue"}},
}}

const isOpenTransferDomain = `["state", "not in", ["draft", "done", "cancel"]]`

var transferSections = []Section{
	{
		Name: "deliveries", Sequence: 70, Party: "partner_id",
		Domain: `[["picking_type_code", "=", "outgoing"], ` + isOpenTransferDomain + `]`,
		Fields: list("name scheduled_date state"), Order: "scheduled_date",
	},
	{
		Name: "late_transfers", Sequence: 70, Domain: `[["scheduled_date", "<", "now"], ` + isOpenTransferDomain + `]`,
		Fields: list("name partner_id scheduled_date state"), Order: "scheduled_date",
	},
}

// taskSections has a pair for each version: tasks have states from Odoo 17, and several assignees from 15.
func taskSections() (all []Section) {
	const inOpenStage = `"|", ["stage_id", "=", false], ["stage_id.fold", "=", false]`
	for _, version := range []struct{ requires, open, assignee string }{
		{"state", `["state", "not in", ["1_done", "1_canceled"]]`, "user_ids"},
		{"user_ids", inOpenStage, "user_ids"},
		{"user_id", inOpenStage, "user_id"},
	} {
		ofContact := Section{
			Name: "tasks", Sequence: 80, Party: "partner_id", Domain: "[" + version.open + "]",
			Requires: fieldsOf("project.task", version.requires),
			Fields:   list("name stage_id date_deadline"), Order: "date_deadline, priority desc",
		}
		ofDay := ofContact
		ofDay.Party, ofDay.Domain = "", `[["`+version.assignee+`", "=", "me"], `+version.open+"]"
		all = append(all, ofContact, ofDay)
	}
	return all
}

var activitySections = []Section{{
	Name: "activities", Sequence: 10, Domain: `[["user_id", "=", "me"], ["date_deadline", "<=", "today"]]`,
	Fields: list("date_deadline activity_type_id summary res_name res_model res_id"), Order: "date_deadline",
}}

var meetingSections = []Section{{
	Name: "meetings", Sequence: 20,
	Domain: `[["partner_ids.user_ids", "=", "me"], "|",
		"&", "&", ["allday", "=", true], ["start_date", "<=", "today"], ["stop_date", ">=", "today"],
		"&", "&", ["allday", "=", false], ["start", "<=", "today"], ["stop", ">=", "today"]]`,
	Fields: list("name start allday location"), Order: "start",
}}
