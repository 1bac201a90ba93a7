package catalog

import (
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This is Odoo's framework, with the technical modules that have no app of their own, and Contacts.
var _ = register(App{
	Name: "base", Sequence: 10,
	Preset: &Preset{
		Key: "contacts", Name: "Contacts", Sequence: 10,
		Summary:    "Companies and people, with their tags, industries and countries.",
		OdooGroups: list("base.group_user"),
		Models:     slices.Concat(contactModels, list("res.partner.industry")),
		Jobs:       "Add, change, import, tag and merge contacts.",
		Work:       joinWork(contactWork, Work{"res.partner": {Methods: list("merge_contacts duplicate")}}),
	},
	SecretFamilies: slices.Concat(
		// Credentials and the wizards that handle them.
		list(`ir.config_parameter res.config res.users.apikeys res.users.identitycheck res.device res.session
			change.password auth auth_totp portal.wizard portal.share res.company.ldap certificate ir.mail_server
			iap.account`),
		// These hold copies of other models' values, out of reach of those models' rules.
		list("ir.property ir.translation ir.default ir.logging ir.profile bus.bus base_import"),
	),
	// These define who may do what, or what Odoo runs.
	ProtectedFamilies: list("ir base res.users res.groups res.role studio web_editor html_editor"),
	TokenRoutes:       list("/web/hook/"),
	Models: Models{
		anyModel: {
			RenamedFields: map[string]string{"mobile": "phone", "groups_id": "group_ids"},
			Copies: []Copy{{Paths: Paths{
				"phone_mobile_search": "phone mobile partner_phone partner_mobile work_phone mobile_phone",
				"parent_path":         "parent_id location_id",
				// An attachment's content, in four forms.
				"datas": "raw", "raw": "datas", "db_datas": "datas raw", "index_content": "datas raw",
			}}},
			Progress:    StageFields,
			ChosenLinks: list("partner_id"),
			ActsLater:   list("public"),
			Jobs:        []Job{importing},
			Actions:     []*BusinessAction{duplicate},
		},
		"res.partner": {
			Nouns:        []Noun{{Plural: "Contacts", Sequence: 10}},
			Aliases:      phrases("customer, client, vendor, supplier, address"),
			ListFields:   list("display_name is_company email phone street city country_id"),
			Keywords:     Keywords{Paths: list("phone mobile city comment"), Facts: list("email city")},
			DetailFields: list("name parent_id function zip state_id vat user_id"),
			Order:        "complete_name, display_name, id desc",
			RequiredIf: map[string]func(map[string]any) bool{
				"name": func(given map[string]any) bool { return given["type"] == nil || given["type"] == "contact" },
			},
			Syncs:   []Sync{SharedAddress, SharedTaxID},
			Actions: []*BusinessAction{mergeContacts},
			Import:  contactImport,

			// A company's people share its tax id.
			Duplicates: []Match{{Fields: list("email")}, {Fields: list("vat"), Among: unset("parent_id")}},
			Namesakes: &Namesakes{
				NameFields: list("complete_name display_name"), By: list("city email street ref vat phone country_id"),
			},

			Sections: contactSections,
		},
		"res.users":   {ListFields: list("name login email company_id"), Order: "name, id"},
		"res.company": {Closed: map[string]locale.Code{"user_ids": "catalog.company_users"}},
		// What is nearest to "USA" is not the United States.
		"res.country":       {CodeField: "code", NameHint: "catalog.country_code", Import: countryImport},
		"res.country.state": {CodeField: "code"},
		"res.lang":          {CodeField: "code"},
		"ir.attachment": {
			ListFields: list("name res_model res_id mimetype file_size create_date"),
			Order:      "id desc",
			OwnerField: "res_model",
			Closed: map[string]locale.Code{
				"res_field": "catalog.attachment_field", "store_fname": "catalog.attachment_path",
			},
		},
	},
})

// contactModels go into the preset of an app whose records have contacts.
var contactModels = list("res.partner res.partner.category res.country res.country.state")

// contactWork goes with them. It leaves out bank accounts: whoever can change one can redirect a payment.
var contactWork = Work{
	"res.partner":          {Allow: edits, Methods: list("schedule_activity")},
	"res.partner.category": {Allow: edits},
}

// addressee is what a printed document shows of the contact that it is for.
const addressee = " partner_id partner_id.contact_address partner_id.vat "

// reportedContact is what an analysis shows of a document's contact.
var reportedContact = Copy{
	From:  "res.partner",
	Same:  list("commercial_partner_id country_id state_id industry_id"),
	Paths: Paths{"partner_zip": "zip"},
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
