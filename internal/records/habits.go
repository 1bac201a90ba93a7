package records

// habit is how people usually see a model. It may name fields that only some versions or apps have.
type habit struct {
	// fields show in a list, and detail too for a single record.
	fields, detail string
	// lines are the fields that show of each of a document's lines, which are the one2many in detail.
	lines string
	order string
}

var habits = map[string]habit{
	"account.invoice.report": {order: "invoice_date desc, id desc"},
	"account.move": {
		fields: "name move_type partner_id invoice_date invoice_date_due state payment_state amount_total " +
			"amount_residual currency_id company_id",
		detail: "amount_untaxed invoice_line_ids ref invoice_origin date",
		lines:  "name quantity price_unit price_subtotal",
		order:  "date desc, name desc, id desc",
	},
	"account.move.line": {
		fields: "move_id date account_id partner_id name debit credit date_maturity company_id",
		order:  "date desc, move_name desc, id",
	},
	"account.payment": {
		fields: "name date partner_id payment_type amount currency_id state journal_id company_id",
		order:  "date desc, id desc",
	},
	"crm.lead": {
		fields: "name type partner_id stage_id expected_revenue probability date_deadline user_id",
		detail: "contact_name email_from phone description priority team_id date_last_stage_update",
		order:  "priority desc, id desc",
	},
	"hr.employee": {
		fields: "name job_title department_id parent_id work_email work_phone",
		order:  "name, id",
	},
	"ir.attachment": {
		fields: "name res_model res_id mimetype file_size create_date",
		order:  "id desc",
	},
	"mail.activity": {
		fields: "date_deadline activity_type_id summary res_name res_model res_id user_id",
		detail: "note",
		order:  "date_deadline, id",
	},
	"mail.message": {
		fields: "date author_id model res_id message_type subject",
		order:  "id desc",
	},
	"product.product": {
		fields: "display_name type categ_id lst_price barcode uom_id",
		detail: "qty_available virtual_available standard_price description_sale product_tmpl_id",
		order:  "default_code, name, id",
	},
	"product.supplierinfo": {order: "sequence, min_qty desc, price, id"},
	"product.template": {
		fields: "name default_code type categ_id list_price uom_id",
		order:  "name, id",
	},
	"project.task": {
		fields: "name project_id stage_id user_id user_ids date_deadline priority state",
		detail: "partner_id description parent_id milestone_id",
		order:  "priority desc, sequence, id desc",
	},
	"purchase.order": {
		fields: "name partner_id date_order date_planned state amount_total currency_id user_id company_id",
		detail: "amount_untaxed order_line partner_ref invoice_status receipt_status origin",
		lines:  "name product_qty qty_received price_unit price_subtotal",
		order:  "priority desc, id desc",
	},
	"purchase.order.line": {
		fields: "order_id product_id product_qty qty_received price_unit price_subtotal currency_id date_planned",
		order:  "order_id, sequence, id",
	},
	"purchase.report": {order: "date_order desc, price_total desc"},
	"res.partner": {
		fields: "display_name is_company email phone street city country_id",
		detail: "name parent_id function zip state_id vat user_id",
		order:  "complete_name, display_name, id desc",
	},
	"res.users": {
		fields: "name login email company_id",
		order:  "name, id",
	},
	"sale.order": {
		fields: "name partner_id date_order state amount_total currency_id invoice_status user_id company_id",
		detail: "amount_untaxed order_line client_order_ref validity_date payment_term_id delivery_status " +
			"commitment_date",
		lines: "name product_uom_qty price_unit discount price_subtotal",
		order: "date_order desc, id desc",
	},
	"sale.order.line": {
		fields: "order_id product_id name product_uom_qty price_unit discount price_subtotal currency_id",
		order:  "order_id, sequence, id",
	},
	"stock.move": {
		fields: "reference product_id product_uom_qty product_uom location_id location_dest_id date state origin",
		order:  "date desc, id desc",
	},
	"stock.picking": {
		fields: "name picking_type_id partner_id scheduled_date state origin company_id",
		detail: "move_ids move_lines location_id location_dest_id date_deadline date_done user_id",
		lines:  "product_id product_uom_qty quantity state",
		order:  "priority desc, scheduled_date, id desc",
	},
	"stock.quant": {
		fields: "product_id location_id lot_id quantity reserved_quantity company_id",
		order:  "id",
	},
	"stock.warehouse.orderpoint": {
		fields: "product_id location_id qty_on_hand qty_forecast product_min_qty product_max_qty company_id",
		order:  "id",
	},
}
