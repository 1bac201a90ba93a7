package catalog

import (
	_ "embed" // for the skill
	"slices"
)

var _ = register(App{
	Name: "crm", Sequence: 70,
	Preset: &Preset{
		Key: "crm", Name: "CRM", Sequence: 30,
		Summary:    "Leads and opportunities, with their contacts, stages and teams.",
		OdooGroups: list("sales_team.group_sale_salesman"),
		Models: slices.Concat(
			list("crm.lead crm.stage crm.team crm.tag crm.lost.reason utm.source utm.medium utm.campaign res.currency"),
			contactModels),
		Jobs: "Add, change, convert, win and lose leads, and keep their contacts and tags.",
		Work: joinWork(contactWork, Work{
			"crm.lead": {
				Allow:   edits,
				Methods: list("action_set_won action_set_won_rainbowman convert_lead duplicate schedule_activity"),
			},
			"crm.lead.lost": {Methods: list("action_lost_reason_apply")},
			"crm.tag":       {Allow: edits},
		}),
	},
	Models: Models{
		"crm.lead": {
			Nouns:       []Noun{{Plural: "Leads and opportunities", Sequence: 30}},
			Aliases:     phrases("opportunity, deal, pipeline, prospect"),
			FormerNames: list("crm.opportunity"),

			ListFields:   list("name type partner_id stage_id expected_revenue probability date_deadline user_id"),
			Keywords:     leadKeywords,
			DetailFields: list("contact_name email_from phone description priority team_id date_last_stage_update"),
			Order:        "priority desc, id desc",
			KnownBy:      list("partner_name contact_name email_from"),
			Recipes:      []Recipe{pipelineByStage},
			Skills: []Skill{{
				Name: "pipeline-review", Instructions: pipelineReview,
				Description: "Review the open opportunities: value by stage, what is late or neglected, and what to " +
					"do next.",
			}},

			Figures: Figures{
				expectedRevenue: list("expected_revenue prorated_revenue"),
				recurringRevenue: list(`recurring_revenue recurring_revenue_prorated recurring_revenue_monthly
					recurring_revenue_monthly_prorated`),
			},
			Copies: []Copy{{
				From:  "res.partner",
				Same:  list("phone mobile street street2 zip city state_id country_id function website title"),
				Paths: Paths{"email_from": "email"},
			}},

			Progress: list("date_closed"), // when it was won or lost
			Dated:    list("date_closed date_open date_last_stage_update"),
			Syncs: []Sync{{
				Link: "partner_id", Triggers: list("partner_id"),
				Fields: list("email_from phone"), Renamed: map[string]string{"email_from": "email"},
			}},
			Actions: []*BusinessAction{convertLead},
			Dialogs: []Dialog{{
				Model: "crm.lead.lost", Method: "action_lost_reason_apply", Label: "Mark Lost",
				Context: func(ids []int64) map[string]any { return map[string]any{"default_lead_ids": ids} },
			}},

			Sections: leadSections,
		},
		"crm.team": {
			FormerNames: list("crm.case.section"),
			Copies: []Copy{{From: "crm.lead", Paths: Paths{
				"opportunities_amount": "expected_revenue", "opportunities_overdue_amount": "expected_revenue",
			}}},
		},
		"crm.tag": {FormerNames: list("crm.lead.tag")},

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
	Lookalikes: []Lookalike{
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
})

var (
	expectedRevenue  = &Figure{Covers: "the expected revenue of leads, in full and weighted by probability"}
	recurringRevenue = &Figure{Covers: "the recurring revenue of leads, in full, by month and weighted by probability"}
)

var pipelineByStage = Recipe{
	Sequence:   160,
	Phrases:    phrases("pipeline|funnel, opportunity|deal stage, expected|weighted revenue"),
	Gives:      "Open opportunities by stage, with their value and weighted value",
	Domain:     `[["type", "=", "opportunity"], ["probability", "<", 100]]`,
	GroupBy:    list("stage_id"),
	Aggregates: list("__count expected_revenue:sum prorated_revenue:sum"),
}

//go:embed skills/pipeline-review.md
var pipelineReview string

var leadKeywords = Keywords{
	Paths: list("phone description"), Date: "create_date", Kind: "type", Facts: list("expected_revenue"),
	Kinds: []Filter{filter("opportunity, deal, pipeline", `[["type", "=", "opportunity"]]`)},
	States: []Filter{
		filter("open, active", `[["active", "=", true], ["probability", "<", 100]]`),
		filter("my", `[["user_id", "=", "me"]]`),
		filter("won", `[["probability", "=", 100]]`),
		filter("lost", `[["active", "=", false], ["probability", "=", 0]]`),
	},
}
