package catalog

var (
	expectedRevenue  = &Figure{Covers: "the expected revenue of leads, in full and weighted by probability"}
	recurringRevenue = &Figure{Covers: "the recurring revenue of leads, in full, by month and weighted by probability"}
)

var crm = app{
	copies: []copies{
		{
			model: "crm.lead", from: "res.partner",
			same:  "phone mobile street street2 zip city state_id country_id function website title",
			paths: map[string]string{"email_from": "email"},
		},
		{model: "crm.team", from: "crm.lead", paths: map[string]string{
			"opportunities_amount": "expected_revenue", "opportunities_overdue_amount": "expected_revenue",
		}},
	},
	figures: map[*Figure]map[string]string{
		expectedRevenue: {"crm.lead": "expected_revenue prorated_revenue"},
		recurringRevenue: {"crm.lead": `recurring_revenue recurring_revenue_prorated
			recurring_revenue_monthly recurring_revenue_monthly_prorated`},
	},
	lookalikes: []Lookalike{
		{
			Field{"crm.lead", "expected_revenue"},
			Field{"sale.order", "amount_untaxed"},
			"An opportunity's expected revenue is often the untaxed amount of its quotation.",
		},
		{
			Field{"sale.order", "amount_untaxed"},
			Field{"crm.lead", "expected_revenue"},
			"An opportunity's expected revenue is often the untaxed amount of its quotation.",
		},
	},
	Models: Models{
		"crm.lead": {
			Progress: list("date_closed"), // when it was won or lost
			Dated:    list("date_closed date_open date_last_stage_update"),
			Syncs: []Sync{{
				Link: "partner_id", Triggers: list("partner_id"),
				Fields: list("email_from phone"), Renamed: map[string]string{"email_from": "email"},
			}},
			Dialogs: []Dialog{{
				Model: "crm.lead.lost", Method: "action_lost_reason_apply", Source: "crm.lead", Label: "Mark Lost",
				Context: func(ids []int64) map[string]any { return map[string]any{"default_lead_ids": ids} },
			}},
		},
		"res.partner": {
			Cascades: []*Cascade{
				{Triggers: list("email"), Model: "crm.lead", Link: "partner_id", Fields: list("email_from")},
				{Triggers: list("phone"), Model: "crm.lead", Link: "partner_id", Fields: list("phone")},
			},
			// A contact lists only its opportunities.
			PrivateLinks: []PrivateLink{
				{Records: "Leads", UsedBy: "crm.group_use_lead", SeenBy: "sales_team.group_sale_salesman_all_leads"},
			},
		},
	},
}
