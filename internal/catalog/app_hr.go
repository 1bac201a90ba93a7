package catalog

var _ = register(App{
	Name:        "hr",
	TokenRoutes: list("/hr_attendance/"),
	Models: Models{
		// An employee's contact follows their user.
		"hr.*": {LinkSources: list("user_id.partner_id")},
		"hr.employee": {
			Nouns:      []Noun{{Plural: "Employees", Sequence: 20}},
			Aliases:    phrases("staff"),
			ListFields: list("name job_title department_id parent_id work_email work_phone"),
			Order:      "name, id",
			Twin:       "hr.employee.public",
		},
		"hr.employee.public": {Twin: "hr.employee"},
		"hr.leave":           {Aliases: phrases("holiday, vacation, absence"), FormerNames: list("hr.holidays")},
		"hr.leave.type":      {FormerNames: list("hr.holidays.status")},
		"hr.version":         {FormerNames: list("hr.contract")},
	},
})
