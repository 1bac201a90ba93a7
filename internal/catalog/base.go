package catalog

const totals = "amount_untaxed amount_tax amount_total"

// addressee is what a printed document shows of the contact that it is for.
const addressee = " partner_id partner_id.contact_address partner_id.vat "

var base = app{
	copies: []copies{
		{paths: map[string]string{
			"phone_mobile_search": "phone mobile partner_phone partner_mobile work_phone mobile_phone",
			"parent_path":         "parent_id location_id",
			// An attachment's content, in four forms.
			"datas": "raw", "raw": "datas", "db_datas": "datas raw", "index_content": "datas raw",
			// These restate amounts that are computed beside them.
			"tax_totals": totals, "tax_totals_json": totals, "amount_by_group": totals, "amount_undiscounted": totals,
			"string_to_hash": totals, "technical_price_unit": "price_unit",
		}},
	},
	syncs: map[string]Sync{"res.partner": {
		Link: "parent_id", List: "child_ids", Triggers: []string{"parent_id", "type", "is_company", "company_type"},
		Fields: map[string]string{
			"street": "street", "street2": "street2", "zip": "zip", "city": "city", "state_id": "state_id", "country_id": "country_id",
			"vat": "vat",
		},
	}},
}
