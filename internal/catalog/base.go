package catalog

import "odoo-mcpd/internal/kit/locale"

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
	Models: Models{
		anyModel: {Progress: StageFields, ChosenLinks: list("partner_id"), ActsLater: list("public")},
		"res.partner": {
			Syncs: []Sync{SharedAddress, SharedTaxID},
			RequiredIf: map[string]func(map[string]any) bool{
				"name": func(given map[string]any) bool { return given["type"] == nil || given["type"] == "contact" },
			},
		},
		// What is nearest to "USA" is not the United States.
		"res.country": {NameHint: "Give its two-letter code, such as US or GB."},
		"res.company": {Closed: map[string]locale.Code{"user_ids": "catalog.company_users"}},
		"ir.attachment": {Closed: map[string]locale.Code{
			"res_field": "catalog.attachment_field", "store_fname": "catalog.attachment_path",
		}},
	},
}

// What a company has in common with its people.
var (
	SharedAddress = Sync{
		Link: "parent_id", List: "child_ids", Triggers: []string{"parent_id", "type"},
		Facts:  []string{"parent_id", "type"},
		Fields: []string{"street", "street2", "zip", "city", "state_id", "country_id"},
		Covers: func(contact map[string]any) bool {
			kind, _ := contact["type"].(string)
			return kind == "" || kind == "contact"
		},
	}
	SharedTaxID = Sync{
		Link: "parent_id", List: "child_ids", Triggers: []string{"parent_id"},
		Facts:  []string{"parent_id", "is_company"},
		Fields: []string{"vat"},
		Covers: func(contact map[string]any) bool { return contact["is_company"] != true },
	}
)
