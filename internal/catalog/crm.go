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
	progress: map[string]string{"crm.lead": "date_closed"}, // when it was won or lost
	dated:    map[string]string{"crm.lead": "date_closed date_open date_last_stage_update"},
	syncs: map[string][]Sync{"crm.lead": {{
		Link: "partner_id", Triggers: []string{"partner_id"},
		Fields: []string{"email_from", "phone"}, Renamed: map[string]string{"email_from": "email"},
	}}},
	cascades: map[string][]Cascade{"res.partner": {
		{Triggers: "email", Model: "crm.lead", Link: "partner_id", Fields: "email_from"},
		{Triggers: "phone", Model: "crm.lead", Link: "partner_id", Fields: "phone"},
	}},
	// A contact lists only its opportunities.
	privateLinks: []PrivateLink{
		{
			Target: "res.partner", Records: "Leads", UsedBy: "crm.group_use_lead",
			SeenBy: "sales_team.group_sale_salesman_all_leads",
		},
	},
}
