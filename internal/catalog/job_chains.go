package catalog

import "slices"

// The verbs with which people ask for a step.
const (
	making  = "create|make|prepare|raise|enter|write"
	sending = "send|email|mail"
)

var importing = Job{{
	Gives: "import a spreadsheet, which the person uploads on the approval page", Operation: "import",
	Phrases: phrases("import, upload|load|add|update spreadsheet|csv|excel|xlsx"),
}}

var repricing = Job{{
	Gives: "change the sales price of all the products that match", Model: "product.template", Operation: "write",
	Phrases: phrases("raise|increase|lower|reduce|cut|decrease|drop|change|update|bump|rise price, " +
		"put price up, reprice"),
	Domain: `[["categ_id", "child_of", "<category>"]]`, Values: `{"list_price": {"multiply": "$factor"}}`,
}}

var selling = slices.Concat(Job{
	{
		Gives: "draft a quotation", ID: "order", Model: "sale.order", Operation: "create",
		Phrases: phrases(making + " quote|quotation|offer|order, " + making + " sale order, ^quote for|and|confirm, " +
			"^quote $name, ^sell, ^new|draft quote|quotation|order for"),
		Values: `{"partner_id": "<customer>", "order_line": [{"product_id": "<product>", "product_uom_qty": 1}]}`,
	},
	{Gives: "send it", On: "order", Model: "sale.order", Method: "send_document", Then: list(sending)},
	{
		Gives: "confirm the order", On: "order", Model: "sale.order", Method: "action_confirm", Implied: true,
		Phrases: phrases("^confirm quote|quotation|order|sale|invoice and, ^confirm quote|quotation|order|sale, " +
			"^turn|convert quote|quotation order"),
		Then: list("confirm|sell"),
	},
	{Gives: "deliver it", On: "order", Model: "sale.order", Method: "validate_transfer", Then: list("deliver|ship")},
	{
		Gives: "draft its invoice", ID: "invoice", On: "order", Model: "sale.order", Method: "create_invoices",
		Implied: true, Phrases: phrases("^invoice|bill order, " + making + " invoice from|for order"),
		Then: list("invoice|bill"),
	},
}, settling(nil, nil))

var buying = Job{
	{
		Gives: "draft a request for quotation", ID: "order", Model: "purchase.order", Operation: "create",
		Phrases: phrases(making + "|place purchase order, " + making + " rfq|po, " + making + " request quotation, " +
			"^buy|purchase|order from, ^new|draft purchase order for"),
		Values: `{"partner_id": "<vendor>", "order_line": [{"product_id": "<product>", "product_qty": 1}]}`,
	},
	{Gives: "send it", On: "order", Model: "purchase.order", Method: "send_document", Then: list(sending)},
	{
		Gives: "confirm the order", On: "order", Model: "purchase.order", Method: "button_confirm", Implied: true,
		Phrases: phrases("^confirm purchase order, ^confirm rfq|po"), Then: list("confirm"),
	},
	{
		Gives: "receive the goods", On: "order", Model: "purchase.order", Method: "validate_transfer",
		Then: list("receive"),
	},
	{
		Gives: "draft its bill", On: "order", Model: "purchase.order", Method: "action_create_invoice",
		Phrases: phrases(making + " bill purchase order, " + making + " bill po, ^bill purchase order"),
		Then:    list("bill|invoice"),
	},
}

var invoicingCustomer = slices.Concat(Job{{
	Gives: "draft an invoice", ID: "invoice", Model: "account.move", Operation: "create",
	Phrases: phrases(making + "|issue invoice, ^invoice|bill $name for, ^new invoice for"),
	Values: `{"move_type": "out_invoice", "partner_id": "<customer>",
		"invoice_line_ids": [{"product_id": "<product>", "quantity": 1}]}`,
}}, settling(phrases("^post|validate|confirm invoice|bill"),
	phrases("register|record|enter|book payment, mark paid, ^pay bill|invoice|vendor|supplier")))

var billing = slices.Concat(Job{{
	Gives: "draft a vendor bill", ID: "invoice", Model: "account.move", Operation: "create",
	Phrases: phrases(making + "|record|book bill, " + making + "|record|book vendor|supplier bill|invoice"),
	Values: `{"move_type": "in_invoice", "partner_id": "<vendor>", "ref": "<its number>", "invoice_date": "<its date>",
		"invoice_line_ids": [{"name": "<what for>", "quantity": 1, "price_unit": "<price>"}]}`,
}}, slices.Delete(settling(nil, nil), 1, 2))

// settling is the steps that follow a draft invoice: posting, sending and paying it.
func settling(post, pay []string) Job {
	const model, invoice = "account.move", "invoice"
	return Job{
		{
			Gives: "post the draft", On: invoice, Model: model, Method: "action_post", Implied: true,
			Phrases: post, Then: list("post|validate"),
		},
		{Gives: "send it", On: invoice, Model: model, Method: "send_document", Then: list(sending)},
		{
			Gives: "register its payment", On: invoice, Model: model, Method: "action_create_payments",
			Phrases: pay, Then: list("pay|paid"),
		},
	}
}
